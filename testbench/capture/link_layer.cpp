#include "testbench/capture/link_layer.hpp"

#include <pcap/dlt.h>

#include <algorithm>

#include "tlm/wire/fields.hpp"
#include "tlm/wire/ip_layer.hpp"

namespace uenic::testbench {
namespace {

constexpr std::uint16_t kNoEtherType = 0;
constexpr int kLinkTypeRaw = 101;  // DLT_RAW, as files have it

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

void replace_link_header(LinkLayer link, CapturedFrame& frame, std::vector<std::uint8_t>& storage) {
  const std::size_t removed = header_bytes(link);
  frame.wire_length = std::max(frame.wire_length, removed) - removed + wire::kEthernetHeaderBytes;
  storage.clear();
  if (frame.bytes.size() >= removed) {
    const wire::ConstBytes packet = frame.bytes.subspan(removed);
    storage.resize(wire::kEthernetHeaderBytes);
    wire::store<2>(storage, wire::kEtherTypeAt, ether_type(link, frame.bytes));
    storage.insert(storage.end(), packet.begin(), packet.end());
  }
  frame.bytes = storage;
}

void keep_inner_tags(CapturedFrame& frame, std::vector<std::uint8_t>& storage) {
  constexpr std::size_t kFirstTag = wire::kEtherTypeAt;
  constexpr std::size_t kVlanTagBytes = 4;
  constexpr std::size_t kKeptBytes = 2 * kVlanTagBytes;
  bool has_old_tpid = false;
  std::size_t end = kFirstTag;
  for (; end + kVlanTagBytes <= frame.bytes.size(); end += kVlanTagBytes) {
    const std::uint16_t type = wire::load16(frame.bytes, end);
    const bool is_old = type == 0x9100 || type == 0x9200;  // from before 802.1ad
    if (!is_old && type != wire::kTpidCustomer && type != wire::kTpidService) break;
    has_old_tpid = has_old_tpid || is_old;
  }
  const std::size_t removed = std::max(end - kFirstTag, kKeptBytes) - kKeptBytes;
  if (removed == 0 && !has_old_tpid) return;

  storage = std::vector(frame.bytes.begin(), frame.bytes.end());  // they may lie in it
  for (std::size_t tag = kFirstTag; tag < end; tag += kVlanTagBytes) {
    if (wire::load16(storage, tag) != wire::kTpidCustomer) {
      wire::store<2>(storage, tag, wire::kTpidService);
    }
  }
  const auto first = storage.begin() + kFirstTag;
  storage.erase(first, first + static_cast<std::ptrdiff_t>(removed));
  frame.bytes = storage;
  frame.wire_length -= removed;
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
    case kLinkTypeRaw:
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
  if (link != LinkLayer::kEthernet) replace_link_header(link, frame, storage);
  keep_inner_tags(frame, storage);
}

}  // namespace uenic::testbench
