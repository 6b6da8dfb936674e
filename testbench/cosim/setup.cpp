#include "testbench/cosim/setup.hpp"

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <cmath>

namespace uenic::bench {
namespace {

/// Room for the longest IP packet; a capture's record may claim any length.
constexpr std::size_t kMaxPaddedBytes = 65536 + 128;

std::uint32_t q16(double factor) { return static_cast<std::uint32_t>(std::lround(factor * 65536)); }

}  // namespace

nic::Hardware hardware_of(const Settings& settings) {
  return {.connections = settings.hw.connections,
          .window = settings.hw.window,
          .pool_packets = settings.hw.packet_pool,
          .data_width = settings.hw.data_width,
          .rate_stages = settings.hw.rate_stages};
}

uenic_config firmware_config_of(const Settings& settings) {
  return {.udp_port = settings.wire.udp_port,
          .ip_protocol = settings.wire.ip_protocol,
          .line_rate_mbps = settings.nic.line_rate_mbps,
          .min_rate_mbps = settings.cc.min_rate_mbps,
          .rtt_target_ns = settings.cc.rtt_target_ns,
          .tick_ns = settings.retransmit.tick_ns,
          .cc_enable = settings.cc.enabled,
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
                         .by_firmware = settings.retransmit.by_firmware},
          .own_targets = settings.cc.rtt_target_is_auto,
          .extension = settings.wire.extension,
          .mtu_bytes = settings.nic.mtu_bytes,
          .ack = {.every_pkts = settings.ack.every_pkts,
                  .flush_ns = settings.ack.flush_ns,
                  .linger_ns = settings.ack.linger_ns,
                  .on_mark = settings.ack.on_mark,
                  .mid_stream = settings.ack.mid_stream},
          .npm = {.port = settings.wire.npm_port,
                  .low_bytes = settings.cc.npm_low_bytes,
                  .high_bytes = settings.cc.npm_high_bytes,
                  .max_age_ns = settings.cc.npm_max_age_ns}};
}

wire::WireConfig wire_config_of(const Settings& settings) {
  return {.udp_port = static_cast<std::uint16_t>(settings.wire.udp_port),
          .ip_protocol = static_cast<std::uint8_t>(settings.wire.ip_protocol),
          .npm_port = static_cast<std::uint16_t>(settings.wire.npm_port),
          .crc = settings.wire.crc};
}

uenic_route route_to(const wire::MacAddress& mac, const wire::IpAddress& address) {
  uenic_route route{.mac = boost::endian::load_big_u48(mac.data()), .is_v6 = address.is_v6()};
  const std::span<const std::uint8_t> bytes = address.bytes();
  for (std::size_t word = 0; word < bytes.size() / 4; ++word) {
    route.ip[word] = boost::endian::load_big_u32(&bytes[bytes.size() - 4 * (word + 1)]);
  }
  return route;
}

OwnedFrame frame_on_wire(std::span<const std::uint8_t> captured, std::size_t wire_length,
                         wire::FrameStatus status, std::uint64_t number) {
  OwnedFrame frame{.bytes = {captured.begin(), captured.end()}, .tag = number};
  if (wire::is_uet(status) && status != wire::FrameStatus::kTruncated) {
    frame.bytes.resize(std::max(captured.size(), std::min(wire_length, kMaxPaddedBytes)));
  }
  return frame;
}

}  // namespace uenic::bench
