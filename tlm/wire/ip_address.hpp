#pragma once

#include <array>
#include <compare>
#include <cstdint>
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
  static IpAddress v4(std::span<const std::uint8_t, 4> bytes);
  static IpAddress v6(std::span<const std::uint8_t, 16> bytes);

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
  bool is_v6_ = false;
  std::array<std::uint8_t, 16> bytes_{};
};

}  // namespace uenic::wire
