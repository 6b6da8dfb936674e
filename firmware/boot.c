#include "firmware/boot.h"

#include "firmware/policy.h"

enum {
  kQuarterRttShift = 2,
  // Preamble and gap, Ethernet with FCS, IPv4, UDP, PDS without the timestamp, SES.
  kOverheadBytes = 20 + 18 + 20 + 8 + 12 + 44,
  kTimestampBytes = 4,
};

// The hardware can only shift an RTT, so the factor is rounded down to a power of two.
static uint32_t shift_for(uint64_t factor_q16) {
  uint32_t shift = 0;
  while (shift < UENIC_TIMEOUT_SHIFT_BITS_MAX && factor_q16 >> (17 + shift) != 0) ++shift;
  return shift;
}

void uenic_set_retransmit(const struct uenic_bus* bus,
                          const struct uenic_retransmit_policy* policy) {
  uint64_t timeout_ns = policy->timeout_ns;
  uint64_t rtt_factor_q16 = policy->follows_rtt ? 2 << 16 : 0;
  for (uint32_t expiries = 0; expiries < UENIC_TIMEOUT_COUNT; ++expiries) {
    if (timeout_ns > UENIC_TIMEOUT_NS_MAX) timeout_ns = UENIC_TIMEOUT_NS_MAX;
    uenic_write(bus, UENIC_TIMEOUT(expiries), (uint32_t)timeout_ns);
    timeout_ns = (timeout_ns * policy->backoff_q16 + 32768) / 65536;
    uenic_write(bus, UENIC_TIMEOUT_SHIFT(expiries), shift_for(rtt_factor_q16));
    if (rtt_factor_q16 >> 40 == 0) rtt_factor_q16 = rtt_factor_q16 * policy->backoff_q16 / 65536;
  }
  uenic_write(bus, UENIC_RETRANSMIT,
              policy->max_retries << UENIC_RETRANSMIT_MAX_RETRIES_LSB |
                  (uint32_t)policy->fast << UENIC_RETRANSMIT_FAST_LSB |
                  (uint32_t)policy->by_firmware << UENIC_RETRANSMIT_BY_FIRMWARE_LSB |
                  kQuarterRttShift << UENIC_RETRANSMIT_REORDER_SHIFT_LSB);
}

void uenic_set_address(const struct uenic_bus* bus, uint64_t mac, const uint32_t ip[4]) {
  uenic_write(bus, UENIC_LOCAL_MAC_LOW, (uint32_t)mac);
  uenic_write(bus, UENIC_LOCAL_MAC_HIGH, (uint32_t)(mac >> 32));
  for (uint32_t word = 0; word < 4; ++word) uenic_write(bus, UENIC_LOCAL_IP_0 + 4 * word, ip[word]);
}

static void set_ack(const struct uenic_bus* bus, const struct uenic_ack_policy* policy) {
  uenic_write(bus, UENIC_ACK,
              policy->every_pkts << UENIC_ACK_EVERY_PKTS_LSB |
                  (uint32_t)policy->on_mark << UENIC_ACK_ON_MARK_LSB |
                  (uint32_t)policy->mid_stream << UENIC_ACK_MID_STREAM_LSB);
  uenic_write(bus, UENIC_ACK_FLUSH, policy->flush_ns);
  uenic_write(bus, UENIC_ACK_LINGER, policy->linger_ns);
}

static void set_npm(const struct uenic_bus* bus, const struct uenic_npm_policy* policy) {
  uenic_write(bus, UENIC_NPM_PORT, policy->port);
  uenic_write(bus, UENIC_NPM_LOW, policy->low_bytes);
  uenic_write(bus, UENIC_NPM_HIGH, policy->high_bytes);
  uenic_write(bus, UENIC_NPM_MAX_AGE, policy->max_age_ns);
}

void uenic_set_rate_limits(const struct uenic_bus* bus, const struct uenic_config* config) {
  uenic_write(bus, UENIC_MIN_RATE, config->min_rate_mbps);
  uenic_write(bus, UENIC_RTT_TARGET, config->rtt_target_ns);
  uenic_write(bus, UENIC_CC,
              (uint32_t)config->cc_enable << UENIC_CC_ENABLE_LSB | (uint32_t)config->own_targets
                                                                       << UENIC_CC_OWN_TARGETS_LSB);
}

void uenic_boot_with_table(const struct uenic_bus* bus, const struct uenic_config* config,
                           const struct uenic_rate_table* table) {
  uenic_write(bus, UENIC_UDP_PORT, config->udp_port);
  uenic_write(bus, UENIC_IP_PROTOCOL, config->ip_protocol);
  uenic_write(bus, UENIC_LINE_RATE, config->line_rate_mbps);
  uenic_write(bus, UENIC_TICK, config->tick_ns);
  uenic_write(bus, UENIC_EXTENSION, config->extension);
  uenic_write(bus, UENIC_MTU,
              config->mtu_bytes << UENIC_MTU_BYTES_LSB |
                  (uint32_t)(kOverheadBytes + (config->extension ? kTimestampBytes : 0))
                      << UENIC_MTU_OVERHEAD_BYTES_LSB);
  set_ack(bus, &config->ack);
  set_npm(bus, &config->npm);
  uenic_set_retransmit(bus, &config->retransmit);
  uenic_swap_rate_table(bus, table);
  uenic_set_rate_limits(bus, config);
}

void uenic_boot(const struct uenic_bus* bus, const struct uenic_config* config) {
  struct uenic_rate_table table;
  uenic_policy_build_table(&config->rate, &table);
  uenic_boot_with_table(bus, config, &table);
}
