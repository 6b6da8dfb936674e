#include "testbench/stress/random_frames.hpp"

#include <algorithm>
#include <array>

#include "tlm/wire/build.hpp"
#include "tlm/wire/npm.hpp"

namespace uenic::bench {
namespace {

/// The builder writes one extension header; this cuts its room into several.
void split_extension_header(std::vector<std::uint8_t>& frame, const wire::Packet& packet,
                            Random& random) {
  const std::size_t ip = 14 + 4 * std::size_t{packet.ethernet.vlan_count};
  const std::size_t end = ip + 40 + packet.ip.option_bytes;
  const std::uint8_t protocol = frame[ip + 40];
  std::size_t link = ip + 6;
  for (std::size_t at = ip + 40; at < end; at += 8 * (frame[at + 1] + std::size_t{1})) {
    frame[link] = random.one_of<std::uint8_t>({0, 43, 60, 135});
    frame[at + 1] =
        static_cast<std::uint8_t>(random.chance(0.5) ? 0 : random.below((end - at) / 8));
    link = at;
  }
  frame[link] = protocol;
}

}  // namespace

OwnedFrame plain_frame(const wire::Pds& pds) { return {wire::build_frame({.pds = pds})}; }

wire::Packet random_shape(Random& random) {
  wire::Packet packet{.entropy = random.any<std::uint16_t>()};
  for (std::uint8_t& byte : packet.ethernet.src) byte = random.any<std::uint8_t>();
  packet.ethernet.vlan_count = static_cast<std::uint8_t>(random.below(3));
  for (wire::VlanTag& tag : packet.ethernet.vlans) {
    tag = {random.one_of({wire::kTpidCustomer, wire::kTpidService}), random.any<std::uint16_t>()};
  }
  if (random.chance(0.3)) packet.encapsulation = wire::Encapsulation::kNative;
  const bool is_v6 = random.chance(0.5);
  std::array<std::uint8_t, 16> address{};
  for (std::uint8_t& byte : address) byte = random.any<std::uint8_t>();
  packet.ip.src = packet.ip.dst =
      is_v6 ? wire::IpAddress::v6(address) : wire::IpAddress::v4(std::span(address).first<4>());
  if (random.chance(0.5)) {
    packet.ip.option_bytes =
        is_v6 ? 8 * random.below(random.one_of({5U, 40U})) : 4 * random.below(11);
  }
  return packet;
}

OwnedFrame dressed_frame(const wire::Packet& packet, Random& random) {
  const std::uint32_t longest = random.chance(0.005) ? 16'000 : 200;
  std::vector<std::uint8_t> payload(random.chance(0.3) ? random.below(longest) : 0);
  for (std::uint8_t& byte : payload) byte = random.any<std::uint8_t>();
  OwnedFrame frame{wire::build_frame(packet, payload)};
  if (packet.ip.src.is_v6() && packet.ip.option_bytes != 0) {
    split_extension_header(frame.bytes, packet, random);
  }
  return frame;
}

OwnedFrame dressed_frame(const wire::Pds& pds, Random& random) {
  wire::Packet packet = random_shape(random);
  packet.pds = pds;
  return dressed_frame(packet, random);
}

OwnedFrame random_report(std::span<const std::uint16_t> pdcids, std::uint16_t seq, Random& random) {
  wire::NpmReport report{
      .seq = static_cast<std::uint16_t>(seq - random.one_of({0, 0, 0, 0, 3, 0x8000})),
      .switch_id = random.one_of({1U, 2U, 0x40U, 0xFFFF0001U})};  // the last two share 1's entry
  if (random.chance(0.2)) report.switch_id = random.any<std::uint32_t>();
  report.records.resize(1 + random.below(random.one_of({1U, 1U, 4U, 32U})));
  for (wire::NpmRecord& record : report.records) {
    record = {
        .pdcid = pdcids[random.below(pdcids.size())],
        .entropy = random.any<std::uint16_t>(),
        .port = random.any<std::uint16_t>(),
        .drop_prob = static_cast<std::uint16_t>(random.chance(0.25) ? 1U << random.below(16) : 0),
        .queue_depth = random.one_of({0U, 42'000U, 42'001U, 168'000U, 168'001U, random.any_size()}),
        .flow_depth = random.one_of({0U, 1U, 1U, random.any_size()})};
  }
  wire::Packet packet = random_shape(random);
  if (packet.ip.src.is_v6() && random.chance(0.1)) {
    packet.ip.option_bytes = 8 * (50 + random.below(70));  // around npm_receiver's limit
  }
  return {wire::build_npm_frame(packet, wire::build_npm(report))};
}

wire::Pds random_pds(Random& random) {
  std::array<std::uint8_t, 40> header{};
  for (std::uint8_t& byte : header) byte = random.any<std::uint8_t>();
  header[0] = static_cast<std::uint8_t>((2 + random.below(13)) << 3 | (header[0] & 7U));
  return wire::read_pds(header);
}

OwnedFrame stray_frame(Random& random) {
  wire::Packet packet = random_shape(random);
  packet.pds = random_pds(random);
  OwnedFrame frame = dressed_frame(packet, random);
  std::vector<std::uint8_t>& bytes = frame.bytes;
  const bool is_v6 = packet.ip.src.is_v6();
  const std::size_t ip = 14 + 4 * std::size_t{packet.ethernet.vlan_count};
  const std::size_t transport = ip + (is_v6 ? 40 : 20) + packet.ip.option_bytes;
  const std::size_t pds =
      transport + (packet.encapsulation == wire::Encapsulation::kNative ? 4 : 8);
  if (random.chance(0.5)) bytes[pds] = random.any<std::uint8_t>();
  const std::size_t end = transport + random.below(random.one_of({12U, 52U}));
  switch (random.below(5)) {
    case 0:
      bytes.resize(end);
      break;
    case 1: {
      const std::size_t length = end - ip - (is_v6 ? 40 : 0);
      bytes[ip + (is_v6 ? 4 : 2)] = static_cast<std::uint8_t>(length >> 8);
      bytes[ip + (is_v6 ? 5 : 3)] = static_cast<std::uint8_t>(length);
      bytes.resize(end + random.one_of({0U, 0U, 1U, 30U}));
      break;
    }
    case 2:
      bytes[12 + random.below(ip)] ^= static_cast<std::uint8_t>(1U << random.below(8));
      break;
    case 3:
      damage(frame, random);
      break;
    default:
      break;
  }
  return frame;
}

void damage(OwnedFrame& frame, Random& random) {
  std::vector<std::uint8_t>& bytes = frame.bytes;
  std::uint8_t& victim = bytes[12 + random.below(std::min<std::size_t>(bytes.size() - 12, 90))];
  switch (random.below(8)) {
    case 0:
      frame.bad_fcs = true;
      break;
    case 1:
      bytes.resize(random.below(bytes.size()));
      break;
    case 2:
      bytes.resize(bytes.size() + random.below(70), random.any<std::uint8_t>());
      break;
    case 3:
      bytes[17] = static_cast<std::uint8_t>(random.below(80));  // an untagged IPv4 packet's length
      break;
    case 4:
      victim = random.one_of<std::uint8_t>({0, 8, 0xFF});
      break;
    default:
      victim ^= static_cast<std::uint8_t>(1U << random.below(8));
  }
}

}  // namespace uenic::bench
