#include "testbench/capture/pcapng_writer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "testbench/capture/pcapng_layout.hpp"
#include "tlm/config/input_error.hpp"

// The layout is that of draft-ietf-opsawg-pcapng.
namespace uenic::testbench {
namespace {

constexpr std::uint64_t kUnknownSectionLength = ~std::uint64_t{0};
constexpr std::size_t kMaxCapturedBytes = 262144;  // the most that libpcap reads back

constexpr std::uint16_t kOptEndOfOptions = 0;
constexpr std::uint16_t kOptEpbFlags = 2;
constexpr std::uint16_t kOptIfTsresol = 9;

constexpr std::uint32_t kNanosecondDigits = 9;
constexpr std::uint32_t kFlagInbound = 1;
constexpr std::uint32_t kFlagOutbound = 2;
constexpr std::uint32_t kFlagCrcError = 1U << 24;

}  // namespace

PcapngWriter::PcapngWriter(const std::filesystem::path& path) : name_(path.string()), file_(path) {
  begin_block(pcapng::kSectionHeaderBlock);
  append(pcapng::kByteOrderMagic, 4);
  append(1, 2);  // version 1.0
  append(0, 2);
  append(kUnknownSectionLength, 8);
  end_block();

  begin_block(pcapng::kInterfaceBlock);
  append(pcapng::kLinkTypeEthernet, 2);
  append(0, 2);  // reserved
  append(kMaxCapturedBytes, 4);
  append_option(kOptIfTsresol, kNanosecondDigits, 1);
  append_option(kOptEndOfOptions, 0, 0);
  end_block();
}

void PcapngWriter::write(std::int64_t time_ns, std::span<const std::uint8_t> frame,
                         Direction direction, bool bad_fcs) {
  if (time_ns < 0) {
    throw InputError(
        fmt::format("{} cannot hold the time {} ns; use one from 1970 on", name_, time_ns));
  }
  const auto stamp = static_cast<std::uint64_t>(time_ns);
  const std::size_t captured = std::min(frame.size(), kMaxCapturedBytes);
  const std::uint32_t flags =
      (direction == Direction::kIn ? kFlagInbound : kFlagOutbound) | (bad_fcs ? kFlagCrcError : 0);

  begin_block(pcapng::kEnhancedPacketBlock);
  append(0, 4);  // the interface
  append(stamp >> 32, 4);
  append(stamp, 4);
  append(captured, 4);
  append(frame.size(), 4);
  block_.append(reinterpret_cast<const char*>(frame.data()), captured);
  pad_to_word();
  append_option(kOptEpbFlags, flags, 4);
  append_option(kOptEndOfOptions, 0, 0);
  end_block();
}

void PcapngWriter::begin_block(std::uint32_t type) {
  block_.clear();
  append(type, 4);
  append(0, 4);  // the length, which end_block() fills in
}

void PcapngWriter::append(std::uint64_t value, std::size_t bytes) {
  for (std::size_t i = 0; i < bytes; ++i) block_ += static_cast<char>(value >> 8 * i);
}

void PcapngWriter::append_option(std::uint16_t code, std::uint32_t value, std::size_t bytes) {
  append(code, 2);
  append(bytes, 2);
  append(value, bytes);
  pad_to_word();
}

void PcapngWriter::pad_to_word() { block_.resize((block_.size() + 3) / 4 * 4); }

void PcapngWriter::end_block() {
  append(block_.size() + 4, 4);
  std::copy(block_.end() - 4, block_.end(), block_.begin() + 4);
  file_.write(block_);
}

}  // namespace uenic::testbench
