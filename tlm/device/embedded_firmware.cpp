#include "tlm/device/embedded_firmware.hpp"

#include "tlm/cpu/firmware_route.hpp"
#include "tlm/cpu/message_words.hpp"
#include "tlm/host/peer_route.hpp"

namespace uenic::device {

uenic_config firmware_config_of(const DeviceConfig& config) {
  constexpr std::uint32_t kTwoQ16 = 2 << 16;
  const model::Config at_reset;
  const bool is_standard = config.preset == "standard";
  uenic_config boot{.udp_port = at_reset.udp_port,
                    .ip_protocol = at_reset.ip_protocol,
                    .line_rate_mbps = config.line_rate_mbps,
                    .min_rate_mbps = std::max(config.line_rate_mbps / 40'000, 1U),
                    .rtt_target_ns = config.rtt_target_ns,
                    .tick_ns = at_reset.tick_ns,
                    .cc_enable = true,
                    .limit_step = true,
                    .rate = {.decrease_factor_q16 = kTwoQ16,
                             .increase_mbps = std::max(config.line_rate_mbps / 100, 1U),
                             .weight_cflag = 1,
                             .weight_rtt = 3,
                             .weight_npm = 2},
                    .retransmit = {.timeout_ns = config.timeout_ns,
                                   .backoff_q16 = kTwoQ16,
                                   .max_retries = at_reset.retransmit_max_retries,
                                   .fast = true,
                                   .follows_rtt = true,
                                   .spread = true},
                    .extension = !is_standard,
                    .crc = config.crc.value_or(is_standard),
                    .native = config.encapsulation == "ip",
                    .mtu_bytes = config.mtu_bytes,
                    .ack = {.every_pkts = at_reset.ack_every_pkts,
                            .flush_ns = at_reset.ack_flush_ns,
                            .linger_ns = at_reset.ack_linger_ns},
                    .npm = {.port = at_reset.npm_port,
                            .low_bytes = at_reset.npm_low_bytes,
                            .high_bytes = at_reset.npm_high_bytes,
                            .max_age_ns = at_reset.npm_max_age_ns},
                    .nscc = {.base_rtt_ns = 12'000, .target_delay_ns = 12'000}};
  if (!is_standard) return boot;
  // The device knows no topology, so its RTT target stands for the times that follow from one.
  const std::uint32_t rtt_ns = std::min(config.rtt_target_ns, 1'000'000U);
  boot.cc_enable = false;
  boot.nscc = {.enable = true, .base_rtt_ns = rtt_ns, .target_delay_ns = rtt_ns};
  boot.spray = {.entropies = 256, .recycle = true};
  boot.retransmit.reorder_min_ns = rtt_ns / 4;
  boot.retransmit.reorder_max_ns = 4 * rtt_ns;
  return boot;
}

EmbeddedFirmware::EmbeddedFirmware(const sc_core::sc_module_name& name, sim::Calendar& calendar,
                                   nic::Nic& nic, const DeviceConfig& config,
                                   const wire::IpAddress& address)
    : sc_module(name),
      nic_(nic),
      boot_{UENIC_MAILBOX_VERSION, firmware_config_of(config)},
      own_address_(cpu::route_to({}, address)),
      core_("core", calendar,
            {model::Hardware{config.connections}.lookup_rows(),
             [](const std::exception_ptr& fault) { std::rethrow_exception(fault); }}),
      platform_("platform", calendar, core_, nic, 0, nullptr,
                std::bind_front(&EmbeddedFirmware::take, this)) {
  own_address_.mac = config.mac_address;
}

void EmbeddedFirmware::start_of_simulation() {
  platform_.post(UENIC_BOOT, cpu::message_words(boot_));
  platform_.post(UENIC_SET_ADDRESS, cpu::message_words(own_address_));
}

void EmbeddedFirmware::open(std::uint16_t slot, std::uint16_t pdcid, wire::Psn start_psn,
                            std::uint16_t entropy, const host::Peer& peer) {
  opening_.push_back(slot);
  platform_.post(UENIC_CONNECT, cpu::message_words(uenic_connect_command{
                                    host::route_of(peer, entropy), start_psn, pdcid, slot}));
}

void EmbeddedFirmware::close(std::uint16_t pdcid) {
  platform_.post(UENIC_DISCONNECT, cpu::message_words(std::uint32_t{pdcid}));
}

void EmbeddedFirmware::take(std::span<const std::uint32_t> message) {
  const std::uint32_t kind = UENIC_MESSAGE_KIND(message[0]);
  const bool is_ok = UENIC_MESSAGE_STATUS(message[0]) == UENIC_OK;
  if (kind == UENIC_CONNECTION_FAILED) {
    const uenic_failure failure{message[1], message[2]};
    const bool timed_out = failure.cause == static_cast<unsigned>(model::ErrorCause::kRetryLimit);
    on_failure(static_cast<std::uint16_t>(failure.slot),
               timed_out ? host::Status::kRetryLimit : host::Status::kRefused);
  } else if (kind == UENIC_CONNECT) {
    if (!is_ok) on_failure(opening_.front(), host::Status::kNoConnection);
    opening_.pop_front();
  } else if (!is_ok) {
    throw std::logic_error("the firmware refused command " + std::to_string(kind));
  } else if (kind == UENIC_SET_ADDRESS) {
    nic_.start_time();
  }
}

}  // namespace uenic::device
