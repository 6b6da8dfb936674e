#pragma once

#include <cstdint>
#include <optional>

namespace uenic::cpu {

/// The operands of a load or a store.
struct MemoryOperands {
  bool is_store;
  unsigned bytes;
  unsigned data_register;
  unsigned base_register;
  std::uint32_t offset;
};

/// As much of RV32IMC's encoding as tells what an instruction does beyond its registers.
class Instruction {
 public:
  static constexpr std::uint32_t kEcall = 0x00000073;
  static constexpr std::uint32_t kEbreak = 0x00100073;
  static constexpr std::uint32_t kShortEbreak = 0x9002;
  static constexpr std::uint32_t kMret = 0x30200073;
  static constexpr std::uint32_t kWfi = 0x10500073;

  /// From the four bytes at its address.
  explicit constexpr Instruction(std::uint32_t word)
      : word_(word % 4 == 3 ? word : word & 0xffff) {}

  [[nodiscard]] constexpr std::uint32_t word() const { return word_; }
  [[nodiscard]] constexpr unsigned bytes() const { return word_ % 4 == 3 ? 4 : 2; }
  [[nodiscard]] constexpr unsigned rd() const { return bits(7, 5); }
  [[nodiscard]] constexpr unsigned funct3() const { return bits(12, 3); }
  [[nodiscard]] constexpr unsigned rs1() const { return bits(15, 5); }
  [[nodiscard]] constexpr unsigned csr() const { return bits(20, 12); }

  [[nodiscard]] constexpr bool is_system() const {
    return opcode() == kSystem || word_ == kShortEbreak;
  }
  /// Illegal in RV32IMC, though the simulator may run it: atomic, floating-point or reserved.
  [[nodiscard]] constexpr bool is_foreign() const {
    if (bytes() == 2) return is_short_foreign();
    return (kForeignOpcodes >> bits(2, 5) & 1) != 0;
  }

  [[nodiscard]] constexpr std::optional<MemoryOperands> memory_operands() const {
    if (bytes() == 2) return short_memory_operands();
    const unsigned width = 1U << funct3() % 4;
    const auto upper = static_cast<std::uint32_t>(static_cast<std::int32_t>(word_) >> 20);
    if (opcode() == kLoad && funct3() != 3 && funct3() < 6) {
      return MemoryOperands{false, width, rd(), rs1(), upper};
    }
    if (opcode() == kStore && funct3() < 3) {
      return MemoryOperands{true, width, bits(20, 5), rs1(), (upper & ~31U) | bits(7, 5)};
    }
    return std::nullopt;
  }

 private:
  static constexpr unsigned kLoad = 0x03;
  static constexpr unsigned kStore = 0x23;
  static constexpr unsigned kSystem = 0x73;
  // By bits 6 to 2: LOAD-FP, STORE-FP, AMO, the four fused operations, and OP-FP.
  static constexpr std::uint32_t kForeignOpcodes = 1 << 1 | 1 << 9 | 1 << 11 | 0x1f << 16;

  [[nodiscard]] constexpr unsigned bits(unsigned lsb, unsigned count) const {
    return word_ >> lsb & ((1U << count) - 1);
  }
  [[nodiscard]] constexpr unsigned opcode() const { return bits(0, 7); }

  [[nodiscard]] constexpr bool is_short_foreign() const {
    const unsigned function = bits(13, 3);
    const bool bit_12 = bits(12, 1) == 1;
    if (word_ % 4 == 1) {
      if (function == 3) return !bit_12 && bits(2, 5) == 0;  // c.lui or c.addi16sp of zero
      return function == 4 && bit_12 && bits(10, 2) != 2;    // RV64's shifts and sums
    }
    if (function % 2 == 1) return true;  // floating-point
    if (word_ % 4 == 0) return function == 4 || (function == 0 && bits(5, 8) == 0);
    // A shift by 32 or more, c.lwsp into x0, or c.jr x0.
    return (function == 0 && bit_12) || (function == 2 && rd() == 0) || word_ == 0x8002;
  }

  [[nodiscard]] constexpr std::optional<MemoryOperands> short_memory_operands() const {
    constexpr unsigned kSp = 2;
    if (word_ % 2 != 0 || bits(13, 2) != 2 || is_short_foreign()) return std::nullopt;
    const bool is_store = bits(15, 1) == 1;
    if (word_ % 4 == 0) {  // c.lw, c.sw
      return MemoryOperands{is_store, 4, 8 + bits(2, 3), 8 + bits(7, 3),
                            bits(6, 1) << 2 | bits(10, 3) << 3 | bits(5, 1) << 6};
    }
    if (is_store)
      return MemoryOperands{true, 4, bits(2, 5), kSp, bits(9, 4) << 2 | bits(7, 2) << 6};
    return MemoryOperands{false, 4, rd(), kSp,
                          bits(4, 3) << 2 | bits(12, 1) << 5 | bits(2, 2) << 6};
  }

  std::uint32_t word_;
};

}  // namespace uenic::cpu
