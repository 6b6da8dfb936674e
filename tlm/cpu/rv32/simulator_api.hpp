// All that passes between the program and the shared object that holds an instruction-set
// simulator. No exception crosses it.
#pragma once

#include <cstdint>

namespace uenic::cpu {

struct SimulatorSetup {
  std::uint8_t* ram;  ///< the caller's, and all the memory there is
  std::uint32_t ram_base;
  std::uint32_t ram_bytes;
  /// Asked before each instruction, which runs only if the answer is yes. It may read registers.
  bool (*admits)(void* context, std::uint32_t pc) noexcept;
  void* context;
};

struct SimulatorStop {
  /// The instruction at `pc` has not run: it was not admitted, is outside RAM, or is illegal.
  std::uint32_t pc;
  bool is_illegal;
  const char* error;  ///< the simulator's own failure, or null
};

struct SimulatorApi {
  /// Null on failure, with the reason in `error`.
  void* (*open)(const SimulatorSetup* setup, const char** error);
  void (*close)(void* simulator);
  SimulatorStop (*run)(void* simulator, std::uint32_t pc);
  std::uint32_t (*read_register)(void* simulator, unsigned number);
  void (*write_register)(void* simulator, unsigned number, std::uint32_t value);
  /// The caller has changed these bytes, which may be code.
  void (*reload)(void* simulator, std::uint32_t address, std::uint32_t bytes);
};

/// The name of the shared object's SimulatorApi. Its number changes with this file.
inline constexpr const char* kSimulatorSymbol = "uenic_simulator_1";

}  // namespace uenic::cpu
