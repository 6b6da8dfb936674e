#pragma once

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "firmware/platform.h"
#include "tlm/cpu/rv32/csrs.hpp"
#include "tlm/cpu/rv32/firmware_image.hpp"
#include "tlm/cpu/rv32/instruction.hpp"
#include "tlm/cpu/rv32/simulator_api.hpp"
#include "tlm/cpu/start_error.hpp"
#include "tlm/sim/time.hpp"

namespace uenic::cpu {

inline constexpr AddressRange kRam{UENIC_RAM_BASE, UENIC_RAM_BYTES};

/// A load or a store that is about to run.
struct MemoryAccess {
  AddressRange range;
  bool is_store;
  unsigned data_register;
};

/// The state of an RV32 core that firmware and debugger see, with the simulator that advances it.
class Hart {
 public:
  /// `admits` and `context` are as in SimulatorSetup. Throws StartError without a simulator.
  Hart(const std::filesystem::path& simulator, const FirmwareImage& image, sim::Picos cycle,
       decltype(SimulatorSetup::admits) admits, void* context);
  ~Hart() { api_.close(simulator_); }
  Hart(const Hart&) = delete;
  Hart& operator=(const Hart&) = delete;

  SimulatorStop simulate() { return api_.run(simulator_, pc); }

  [[nodiscard]] std::uint32_t read_register(unsigned number) const {
    return api_.read_register(simulator_, number);
  }
  void write_register(unsigned number, std::uint32_t value) {
    if (number != 0) api_.write_register(simulator_, number, value);
  }
  [[nodiscard]] std::optional<std::uint32_t> read_csr(unsigned number) const {
    return csrs.read(number, {time / cycle_ps, instructions, interrupt});
  }

  /// These four take addresses in kRam.
  [[nodiscard]] std::span<const std::uint8_t> read_ram(const AddressRange& range) const {
    return std::span(ram_).subspan(range.start - kRam.start, range.bytes);
  }
  void write_ram(std::uint32_t address, std::span<const std::uint8_t> bytes);
  /// Faster, for bytes that have never run as code.
  void write_data(const AddressRange& range, std::uint32_t value) {
    std::memcpy(&ram_[range.start - kRam.start], &value, range.bytes);
  }
  [[nodiscard]] Instruction fetch(std::uint32_t address) const {
    std::uint32_t word = 0;
    std::memcpy(&word, &ram_[address - kRam.start], sizeof word);
    return Instruction(word);
  }

  [[nodiscard]] std::optional<MemoryAccess> access_of(Instruction instruction) const {
    const auto operands = instruction.memory_operands();
    if (!operands) return std::nullopt;
    const std::uint32_t address = read_register(operands->base_register) + operands->offset;
    return MemoryAccess{{address, operands->bytes}, operands->is_store, operands->data_register};
  }

  const sim::Picos cycle_ps;
  std::uint32_t pc;
  Csrs csrs;
  sim::Picos time = 0;  ///< at which the instruction at `pc` starts
  std::uint64_t instructions = 0;
  bool interrupt = false;  ///< the level as last sampled

 private:
  const SimulatorApi& api_;
  std::vector<std::uint8_t> ram_;
  void* simulator_ = nullptr;
};

}  // namespace uenic::cpu
