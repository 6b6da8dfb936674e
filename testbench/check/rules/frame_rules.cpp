#include "testbench/check/rules/frame_rules.hpp"

#include <fmt/core.h>

#include "tlm/wire/fields.hpp"
#include "tlm/wire/ip_layer.hpp"

namespace uenic::testbench {
namespace {

constexpr std::uint32_t kRightSum = 0xFFFF;

/// The one's complement sum of 16-bit words.
std::uint32_t sum_of_words(wire::ConstBytes bytes, std::uint64_t sum = 0) {
  for (std::size_t at = 0; at < bytes.size(); ++at)
    sum += at % 2 == 0 ? 256U * bytes[at] : bytes[at];
  while (sum > kRightSum) sum = (sum & kRightSum) + (sum >> 16);
  return static_cast<std::uint32_t>(sum);
}

std::string length_fault(const CapturedFrame& frame, const wire::ParsedFrame& parsed,
                         const wire::IpLayout& ip) {
  if (parsed.status == wire::FrameStatus::kCutFrame) {
    return fmt::format("the frame has {} bytes, but its IP packet ends at {}", frame.wire_length,
                       ip.end);
  }
  if (parsed.status == wire::FrameStatus::kShortHeader)
    return "the IP packet ends inside the PDS header";
  // A switch that trims leaves the UDP length as it was.
  if (parsed.status != wire::FrameStatus::kOk || parsed.trimmed) return "";
  const std::size_t udp_bytes = parsed.encapsulation == wire::Encapsulation::kNative
                                    ? ip.end - ip.payload
                                    : wire::load16(frame.bytes, ip.payload + wire::kUdpLengthAt);
  if (udp_bytes == ip.end - ip.payload) {
    return parsed.damage == wire::Damage::kLength
               ? "the IP packet has no room for its SES header or CRC trailer"
               : "";
  }
  return fmt::format("the UDP length is {}, but IP leaves {} bytes for it", udp_bytes,
                     ip.end - ip.payload);
}

struct Checksums {
  bool are_judged = false;
  std::string fault;

  void judge(bool is_right, std::string_view name) {
    are_judged = true;
    if (!is_right && fault.empty()) fault = fmt::format("the {} is wrong", name);
  }
};

// With offload, a host leaves 0 in the IPv4 header, and the pseudo-header's sum in UDP's.
Checksums checksums_of(wire::ConstBytes bytes, const wire::ParsedFrame& parsed,
                       const wire::IpLayout& ip) {
  Checksums checksums;
  if (parsed.status != wire::FrameStatus::kOk) return checksums;
  if (!ip.is_v6 && wire::load16(bytes, ip.begin + wire::kIpv4ChecksumAt) != 0) {
    checksums.judge(sum_of_words(bytes.subspan(ip.begin, ip.payload - ip.begin)) == kRightSum,
                    "IPv4 checksum");
  }
  if (parsed.encapsulation != wire::Encapsulation::kNative && !parsed.trimmed &&
      ip.end <= bytes.size()) {
    const wire::ConstBytes datagram = bytes.subspan(ip.payload, ip.end - ip.payload);
    const std::uint32_t pseudo_header =
        sum_of_words(bytes.subspan(ip.source_address(), ip.is_v6 ? 32 : 8),
                     wire::kProtocolUdp + datagram.size());
    if (const std::uint32_t field = wire::load16(datagram, wire::kUdpChecksumAt);
        field != 0 && field != pseudo_header) {
      checksums.judge(sum_of_words(datagram, pseudo_header) == kRightSum, "UDP checksum");
    }
  }
  if (parsed.crc_ok) checksums.judge(*parsed.crc_ok, "CRC trailer");
  return checksums;
}

}  // namespace

bool check_frame(const CapturedFrame& frame, const wire::ParsedFrame& parsed, RuleCounts& judged,
                 const FindingSink& sink) {
  wire::EthernetHeader ethernet;
  wire::IpHeader ip;
  const std::optional<wire::IpLayout> layout = wire::read_ip_layer(frame.bytes, ethernet, ip);
  if (!layout) return false;
  const auto report = [&](std::string_view name, std::string text) {
    ++judged[name];
    if (text.empty()) return;
    sink({frame.number, name, fmt::format("{} > {}", ip.src.to_string(), ip.dst.to_string()),
          std::move(text)});
  };
  const std::string length = length_fault(frame, parsed, *layout);
  report(rule::kBadLength, length);
  Checksums checksums = checksums_of(frame.bytes, parsed, *layout);
  if (checksums.are_judged) report(rule::kBadChecksum, std::move(checksums.fault));
  const bool is_offloaded =
      !layout->is_v6 && wire::load16(frame.bytes, layout->begin + wire::kIpv4ChecksumAt) == 0;
  return is_offloaded ? !length.empty() || !parsed.crc_ok.value_or(true)
                      : parsed.damage != wire::Damage::kNone;
}

}  // namespace uenic::testbench
