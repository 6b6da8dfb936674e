#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>

namespace uenic::testbench {

/// Draws that are the same with every standard library, which its distributions are not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  template <typename Value = std::uint64_t>
  Value any() {
    return static_cast<Value>(engine_());
  }
  std::uint32_t below(std::uint64_t limit) { return static_cast<std::uint32_t>(engine_() % limit); }
  /// Each number of significant bits is as likely as any other.
  std::uint32_t any_size() {
    const std::uint32_t bits = any<std::uint32_t>() | 0x8000'0000;
    return bits >> below(32);
  }
  bool chance(double probability) { return below(1U << 30) < probability * (1U << 30); }
  template <typename Value>
  Value one_of(std::initializer_list<Value> values) {
    return values.begin()[below(values.size())];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace uenic::testbench
