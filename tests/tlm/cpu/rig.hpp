// Small RV32 programs, and a core with a fake bus to run them on.
#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <cstdint>
#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

#include "testbench/firmware/elf_file.hpp"
#include "tests/support/files.hpp"
#include "tlm/cpu/rv32/rv32_core.hpp"

namespace uenic::test {

/// Whether the build has the simulator and the cross compiler. If not, CTest is told to skip.
bool has_rv32();

std::string quoted_path(const std::filesystem::path& path);

/// Builds `source` into `folder`. The ending of `name` tells its language.
std::filesystem::path cross_compile(const TempDir& folder, const std::string& name,
                                    const std::string& source, const std::string& options);

/// The options that give a program the firmware's layout.
std::string firmware_layout();

/// `body` follows _start at 0x80000000, and is not compressed unless it asks to be.
cpu::FirmwareImage assemble(const std::string& body);

struct BusAccess {
  std::uint64_t time_ns;
  std::uint32_t address;
  std::uint32_t data;

  bool operator==(const BusAccess&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const BusAccess& access) {
    return out << access.data << " at " << access.address << " at " << access.time_ns << " ns";
  }
};

/// A core with a cycle of 1 ns. A read of its bus gives the address plus one.
class Rig : public sc_core::sc_module {
 public:
  static constexpr std::uint32_t kClearsInterrupt = 0x10;
  static constexpr std::uint32_t kUnmapped = 0x100;
  static constexpr std::uint32_t kRefuses = 0x104;
  static constexpr std::uint32_t kThrows = 0x108;

  Rig(sim::Calendar& calendar, const cpu::FirmwareImage& image, cpu::Rv32Options options = {},
      const sc_core::sc_module_name& name = sc_core::sc_gen_unique_name("rig"));

  /// From a call of the calendar.
  void raise_interrupt_at(std::uint64_t time_ns);

  cpu::Rv32Core core;
  std::uint64_t wait_ns = 0;   ///< spent inside each access
  std::uint64_t delay_ns = 0;  ///< annotated on its return
  std::vector<BusAccess> accesses;
  std::string failure;
  bool is_firmware_fault = false;

 private:
  cpu::Rv32Options noting_failure(cpu::Rv32Options options);
  void raise_interrupt() { core.set_interrupt(true, calendar_.now()); }
  void b_transport(tlm::tlm_generic_payload& txn, sc_core::sc_time& delay);

  sim::Calendar& calendar_;
  tlm_utils::simple_target_socket<Rig> socket_{"socket"};
};

}  // namespace uenic::test
