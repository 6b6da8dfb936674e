#include "testbench/capture/capture_survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "tlm/wire/fields.hpp"
#include "tlm/wire/ip_layer.hpp"

namespace uenic::bench {
namespace {

/// Under any timeout, after which a packet may well be sent again unchanged.
constexpr std::int64_t kCopyWithinNs = 2000;
constexpr std::uint8_t kProtocolTcp = 6;
constexpr std::uint8_t kProtocolGre = 47;
constexpr std::uint16_t kVxlanPort = 4789;

}  // namespace

void Oddity::warn(std::vector<std::string>& warnings, const std::string& name,
                  const std::string& what, const std::string& remedy) const {
  if (count == 0) return;
  warnings.push_back(fmt::format("{}: {} ({}, first at frame {}).{}{}", name, what, count,
                                 first_frame, remedy.empty() ? "" : " ", remedy));
}

void CaptureSurvey::add(const CapturedFrame& frame, const wire::ParsedFrame& parsed) {
  if (!wire::is_uet(parsed.status)) {
    if (!latest_ns_) add_other(frame);
    return;
  }
  if (frame.time_ns < latest_ns_) back_in_time_.add(frame.number);
  latest_ns_ = std::max(latest_ns_.value_or(0), frame.time_ns);

  const wire::Pds& pds = parsed.pds;
  if (parsed.status != wire::FrameStatus::kOk || !(pds.is_request() || pds.is_ack())) return;
  const auto is_original = [&](const std::optional<Recent>& other) {
    return other && other->pds == pds && other->src == parsed.ip.src &&
           other->dst == parsed.ip.dst && std::abs(frame.time_ns - other->time_ns) <= kCopyWithinNs;
  };
  if (std::ranges::any_of(recent_, is_original)) return copies_.add(frame.number);
  recent_[next_recent_++ % recent_.size()] = {frame.time_ns, parsed.ip.src, parsed.ip.dst, pds};
}

void CaptureSurvey::add_other(const CapturedFrame& frame) {
  wire::EthernetHeader ethernet;
  wire::IpHeader ip;
  const std::optional<wire::IpLayout> layout = wire::read_ip_layer(frame.bytes, ethernet, ip);
  if (!layout || !layout->protocol || layout->payload + 4 > frame.bytes.size()) return;
  const std::uint8_t protocol = *layout->protocol;
  if (protocol == kProtocolTcp) return;
  const std::uint16_t port = wire::load16(frame.bytes, layout->payload + 2);
  ++services_[{protocol, protocol == wire::kProtocolUdp ? port : std::uint16_t{0}}];
}

std::string CaptureSurvey::why_no_uet(const wire::WireConfig& config) const {
  const std::string rule = fmt::format("UET is taken to be UDP port {} or IP protocol {}",
                                       config.udp_port, config.ip_protocol);
  if (services_.empty()) {
    return rule + "; for others, use --set wire.udp_port=N or --set wire.ip_protocol=N.";
  }
  const auto [protocol, port] = std::ranges::max_element(services_, {}, [](const auto& entry) {
                                  return entry.second;
                                })->first;
  if (protocol == kProtocolGre || port == kVxlanPort) {
    return fmt::format(
        "{}. This capture has a {} tunnel, as from a remote mirror; editcap -L -C BYTES cuts the "
        "outer headers off.",
        rule, port == kVxlanPort ? "VXLAN" : "GRE or ERSPAN");
  }
  if (port == wire::kRoceUdpPort) return rule + ". This capture has RoCEv2, which decode reads.";
  const bool is_udp = protocol == wire::kProtocolUdp;
  return fmt::format("{0}. This capture has {1} {2}; if that is UET, add --set wire.{3}={2}.", rule,
                     is_udp ? "UDP port" : "IP protocol", is_udp ? port : protocol,
                     is_udp ? "udp_port" : "ip_protocol");
}

std::vector<std::string> CaptureSurvey::warnings(const std::string& name) const {
  std::vector<std::string> warnings;
  copies_.warn(warnings, name, "frames are duplicates of one just before, and each copy counts",
               "If a mirror port made them, editcap -d removes them.");
  back_in_time_.warn(
      warnings, name,
      "frames are stamped earlier than one before them, and were taken in file order",
      "reordercap sorts a capture by time.");
  return warnings;
}

}  // namespace uenic::bench
