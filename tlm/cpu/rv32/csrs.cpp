#include "tlm/cpu/rv32/csrs.hpp"

#include <utility>

namespace uenic::cpu {
namespace {

constexpr std::uint32_t kStatusMie = 1 << 3;
constexpr std::uint32_t kStatusMpie = 1 << 7;
constexpr std::uint32_t kStatusMachineMode = 3 << 11;
constexpr std::uint32_t kExternalCause = 11;
constexpr std::uint32_t kExternalBit = 1 << kExternalCause;
constexpr std::uint32_t kRv32imc = 1 << 30 | 1 << ('I' - 'A') | 1 << ('M' - 'A') | 1 << ('C' - 'A');

}  // namespace

std::optional<std::uint32_t> Csrs::read(unsigned number, const Inputs& inputs) const {
  switch (number) {
    case kMstatus:
      return kStatusMachineMode | (is_enabled_ ? kStatusMie : 0) | (was_enabled_ ? kStatusMpie : 0);
    case kMisa:
      return kRv32imc;
    case kMie:
      return mie_;
    case kMtvec:
      return mtvec_;
    case kMscratch:
      return mscratch_;
    case kMepc:
      return mepc_;
    case kMcause:
      return mcause_;
    case kMtval:
      return mtval_;
    case kMip:
      return inputs.interrupt ? kExternalBit : 0;
    case kMcycle:
    case kCycle:
      return static_cast<std::uint32_t>(inputs.cycles);
    case kMcycleHigh:
    case kCycleHigh:
      return static_cast<std::uint32_t>(inputs.cycles >> 32);
    case kMinstret:
    case kInstret:
      return static_cast<std::uint32_t>(inputs.instructions);
    case kMinstretHigh:
    case kInstretHigh:
      return static_cast<std::uint32_t>(inputs.instructions >> 32);
    case kMvendorid:
    case kMarchid:
    case kMimpid:
    case kMhartid:
      return 0;
    default:
      return std::nullopt;
  }
}

bool Csrs::write(unsigned number, std::uint32_t value) {
  switch (number) {
    case kMstatus:
      is_enabled_ = (value & kStatusMie) != 0;
      was_enabled_ = (value & kStatusMpie) != 0;
      return true;
    case kMie:
      mie_ = value & kExternalBit;
      return true;
    case kMtvec:
      mtvec_ = value & ~2U;  // direct or vectored
      return true;
    case kMscratch:
      mscratch_ = value;
      return true;
    case kMepc:
      mepc_ = value & ~1U;
      return true;
    case kMcause:
      mcause_ = value;
      return true;
    case kMtval:
      mtval_ = value;
      return true;
    default:
      return number == kMisa || number == kMip;  // legal, though no bit changes
  }
}

std::uint32_t Csrs::enter_interrupt(std::uint32_t pc) {
  mepc_ = pc;
  mcause_ = 1U << 31 | kExternalCause;
  mtval_ = 0;
  was_enabled_ = std::exchange(is_enabled_, false);
  return (mtvec_ & ~3U) + (mtvec_ % 2 == 1 ? 4 * kExternalCause : 0);
}

std::uint32_t Csrs::leave_interrupt() {
  is_enabled_ = std::exchange(was_enabled_, true);
  return mepc_;
}

}  // namespace uenic::cpu
