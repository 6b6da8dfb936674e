#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace uenic::cpu {

/// A struct of firmware/mailbox.h as the body of a message.
template <typename Body>
auto message_words(const Body& body) {
  constexpr std::size_t kWordBytes = 4;
  return std::bit_cast<std::array<std::uint32_t, sizeof(Body) / kWordBytes>>(body);
}

}  // namespace uenic::cpu
