#pragma once

#include <cstdint>

namespace uenic::model {

/// Two steps of a xorshift generator: in hardware, a few XORs for each bit.
constexpr std::uint32_t stir(std::uint32_t hash) {
  for (int step = 0; step < 2; ++step) {
    hash ^= hash << 13;
    hash ^= hash >> 17;
    hash ^= hash << 5;
  }
  return hash;
}

}  // namespace uenic::model
