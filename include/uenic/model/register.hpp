#pragma once

#include <cstdint>
#include <string_view>

namespace uenic::model {

enum class Access : std::uint8_t { kRw, kRo, kCounter, kCommand };

/// A register, or an array of `count` of them.
struct Register {
  std::string_view name;
  std::uint32_t offset;
  std::uint32_t count;
  Access access;
  std::uint32_t reset;  ///< but for the read-only fields that show a parameter
  std::uint32_t mask;   ///< the bits that its fields have

  [[nodiscard]] constexpr bool holds(std::uint32_t address) const {
    return address >= offset && address % 4 == 0 && index(address) < count;
  }
  [[nodiscard]] constexpr std::uint32_t index(std::uint32_t address) const {
    return (address - offset) / 4;
  }
  [[nodiscard]] constexpr std::uint32_t at(std::uint32_t element) const {
    return offset + 4 * element;
  }
};

struct RegisterField {
  unsigned lsb;
  unsigned width;

  [[nodiscard]] constexpr std::uint32_t of(std::uint32_t word) const {
    return word >> lsb & (0xFFFFFFFFU >> (32 - width));
  }
};

}  // namespace uenic::model
