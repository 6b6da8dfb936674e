#pragma once

#include <boost/endian/conversion.hpp>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>

// Big-endian access to header fields.
namespace uenic::wire {

using Bytes = std::span<std::uint8_t>;
using ConstBytes = std::span<const std::uint8_t>;

template <std::size_t Size>
std::uint64_t load(ConstBytes bytes, std::size_t at) {
  assert(at + Size <= bytes.size());
  return boost::endian::endian_load<std::uint64_t, Size, boost::endian::order::big>(&bytes[at]);
}

template <std::size_t Size>
void store(Bytes bytes, std::size_t at, std::uint64_t value) {
  assert(at + Size <= bytes.size());
  boost::endian::endian_store<std::uint64_t, Size, boost::endian::order::big>(&bytes[at], value);
}

inline std::uint16_t load16(ConstBytes bytes, std::size_t at) {
  return static_cast<std::uint16_t>(load<2>(bytes, at));
}

/// `Width` bits, the lowest of them bit `Low`, of the shortest word at `Byte` that holds them.
/// map() reads the field from constant bytes and writes it into zeroed mutable ones, so that one
/// function can state a header's layout for both directions.
template <std::size_t Byte, unsigned Width, unsigned Low = 0>
struct Field {
  static constexpr std::size_t kSize = (Width + Low + 7) / 8;
  static constexpr std::uint64_t kMask = ~std::uint64_t{0} >> (64 - Width);

  template <typename Value>
  static void map(ConstBytes header, Value& value) {
    value = static_cast<Value>(load<kSize>(header, Byte) >> Low & kMask);
  }

  template <typename Value>
  static void map(Bytes header, const Value& value) {
    const std::uint64_t bits = (static_cast<std::uint64_t>(value) & kMask) << Low;
    store<kSize>(header, Byte, load<kSize>(header, Byte) | bits);
  }
};

}  // namespace uenic::wire
