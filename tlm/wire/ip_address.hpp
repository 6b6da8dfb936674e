#pragma once

#include <array>
#include <boost/endian/conversion.hpp>
#include <compare>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace uenic::wire {

/// An IPv4 or IPv6 address; 0.0.0.0 by default. Addresses of different versions are never equal.
class IpAddress {
 public:
  IpAddress() = default;

  /// From bytes in network order.
  static IpAddress v4(std::span<const std::uint8_t, 4> bytes) { return IpAddress(bytes); }
  static IpAddress v6(std::span<const std::uint8_t, 16> bytes) { return IpAddress(bytes); }

  /// From numbers, of which IPv4 takes the lowest 32 bits. It is faster than to assign an address.
  void assign(bool is_v6, std::uint64_t high, std::uint64_t low) {
    is_v6_ = is_v6;
    boost::endian::store_big_u64(&bytes_[0], is_v6 ? high : low << 32);
    boost::endian::store_big_u64(&bytes_[8], is_v6 ? low : 0);
  }

  /// Reads "10.0.0.1" or "fd00::1"; nothing if the text is neither kind.
  static std::optional<IpAddress> parse(std::string_view text);

  [[nodiscard]] bool is_v6() const { return is_v6_; }
  /// 4 or 16 bytes in network order.
  [[nodiscard]] std::span<const std::uint8_t> bytes() const {
    return {bytes_.data(), is_v6_ ? 16U : 4U};
  }
  [[nodiscard]] std::string to_string() const;
  // NOLINTNEXTLINE(modernize-use-nullptr): it objects to the 0 that the compiler compares with
  friend std::strong_ordering operator<=>(const IpAddress&, const IpAddress&) = default;

 private:
  template <std::size_t Size>
  explicit IpAddress(std::span<const std::uint8_t, Size> bytes) : is_v6_(Size == 16) {
    std::memcpy(bytes_.data(), bytes.data(), Size);
  }

  std::array<std::uint8_t, 16> bytes_{};
  bool is_v6_ = false;
};

}  // namespace uenic::wire
