#include "tlm/wire/roce.hpp"

#include <algorithm>
#include <boost/crc.hpp>
#include <utility>

#include "tlm/wire/fields.hpp"

namespace uenic::wire {
namespace {

constexpr std::size_t kRethBytes = 16;
constexpr std::size_t kAethBytes = 4;

constexpr bool has_reth(std::uint8_t opcode) {
  return opcode == kRoceWriteFirst || opcode == kRoceWriteOnly || opcode == kRoceReadRequest;
}

constexpr bool has_aeth(std::uint8_t opcode) {
  return opcode == kRoceReadDataFirst || opcode == kRoceReadDataLast ||
         opcode == kRoceReadDataOnly || opcode == kRoceAcknowledge;
}

constexpr std::size_t roce_header_bytes(std::uint8_t opcode) {
  return kBthBytes + (has_reth(opcode) ? kRethBytes : 0) + (has_aeth(opcode) ? kAethBytes : 0);
}

void map_bth(auto header, auto& bth) {
  Field<0, 8>::map(header, bth.opcode);
  Field<1, 1, 7>::map(header, bth.solicited);
  Field<1, 1, 6>::map(header, bth.migrated);
  Field<1, 2, 4>::map(header, bth.pad_bytes);
  Field<2, 16>::map(header, bth.partition_key);
  Field<4, 1, 6>::map(header, bth.becn);
  Field<5, 24>::map(header, bth.dest_qp);
  Field<8, 1, 7>::map(header, bth.ack_request);
  Field<9, 24>::map(header, bth.psn);
}

void map_reth(auto header, auto& reth) {
  Field<kBthBytes, 64>::map(header, reth.address);
  Field<kBthBytes + 8, 32>::map(header, reth.key);
  Field<kBthBytes + 12, 32>::map(header, reth.length);
}

void map_aeth(auto header, auto& aeth) {
  Field<kBthBytes, 8>::map(header, aeth.syndrome);
  Field<kBthBytes + 1, 24>::map(header, aeth.msn);
}

}  // namespace

RoceHeaders read_roce(ConstBytes bytes) {
  RoceHeaders headers;
  map_bth(bytes, headers.bth);
  const std::uint8_t opcode = headers.bth.opcode;
  if (bytes.size() < roce_header_bytes(opcode)) return headers;
  if (has_reth(opcode)) map_reth(bytes, headers.reth.emplace());
  if (has_aeth(opcode)) map_aeth(bytes, headers.aeth.emplace());
  return headers;
}

// The fields that a switch may change count as all ones.
std::uint32_t icrc_of(ConstBytes frame, const IpLayout& ip) {
  boost::crc_32_type crc;
  for (unsigned i = 0; i < 8; ++i) crc.process_byte(0xFF);  // for InfiniBand's routing header
  std::size_t done = ip.begin;
  const auto mask = [&](std::size_t at, std::initializer_list<std::uint8_t> ones) {
    crc.process_bytes(&frame[done], at - done);
    for (const std::uint8_t bits : ones) crc.process_byte(frame[at++] | bits);
    done = at;
  };
  if (ip.is_v6) {
    mask(ip.begin, {0x0F, 0xFF, 0xFF, 0xFF});  // traffic class and flow label
    mask(ip.begin + 7, {0xFF});                // hop limit
  } else {
    mask(ip.begin + 1, {0xFF});                 // DSCP and ECN
    mask(ip.begin + 8, {0xFF, 0, 0xFF, 0xFF});  // TTL and checksum
  }
  mask(ip.payload + 6, {0xFF, 0xFF});              // UDP checksum
  mask(ip.payload + kUdpHeaderBytes + 4, {0xFF});  // FECN and BECN
  mask(ip.end - kIcrcBytes, {});
  return static_cast<std::uint32_t>(crc.checksum());
}

bool has_right_icrc(ConstBytes frame, const IpLayout& ip) {
  return boost::endian::load_little_u32(&frame[ip.end - kIcrcBytes]) == icrc_of(frame, ip);
}

void put_roce(Descriptor& frame, RoceHeaders headers, std::uint32_t data_bytes) {
  const std::uint8_t opcode = headers.bth.opcode;
  headers.bth.pad_bytes = static_cast<std::uint8_t>(-data_bytes % 4);
  frame.headers.encapsulation = Encapsulation::kRoce;
  frame.payload.assign(roce_header_bytes(opcode), 0);
  const Bytes bytes(frame.payload);
  map_bth(bytes, std::as_const(headers).bth);
  if (has_reth(opcode)) map_reth(bytes, std::as_const(headers).reth.value());
  if (has_aeth(opcode)) map_aeth(bytes, std::as_const(headers).aeth.value());
  frame.payload_bytes =
      static_cast<std::uint32_t>(bytes.size() + data_bytes + headers.bth.pad_bytes + kIcrcBytes);
  frame.frame_bytes =
      static_cast<std::uint32_t>(ip_layer_bytes(frame.headers.ethernet, frame.headers.ip) +
                                 kUdpHeaderBytes + frame.payload_bytes);
}

RoceData roce_data(const Descriptor& frame, const Bth& bth) {
  const std::size_t begin = roce_header_bytes(bth.opcode);
  return {static_cast<std::uint32_t>(frame.payload_bytes - begin - bth.pad_bytes - kIcrcBytes),
          ConstBytes(frame.payload).subspan(begin)};
}

std::vector<std::uint8_t> build_roce_frame(const Descriptor& frame) {
  const Packet& packet = frame.headers;
  const IpLayout ip = plan_ip_layer(packet.ethernet, packet.ip, kProtocolUdp,
                                    kUdpHeaderBytes + frame.payload_bytes);
  std::vector<std::uint8_t> bytes(ip.end);
  write_ip_layer(packet.ethernet, packet.ip, ip, bytes);
  write_udp(packet.entropy, kRoceUdpPort, Bytes(bytes).subspan(ip.payload));
  std::ranges::copy(frame.payload, &bytes[ip.payload + kUdpHeaderBytes]);
  boost::endian::store_little_u32(&bytes[ip.end - kIcrcBytes], icrc_of(bytes, ip));
  return bytes;
}

}  // namespace uenic::wire
