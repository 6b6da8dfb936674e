#include "testbench/capture/link_layer.hpp"

#include <pcap/dlt.h>

#include <algorithm>

#include "tlm/wire/fields.hpp"
#include "tlm/wire/ip_layer.hpp"

namespace uenic::bench {
namespace {

constexpr std::uint16_t kNoEtherType = 0;

std::size_t header_bytes(LinkLayer link) {
  switch (link) {
    case LinkLayer::kCookedV1:
      return 16;
    case LinkLayer::kCookedV2:
      return 20;
    case LinkLayer::kLoopback:
      return 4;
    default:
      return 0;
  }
}

std::uint16_t raw_ip_ether_type(wire::ConstBytes packet) {
  const int version = packet.empty() ? 0 : packet[0] >> 4;
  if (version == 4) return wire::kEtherTypeIpv4;
  return version == 6 ? wire::kEtherTypeIpv6 : kNoEtherType;
}

std::uint16_t loopback_ether_type(wire::ConstBytes header) {
  // A small address family, in the byte order of the host that captured it.
  switch (header[0] | header[3]) {
    case 2:
      return wire::kEtherTypeIpv4;
    case 10:  // Linux
    case 23:  // Windows
    case 24:  // NetBSD, OpenBSD
    case 28:  // FreeBSD
    case 30:  // macOS
      return wire::kEtherTypeIpv6;
    default:
      return kNoEtherType;
  }
}

std::uint16_t ether_type(LinkLayer link, wire::ConstBytes bytes) {
  switch (link) {
    case LinkLayer::kCookedV1:
      return wire::load16(bytes, 14);
    case LinkLayer::kCookedV2:
      return wire::load16(bytes, 0);
    case LinkLayer::kLoopback:
      return loopback_ether_type(bytes);
    default:
      return raw_ip_ether_type(bytes);
  }
}

}  // namespace

std::optional<LinkLayer> link_layer_of(int dlt) {
  switch (dlt) {
    case DLT_EN10MB:
      return LinkLayer::kEthernet;
    case DLT_LINUX_SLL:
      return LinkLayer::kCookedV1;
    case DLT_LINUX_SLL2:
      return LinkLayer::kCookedV2;
    case DLT_RAW:
    case DLT_IPV4:
    case DLT_IPV6:
      return LinkLayer::kRawIp;
    case DLT_NULL:
    case DLT_LOOP:
      return LinkLayer::kLoopback;
    default:
      return std::nullopt;
  }
}

void convert_to_ethernet(LinkLayer link, CapturedFrame& frame, std::vector<std::uint8_t>& storage) {
  if (link == LinkLayer::kEthernet) return;
  const std::size_t removed = header_bytes(link);
  frame.wire_length = std::max(frame.wire_length, removed) - removed + wire::kEthernetHeaderBytes;
  storage.clear();
  if (frame.bytes.size() >= removed) {
    const wire::ConstBytes packet = frame.bytes.subspan(removed);
    storage.resize(wire::kEthernetHeaderBytes);
    wire::store<2>(storage, wire::kEthernetHeaderBytes - 2, ether_type(link, frame.bytes));
    storage.insert(storage.end(), packet.begin(), packet.end());
  }
  frame.bytes = storage;
}

}  // namespace uenic::bench
