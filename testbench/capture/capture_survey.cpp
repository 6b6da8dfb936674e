#include "testbench/capture/capture_survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "testbench/capture/tunnels.hpp"
#include "tlm/wire/fields.hpp"
#include "tlm/wire/ip_layer.hpp"

namespace uenic::testbench {
namespace {

/// Under any timeout, after which a packet may well be sent again unchanged.
constexpr std::int64_t kCopyWithinNs = 2000;
constexpr std::uint8_t kProtocolTcp = 6;

/// What can hold UET, and is not looked into; empty for anything else.
std::string_view wrapping_of(std::uint8_t protocol, std::uint16_t port) {
  constexpr std::string_view kTunnel = "a tunnel of a kind that is not unwrapped";
  if (protocol == 47) return "GRE with a header or payload that is not unwrapped";
  if (protocol == 4 || protocol == 41 || protocol == 137 || protocol == 143) return kTunnel;
  if (port == 4789 || port == 4790 || port == 8472 || port == 6081 || port == 6635) return kTunnel;
  return "";
}

std::string_view wrapping_of(std::uint16_t ether_type) {
  if (ether_type == 0x8847 || ether_type == 0x8848) return "MPLS, which is not unwrapped";
  return ether_type == 0x88E5 ? "MACsec, which is not unwrapped" : "";
}

/// Services that are known not to be UET, so that setting its port or number to them would not
/// help.
std::string_view known_service(std::uint8_t protocol, std::uint16_t port) {
  if (protocol == 1 || protocol == 58) return "ICMP";
  if (protocol == 44) return "IPv6 fragments, which are not put together";
  if (protocol == 50 || port == 4500) return "IPsec, which is encrypted";
  return wrapping_of(protocol, port);
}

std::string link_payload_name(std::uint16_t ether_type) {
  if (const std::string_view name = wrapping_of(ether_type); !name.empty())
    return std::string(name);
  if (ether_type == 0x8915) return "RoCEv1, which is not read";
  if (ether_type == wire::kEtherTypeIpv4)
    return "TCP or IPv4 fragments, which are not put together";
  if (ether_type == wire::kEtherTypeIpv6) return "TCP";
  return fmt::format("frames of the EtherType 0x{:04X}, which is not IP", ether_type);
}

}  // namespace

void Oddity::warn(std::vector<std::string>& warnings, const std::string& name,
                  const std::string& what, const std::string& remedy) const {
  if (count == 0) return;
  warnings.push_back(fmt::format("{}: {} ({}, first at frame {}).{}{}", name, what, count,
                                 first_frame, remedy.empty() ? "" : " ", remedy));
}

void CaptureSurvey::add(const CapturedFrame& frame, const wire::ParsedFrame& parsed) {
  if (!wire::is_uet(parsed.status)) {
    add_other(frame);
    return;
  }
  if (frame.time_ns < latest_ns_) back_in_time_.add(frame.number);
  latest_ns_ = std::max(latest_ns_.value_or(0), frame.time_ns);

  const wire::Pds& pds = parsed.pds;
  if (parsed.status != wire::FrameStatus::kOk || !(pds.is_request() || pds.is_ack())) return;
  const auto is_original = [&](const std::optional<Recent>& other) {
    return other && other->pds == pds && other->ses == parsed.ses && other->src == parsed.ip.src &&
           other->dst == parsed.ip.dst && std::abs(frame.time_ns - other->time_ns) <= kCopyWithinNs;
  };
  if (std::ranges::any_of(recent_, is_original)) return copies_.add(frame.number);
  recent_[next_recent_++ % recent_.size()] = {frame.time_ns, parsed.ip.src, parsed.ip.dst, pds,
                                              parsed.ses};
}

void CaptureSurvey::add_wrapped(const CapturedFrame& frame, std::string_view wrapping) {
  if (wrapping.empty()) return;
  if (wrapped_.count == 0) first_wrapping_ = wrapping;
  wrapped_.add(frame.number);
}

void CaptureSurvey::add_other(const CapturedFrame& frame) {
  wire::EthernetHeader ethernet;
  wire::IpHeader ip;
  const std::optional<wire::IpLayout> layout = wire::read_ip_layer(frame.bytes, ethernet, ip);
  if (const auto first = layout ? as_first_fragment(frame.bytes, *layout) : std::nullopt;
      first && first->payload + 4 <= frame.bytes.size() &&
      (first->protocol == config_.ip_protocol ||
       (first->protocol == wire::kProtocolUdp &&
        wire::load16(frame.bytes, first->payload + wire::kUdpDestinationAt) == config_.udp_port))) {
    add_wrapped(frame, "UET in IP fragments, which are not put together");
  }
  if (!layout || layout->protocol.value_or(kProtocolTcp) == kProtocolTcp) {
    const std::size_t type_at =
        wire::kEthernetHeaderBytes - 2 + std::size_t{4} * ethernet.vlan_count;
    if (type_at + 2 > frame.bytes.size()) return;
    const std::uint16_t ether_type = wire::load16(frame.bytes, type_at);
    add_wrapped(frame, wrapping_of(ether_type));
    if (!latest_ns_) ++ether_types_[ether_type];
    return;
  }
  if (layout->payload + 4 > frame.bytes.size()) return;
  const std::uint8_t protocol = layout->protocol.value_or(0);
  const bool is_udp = protocol == wire::kProtocolUdp;
  const std::uint16_t port =
      is_udp ? wire::load16(frame.bytes, layout->payload + wire::kUdpDestinationAt) : 0;
  add_wrapped(frame, wrapping_of(protocol, port));
  if (latest_ns_) return;
  Tally& tally = services_[{protocol, port}];
  ++tally.frames;
  if (port == wire::kRoceUdpPort || !known_service(protocol, port).empty()) return;
  wire::WireConfig trial;
  is_udp ? trial.udp_port = port : trial.ip_protocol = protocol;
  if (wire::parse_frame(frame.bytes, frame.wire_length, trial).status == wire::FrameStatus::kOk) {
    ++tally.as_uet;
  }
}

std::string CaptureSurvey::why_no_uet() const {
  const std::string rule = fmt::format("UET is taken to be UDP port {} or IP protocol {}",
                                       config_.udp_port, config_.ip_protocol);
  if (services_.empty()) {
    if (ether_types_.empty()) return rule + ".";
    const auto commonest =
        std::ranges::max_element(ether_types_, {}, [](const auto& entry) { return entry.second; });
    return fmt::format("{}. This capture has {}.", rule, link_payload_name(commonest->first));
  }
  const auto& [service, tally] = *std::ranges::max_element(services_, {}, [](const auto& entry) {
    return std::pair(entry.second.may_be_uet(), entry.second.frames);
  });
  const auto [protocol, port] = service;
  if (const std::string_view name = known_service(protocol, port); !name.empty()) {
    return fmt::format("{}. This capture has {}.", rule, name);
  }
  if (port == wire::kRoceUdpPort) return rule + ". This capture has RoCEv2, which decode reads.";
  const bool is_udp = protocol == wire::kProtocolUdp;
  // A well-known port takes more than a chance packet or two.
  if (!tally.may_be_uet() || (is_udp && port < 1024 && tally.frames < 4)) {
    return fmt::format("{}. This capture has {} {}, whose packets do not read as UET.", rule,
                       is_udp ? "UDP port" : "IP protocol", is_udp ? port : protocol);
  }
  return fmt::format("{0}. This capture has {1} {2}; if that is UET, add --set wire.{3}={2}.", rule,
                     is_udp ? "UDP port" : "IP protocol", is_udp ? port : protocol,
                     is_udp ? "udp_port" : "ip_protocol");
}

std::vector<std::string> CaptureSurvey::warnings(const std::string& name) const {
  std::vector<std::string> warnings;
  wrapped_.warn(warnings, name, "frames were passed over, as they have " + first_wrapping_,
                "If they hold UET, capture it where it is bare; if not, filter them out.");
  copies_.warn(warnings, name, "frames are duplicates of one just before, and each copy counts",
               "If a mirror port made them, editcap -d removes them.");
  back_in_time_.warn(
      warnings, name,
      "frames are stamped earlier than one before them, and were taken in file order",
      "reordercap sorts a capture by time.");
  return warnings;
}

}  // namespace uenic::testbench
