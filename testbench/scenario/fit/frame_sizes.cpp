#include "testbench/scenario/fit/frame_sizes.hpp"

#include "tlm/wire/checksum.hpp"
#include "tlm/wire/descriptor.hpp"
#include "tlm/wire/roce.hpp"

namespace uenic::testbench {
namespace {

/// From what a data frame and an ACK have behind their IPv4 header.
FrameSizes sizes_over_ip(std::size_t data_bytes, std::size_t ack_bytes) {
  constexpr std::size_t kBelow = wire::kEthernetHeaderBytes + wire::kIpv4Bytes;
  const auto data = static_cast<std::uint32_t>(kBelow + data_bytes);
  return {wire::line_bytes(data), data + wire::kFcsBytes,
          wire::line_bytes(static_cast<std::uint32_t>(kBelow + ack_bytes))};
}

}  // namespace

FrameSizes frame_sizes_of(const config::Settings& settings) {
  const std::uint32_t mtu = settings.nic.mtu_bytes;
  if (const std::uint32_t header = settings.wire.header_bytes.value; header != 0) {
    return {mtu + header, mtu + header, header};
  }
  if (uses_roce(settings)) {  // the first of a WRITE is the longest
    const std::size_t around = wire::kUdpHeaderBytes + wire::kIcrcBytes;
    const std::uint32_t padded = (mtu + 3) / 4 * 4;
    return sizes_over_ip(around + wire::roce_header_bytes(wire::kRoceWriteFirst) + padded,
                         around + wire::roce_header_bytes(wire::kRoceAcknowledge));
  }
  // The longest headers, which are the extension's. An ACK has an SES response.
  const std::size_t around =
      (is_native(settings) ? wire::kEntropyHeaderBytes : wire::kUdpHeaderBytes) +
      (settings.wire.crc ? wire::kCrcBytes : 0);
  return sizes_over_ip(around + wire::pds_header_bytes(wire::PdsType::kRudCcRequest) +
                           wire::ses_header_bytes(wire::kNextHdrRequest) + mtu,
                       around + wire::pds_header_bytes(wire::PdsType::kAckCcx) +
                           wire::ses_header_bytes(wire::kNextHdrResponse));
}

}  // namespace uenic::testbench
