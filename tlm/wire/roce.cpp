#include "tlm/wire/roce.hpp"

#include <algorithm>
#include <array>
#include <boost/crc.hpp>
#include <utility>

#include "tlm/wire/fields.hpp"

namespace uenic::wire {
namespace {

/// The headers that can follow the BTH, in the order in which they do.
enum ExtendedHeader : std::uint8_t {
  kRdeth,
  kDeth,
  kXrceth,
  kFeth,
  kReth,
  kAtomicEth,
  kAeth,
  kAtomicAckEth,
  kImmDt,
  kIeth,
};
constexpr auto kExtendedHeaderBytes = std::to_array<std::size_t>({4, 8, 4, 4, 16, 28, 4, 8, 4, 4});

constexpr bool is_among(unsigned operation, std::initializer_list<unsigned> operations) {
  return std::ranges::find(operations, operation) != operations.end();
}

/// An opcode is a service in its top three bits, and an operation in the rest.
constexpr bool carries(std::uint8_t opcode, ExtendedHeader header) {
  enum Service : std::uint8_t { kRc = 0, kUc = 1, kRd = 2, kUd = 3, kXrc = 5 };
  const unsigned service = opcode >> 5;
  const unsigned operation = opcode & 0x1F;
  const bool is_reliable = service == kRc || service == kXrc;
  const bool exists = (service == kUc && operation <= 0x0B) ||
                      (service == kRd && operation <= 0x15) ||
                      (service == kUd && is_among(operation, {0x04, 0x05})) ||
                      (is_reliable && operation <= 0x17 && operation != 0x15) ||
                      (service == kRc && is_among(operation, {0x1C, 0x1D}));
  if (!exists) return false;
  const bool is_request = operation < 0x0D || operation > 0x12;
  switch (header) {
    case kRdeth:
      return service == kRd;
    case kDeth:
      return service == kUd || (service == kRd && is_request);
    case kXrceth:
      return service == kXrc && is_request;
    case kFeth:
      return operation == 0x1C;
    case kReth:  // the start of a WRITE; READ, FLUSH and ATOMIC WRITE
      return is_among(operation, {0x06, 0x0A, 0x0B, 0x0C, 0x1C, 0x1D});
    case kAtomicEth:
      return is_among(operation, {0x13, 0x14});
    case kAeth:
      return !is_request && operation != kRoceReadDataMiddle;
    case kAtomicAckEth:
      return operation == 0x12;
    case kImmDt:
      return is_among(operation, {0x03, 0x05, 0x09, 0x0B});
    case kIeth:
      return is_among(operation, {0x16, 0x17});
  }
  return false;
}

struct HeaderPlaces {
  std::array<std::uint8_t, kExtendedHeaderBytes.size()> starts;  ///< 0 for one that is absent
  std::uint8_t end;
};

constexpr auto kHeaderPlaces = [] {
  std::array<HeaderPlaces, 256> all{};
  for (std::size_t opcode = 0; opcode < all.size(); ++opcode) {
    HeaderPlaces& places = all[opcode];
    places.end = kBthBytes;
    for (std::size_t header = 0; header < places.starts.size(); ++header) {
      if (!carries(static_cast<std::uint8_t>(opcode), static_cast<ExtendedHeader>(header)))
        continue;
      places.starts[header] = places.end;
      places.end = static_cast<std::uint8_t>(places.end + kExtendedHeaderBytes[header]);
    }
  }
  return all;
}();

/// Empty unless the opcode carries that header, and `bytes` hold all of it.
template <typename Span>
Span header_in(Span bytes, std::uint8_t opcode, ExtendedHeader header) {
  const std::size_t start = kHeaderPlaces[opcode].starts[header];
  const std::size_t size = kExtendedHeaderBytes[header];
  return start != 0 && start + size <= bytes.size() ? bytes.subspan(start, size) : Span();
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
  Field<0, 64>::map(header, reth.address);
  Field<8, 32>::map(header, reth.key);
  Field<12, 32>::map(header, reth.length);
}

void map_aeth(auto header, auto& aeth) {
  Field<0, 8>::map(header, aeth.syndrome);
  Field<1, 24>::map(header, aeth.msn);
}

void map_deth(ConstBytes header, Deth& deth) {
  Field<0, 32>::map(header, deth.queue_key);
  Field<5, 24>::map(header, deth.source_qp);
}

void map_feth(ConstBytes header, Feth& feth) {
  Field<3, 2, 4>::map(header, feth.selectivity);
  Field<3, 4>::map(header, feth.placement);
}

void map_atomic_eth(ConstBytes header, AtomicEth& atomic) {
  Field<0, 64>::map(header, atomic.address);
  Field<8, 32>::map(header, atomic.key);
  Field<12, 64>::map(header, atomic.swap_or_add);
  Field<20, 64>::map(header, atomic.compare);
}

}  // namespace

std::size_t roce_header_bytes(std::uint8_t opcode) { return kHeaderPlaces[opcode].end; }

RoceHeaders read_roce(ConstBytes bytes) {
  RoceHeaders headers;
  map_bth(bytes, headers.bth);
  const auto read = [&]<typename Value>(ExtendedHeader which, std::optional<Value>& value,
                                        std::type_identity_t<void (*)(ConstBytes, Value&)> map) {
    const ConstBytes header = header_in(bytes, headers.bth.opcode, which);
    if (!header.empty()) map(header, value.emplace());
  };
  read(kRdeth, headers.ee_context, Field<1, 24>::map);
  read(kDeth, headers.deth, map_deth);
  read(kXrceth, headers.xrc_srq, Field<1, 24>::map);
  read(kFeth, headers.feth, map_feth);
  read(kReth, headers.reth, map_reth);
  read(kAtomicEth, headers.atomic, map_atomic_eth);
  read(kAeth, headers.aeth, map_aeth);
  read(kAtomicAckEth, headers.original_data, Field<0, 64>::map);
  read(kImmDt, headers.immediate, Field<0, 32>::map);
  read(kIeth, headers.invalidated_key, Field<0, 32>::map);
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
    mask(ip.begin + kIpv6HopLimitAt, {0xFF});  // hop limit
  } else {
    mask(ip.begin + kIpv4TrafficClassAt, {0xFF});        // DSCP and ECN
    mask(ip.begin + kIpv4TtlAt, {0xFF, 0, 0xFF, 0xFF});  // TTL and checksum
  }
  mask(ip.payload + kUdpChecksumAt, {0xFF, 0xFF});  // UDP checksum
  mask(ip.payload + kUdpHeaderBytes + 4, {0xFF});   // FECN and BECN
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
  if (const Bytes reth = header_in(bytes, opcode, kReth); !reth.empty()) {
    map_reth(reth, std::as_const(headers).reth.value());
  }
  if (const Bytes aeth = header_in(bytes, opcode, kAeth); !aeth.empty()) {
    map_aeth(aeth, std::as_const(headers).aeth.value());
  }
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
