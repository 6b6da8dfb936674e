#include "firmware/boot.h"

#include "firmware/uenic_regs.h"

enum { kQuarterRttShift = 2 };

void uenic_set_retransmit(const struct uenic_bus* bus,
                          const struct uenic_retransmit_policy* policy) {
  uint64_t timeout_ns = policy->timeout_ns;
  for (uint32_t expiries = 0; expiries < UENIC_TIMEOUT_COUNT; ++expiries) {
    if (timeout_ns > UENIC_TIMEOUT_NS_MAX) timeout_ns = UENIC_TIMEOUT_NS_MAX;
    uenic_write(bus, UENIC_TIMEOUT(expiries), (uint32_t)timeout_ns);
    timeout_ns = (timeout_ns * policy->backoff_q16 + 32768) / 65536;
  }
  uenic_write(bus, UENIC_RETRANSMIT,
              policy->max_retries << UENIC_RETRANSMIT_MAX_RETRIES_LSB |
                  (uint32_t)policy->fast << UENIC_RETRANSMIT_FAST_LSB |
                  kQuarterRttShift << UENIC_RETRANSMIT_REORDER_SHIFT_LSB);
}

void uenic_boot(const struct uenic_bus* bus, const struct uenic_config* config) {
  uenic_write(bus, UENIC_UDP_PORT, config->udp_port);
  uenic_write(bus, UENIC_IP_PROTOCOL, config->ip_protocol);
  uenic_write(bus, UENIC_LINE_RATE, config->line_rate_mbps);
  uenic_write(bus, UENIC_MIN_RATE, config->min_rate_mbps);
  uenic_write(bus, UENIC_RTT_TARGET, config->rtt_target_ns);
  uenic_write(bus, UENIC_TICK, config->tick_ns);
  uenic_set_retransmit(bus, &config->retransmit);
  uenic_load_rate_table(bus, &config->rate);
  uenic_write(bus, UENIC_CC, config->cc_enable);
}
