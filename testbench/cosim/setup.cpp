#include "testbench/cosim/setup.hpp"

#include <algorithm>
#include <cmath>

#include "tlm/wire/frame_limit.hpp"

namespace uenic::testbench {
namespace {

std::uint32_t q16(double factor) { return static_cast<std::uint32_t>(std::lround(factor * 65536)); }

}  // namespace

model::Hardware hardware_of(const config::Settings& settings) {
  return {.connections = settings.hw.connections,
          .window = settings.hw.window,
          .pool_packets = settings.hw.packet_pool,
          .data_width = settings.hw.data_width,
          .rate_stages = settings.hw.rate_stages};
}

nic::ModelOptions model_options_of(const config::Settings& settings) {
  nic::ModelOptions options{.framing = {settings.wire.header_bytes.value}};
  if (const config::Automatic& latency_ns = settings.nic.latency_ns; !latency_ns.is_auto) {
    options.latency_ps = latency_ns.value * sim::kNanosecond;
  }
  options.uses_credit = settings.cc.uses_credit();
  options.has_wide_rates = settings.nic.line_rate_mbps > config::Settings::kMaxRtlRateMbps;
  return options;
}

uenic_config firmware_config_of(const config::Settings& settings) {
  return {
      .udp_port = settings.wire.udp_port,
      .ip_protocol = settings.wire.ip_protocol,
      .line_rate_mbps = settings.nic.line_rate_mbps,
      .min_rate_mbps = settings.cc.min_rate_mbps,
      .rtt_target_ns = settings.cc.rtt_target_ns,
      .tick_ns = settings.retransmit.tick_ns,
      .cc_enable = settings.cc.algorithm == config::Algorithm::kUec,
      .limit_step = settings.cc.limit_step,
      .rate = {.decrease_factor_q16 = q16(settings.cc.decrease_factor),
               .increase_mbps = settings.cc.increase_mbps,
               .weight_cflag = settings.cc.weight_cflag,
               .weight_rtt = settings.cc.weight_rtt,
               .weight_npm = settings.cc.weight_npm},
      .retransmit = {.timeout_ns = settings.retransmit.timeout_ns,
                     .backoff_q16 = q16(settings.retransmit.backoff),
                     .max_retries = settings.retransmit.max_retries,
                     .fast = settings.retransmit.fast,
                     .follows_rtt = settings.retransmit.timeout_is_auto,
                     .by_firmware = settings.retransmit.by_firmware,
                     .spread = settings.retransmit.spread && settings.retransmit.timeout_is_auto,
                     .reorder_min_ns = settings.retransmit.reorder_min_ns.value,
                     .reorder_max_ns = settings.retransmit.reorder_max_ns.value,
                     .probe_ns = settings.retransmit.probe_ns.value},
      .own_targets = settings.cc.rtt_target_is_auto,
      .extension = settings.uses_extension(),
      .crc = settings.wire.crc,
      .native = settings.wire.is_native(),
      .mtu_bytes = settings.nic.mtu_bytes,
      .ack = {.every_pkts = settings.ack.every_pkts,
              .flush_ns = settings.ack.flush_ns,
              .linger_ns = settings.ack.linger_ns.value,
              .on_mark = settings.ack.on_mark,
              .mid_stream = settings.ack.mid_stream,
              .syn_waits = !settings.ack.on_syn},
      .npm = {.port = settings.wire.npm_port,
              .low_bytes = settings.cc.npm_low_bytes,
              .high_bytes = settings.cc.npm_high_bytes,
              .max_age_ns = settings.cc.npm_max_age_ns},
      .nscc = {.enable = settings.cc.uses_nscc(),
               .spare_last_hop = settings.cc.uses_credit(),
               .base_rtt_ns = settings.cc.base_rtt_ns.value,
               .target_delay_ns = settings.cc.target_delay_ns.value},
      .spray = {.entropies = settings.spray.mode == config::LoadBalancing::kEcmp
                                 ? 1
                                 : settings.spray.entropies,
                .freeze_ns = settings.spray.freeze_ns.value,
                .recycle = settings.spray.mode == config::LoadBalancing::kReps},
      .header_bytes = settings.wire.header_bytes.value};
}

wire::WireConfig wire_config_of(const config::Settings& settings) {
  return {.udp_port = static_cast<std::uint16_t>(settings.wire.udp_port),
          .ip_protocol = static_cast<std::uint8_t>(settings.wire.ip_protocol),
          .npm_port = static_cast<std::uint16_t>(settings.wire.npm_port),
          .crc = settings.wire.crc};
}

OwnedFrame frame_on_wire(std::span<const std::uint8_t> captured, std::size_t wire_length,
                         wire::FrameStatus status, std::uint64_t number) {
  OwnedFrame frame{.bytes = {captured.begin(), captured.end()}, .tag = number};
  if (wire::is_uet(status) && status != wire::FrameStatus::kTruncated) {
    // A capture's record may claim any length.
    frame.bytes.resize(
        std::max(captured.size(), std::min<std::size_t>(wire_length, wire::kLongestFrameBytes)));
  }
  return frame;
}

}  // namespace uenic::testbench
