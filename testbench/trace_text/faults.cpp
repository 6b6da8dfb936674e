#include "testbench/trace_text/faults.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tlm/config/input_error.hpp"
#include "tlm/config/text.hpp"
#include "tlm/wire/build.hpp"
#include "tlm/wire/checksum.hpp"
#include "tlm/wire/fields.hpp"
#include "tlm/wire/ip_layer.hpp"

namespace uenic::testbench::trace {
namespace {

wire::Damage take_damage(Line& line, const wire::Packet& sample, const wire::WireConfig& config) {
  const auto name = line.take_option("damage");
  if (!name) return wire::Damage::kNone;
  if (*name == "checksum") {
    if (sample.ip.src.is_v6()) throw InputError("damage: IPv6 has no checksum; use length or crc");
    return wire::Damage::kChecksum;
  }
  if (*name == "length") {
    if (sample.encapsulation == wire::Encapsulation::kUdp) return wire::Damage::kLength;
    throw InputError("damage: a native packet has no UDP length; shorten it with cut=N");
  }
  if (*name == "crc") {
    if (!config.crc) throw InputError("damage: there is no CRC; add crc to the connection");
    return wire::Damage::kCrc;
  }
  throw InputError(
      fmt::format("damage: {} is unknown; use checksum, length or crc", in_quotes(*name)));
}

}  // namespace

Faults take_faults(Line& line, const wire::Packet& sample, const wire::WireConfig& config,
                   bool has_ids) {
  Faults faults;
  if (has_ids) {
    faults.spdcid = line.take_field<std::uint16_t>("spdcid");
    faults.dpdcid = line.take_field<std::uint16_t>("dpdcid");
  }
  if (const auto text = line.take_option("source")) {
    faults.source = wire::IpAddress::parse(*text);
    if (!faults.source || faults.source->is_v6() != sample.ip.src.is_v6()) {
      throw InputError(fmt::format("source: {} is not an address like the connection's, {}",
                                   in_quotes(*text), sample.ip.src.to_string()));
    }
  }
  faults.damage = take_damage(line, sample, config);
  return faults;
}

std::vector<std::uint8_t> build_with_faults(wire::Packet packet, wire::ConstBytes payload,
                                            const wire::WireConfig& config, const Faults& faults,
                                            wire::ConstBytes literal) {
  if (faults.dpdcid && packet.pds.syn()) {
    throw InputError("a packet with SYN has no dpdcid; put it after the first ack");
  }
  packet.pds.spdcid = faults.spdcid.value_or(packet.pds.spdcid);
  packet.pds.dpdcid = faults.dpdcid.value_or(packet.pds.dpdcid);
  packet.ip.src = faults.source.value_or(packet.ip.src);
  std::vector<std::uint8_t> frame = wire::build_frame(packet, payload, config);
  const std::optional<wire::IpLayout> ip = wire::read_ip_layer(frame, packet.ethernet, packet.ip);
  if (!ip || (literal.empty() && faults.damage == wire::Damage::kNone)) return frame;

  const wire::Bytes body =
      wire::Bytes(frame).first(frame.size() - (config.crc ? wire::kCrcBytes : 0));
  std::ranges::copy(literal, body.last(literal.size()).begin());
  if (faults.damage == wire::Damage::kLength) {
    wire::store<2>(body, ip->payload + wire::kUdpLengthAt, ip->end - ip->payload + 1);
  }
  if (faults.damage == wire::Damage::kChecksum) {
    // Never 0, which a capture has where a host leaves the checksum to its NIC.
    const std::uint32_t right = wire::load16(body, ip->begin + wire::kIpv4ChecksumAt);
    wire::store<2>(body, ip->begin + wire::kIpv4ChecksumAt, right == 1 ? 2 : right ^ 1U);
  }
  if (config.crc) {
    const std::uint32_t right = wire::crc32c(body.subspan(ip->source_address()));
    wire::store<wire::kCrcBytes>(frame, body.size(),
                                 faults.damage == wire::Damage::kCrc ? right ^ 1U : right);
  }
  return frame;
}

}  // namespace uenic::testbench::trace
