#pragma once

#include <cstdint>
#include <optional>

namespace uenic::cpu {

enum Csr : unsigned {
  kMstatus = 0x300,
  kMisa = 0x301,
  kMie = 0x304,
  kMtvec = 0x305,
  kMscratch = 0x340,
  kMepc = 0x341,
  kMcause = 0x342,
  kMtval = 0x343,
  kMip = 0x344,
  kMcycle = 0xb00,
  kMinstret = 0xb02,
  kMcycleHigh = 0xb80,
  kMinstretHigh = 0xb82,
  kCycle = 0xc00,
  kInstret = 0xc02,
  kCycleHigh = 0xc80,
  kInstretHigh = 0xc82,
  kMvendorid = 0xf11,
  kMarchid = 0xf12,
  kMimpid = 0xf13,
  kMhartid = 0xf14,
};

/// The control and status registers of a core with machine mode only and one interrupt. They are
/// kept here because the simulator has no interrupt input, and its counters follow the host's
/// clock.
class Csrs {
 public:
  /// What the read-only registers show.
  struct Inputs {
    std::uint64_t cycles;
    std::uint64_t instructions;
    bool interrupt;
  };

  /// Nothing for a register that the core lacks.
  [[nodiscard]] std::optional<std::uint32_t> read(unsigned number, const Inputs& inputs) const;
  /// False for one that cannot be written.
  bool write(unsigned number, std::uint32_t value);

  [[nodiscard]] bool wakes_on_interrupt() const { return mie_ != 0; }
  [[nodiscard]] bool takes_interrupt() const { return is_enabled_ && mie_ != 0; }
  /// Both return the next program counter.
  std::uint32_t enter_interrupt(std::uint32_t pc);
  std::uint32_t leave_interrupt();

 private:
  bool is_enabled_ = false;
  bool was_enabled_ = false;
  std::uint32_t mie_ = 0;
  std::uint32_t mtvec_ = 0;
  std::uint32_t mscratch_ = 0;
  std::uint32_t mepc_ = 0;
  std::uint32_t mcause_ = 0;
  std::uint32_t mtval_ = 0;
};

}  // namespace uenic::cpu
