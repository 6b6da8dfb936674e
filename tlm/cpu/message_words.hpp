#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace uenic::cpu {

/// A struct of firmware/mailbox.h as the body of a message.
template <typename Body>
auto message_words(const Body& body) {
  return std::bit_cast<std::array<std::uint32_t, sizeof(Body) / sizeof(std::uint32_t)>>(body);
}

}  // namespace uenic::cpu
