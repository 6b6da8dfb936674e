#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

namespace uenic::testbench {

/// libpcap refuses a pcapng file whose interfaces differ in link type or snap length, and does not
/// say which one a frame is from. So the bytes pass here on their way to it, and every interface
/// becomes Ethernet with no snap length. Other files pass unchanged.
class PcapngInterfaces {
 public:
  /// The file's next bytes, in pieces of any size.
  void disguise(std::span<char> bytes);

  /// The true link type of the frame that libpcap has just given; none unless the file is pcapng.
  std::optional<int> take_link_type();

  /// Whether the bytes so far are whole blocks of pcapng, and describe no interface.
  [[nodiscard]] bool ends_without_any() const {
    return is_following_ && is_big_endian_.has_value() && offset_ == 0 && of_interface_.empty();
  }

 private:
  void read_head_byte(char& byte);
  void on_block_head();
  [[nodiscard]] std::uint32_t number_at(std::size_t offset, std::size_t bytes) const;

  std::array<std::uint8_t, 12> head_{};  // of the block: type, length, and the next word
  std::size_t offset_ = 0;               // in the block
  std::size_t length_ = 0;
  std::optional<bool> is_big_endian_;
  bool is_following_ = true;
  std::vector<int> of_interface_;
  std::deque<int> of_frame_;  // those that libpcap has buffered
};

}  // namespace uenic::testbench
