#include "testbench/capture/pcapng_interfaces.hpp"

#include <algorithm>

#include "testbench/capture/pcapng_layout.hpp"

namespace uenic::testbench {
namespace {

constexpr std::size_t kLinkTypeOffset = 8;
constexpr std::size_t kSnapLengthEnd = 16;

}  // namespace

void PcapngInterfaces::disguise(std::span<char> bytes) {
  while (is_following_ && !bytes.empty()) {
    const bool is_in_head = offset_ < kSnapLengthEnd;
    if (is_in_head) read_head_byte(bytes.front());
    const std::size_t step = is_in_head ? 1 : std::min(bytes.size(), length_ - offset_);
    bytes = bytes.subspan(step);
    offset_ += step;
    if (offset_ == head_.size()) on_block_head();
    if (offset_ >= head_.size() && offset_ == length_) offset_ = 0;
  }
}

void PcapngInterfaces::read_head_byte(char& byte) {
  if (offset_ < head_.size()) head_[offset_] = static_cast<std::uint8_t>(byte);
  if (!is_big_endian_ || offset_ < kLinkTypeOffset || number_at(0, 4) != pcapng::kInterfaceBlock) {
    return;
  }
  const bool is_low_byte = offset_ == kLinkTypeOffset + (*is_big_endian_ ? 1 : 0);
  byte = static_cast<char>(is_low_byte ? pcapng::kLinkTypeEthernet : 0);
}

void PcapngInterfaces::on_block_head() {
  const std::uint32_t type = number_at(0, 4);
  if (type == pcapng::kSectionHeaderBlock) {
    is_big_endian_ = head_[8] == pcapng::kByteOrderMagic >> 24;
    of_interface_.clear();
  }
  length_ = number_at(4, 4);
  is_following_ = is_big_endian_.has_value() && length_ >= head_.size();
  if (!is_following_) return;

  if (type == pcapng::kInterfaceBlock) of_interface_.push_back(static_cast<int>(number_at(8, 2)));
  std::size_t id = of_interface_.size();
  if (type == pcapng::kEnhancedPacketBlock) id = number_at(8, 4);
  if (type == pcapng::kObsoletePacketBlock) id = number_at(8, 2);
  if (type == pcapng::kSimplePacketBlock) id = 0;
  // libpcap stops at the frame of an unknown interface.
  if (id < of_interface_.size()) of_frame_.push_back(of_interface_[id]);
}

std::uint32_t PcapngInterfaces::number_at(std::size_t offset, std::size_t bytes) const {
  std::uint32_t value = 0;
  for (std::size_t i = 0; i < bytes; ++i) {
    value = value << 8 | head_[offset + (is_big_endian_.value_or(false) ? i : bytes - 1 - i)];
  }
  return value;
}

std::optional<int> PcapngInterfaces::take_link_type() {
  if (of_frame_.empty()) return std::nullopt;
  const int link_type = of_frame_.front();
  of_frame_.pop_front();
  return link_type;
}

}  // namespace uenic::testbench
