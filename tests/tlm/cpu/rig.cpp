#include "tests/tlm/cpu/rig.hpp"

#include <cstdlib>
#include <cstring>
#include <iostream>
#include <stdexcept>
#include <utility>

#include "testbench/support/shell_quote.hpp"
#include "tests/support/program.hpp"

namespace uenic::test {

bool has_rv32() {
  const std::filesystem::path build = UENIC_BINARY_DIR;
  const std::filesystem::path simulator = build / "libuenic_unicorn.so";
  setenv("UENIC_RV32_CC", UENIC_RV32_CC, 1);
  if (exists(simulator) && exists(build / "firmware.elf")) return true;
  std::cout << "SKIPPED: this build has no RV32 core\n";
  return false;
}

std::string quoted_path(const std::filesystem::path& path) {
  return testbench::shell_quote(path.string());
}

std::filesystem::path cross_compile(const TempDir& folder, const std::string& name,
                                    const std::string& source, const std::string& options) {
  write_file(folder / name, source);
  const Outcome outcome =
      run_shell("cd " + quoted_path(folder.path()) + " && " + quoted_path(UENIC_RV32_CC) +
                " -misa-spec=2.2 -march=rv32imc -mabi=ilp32 -nostdlib -g -o test.elf " + name +
                ' ' + options);
  if (outcome.status != 0) throw std::logic_error(outcome.err);
  return folder / "test.elf";
}

std::string firmware_layout() {
  return "-T " + quoted_path(source_path("firmware/rv32/firmware.ld"));
}

cpu::FirmwareImage assemble(const std::string& body) {
  const TempDir folder;
  const std::string head = ".option norvc; .option norelax; .globl _start; _start:\n";
  return testbench::read_elf_file(
      cross_compile(folder, "test.s", head + body + '\n', firmware_layout()));
}

Rig::Rig(sim::Calendar& calendar, const cpu::FirmwareImage& image, cpu::Rv32Options options,
         const sc_core::sc_module_name& name)
    : sc_module(name),
      core("core", calendar, image, noting_failure(std::move(options))),
      calendar_(calendar) {
  socket_.register_b_transport(this, &Rig::b_transport);
  core.bus.bind(socket_);
}

cpu::Rv32Options Rig::noting_failure(cpu::Rv32Options options) {
  if (options.simulator.empty()) options.simulator = UENIC_BINARY_DIR "/libuenic_unicorn.so";
  options.on_failure = [this](const std::exception_ptr& thrown) {
    try {
      std::rethrow_exception(thrown);
    } catch (const std::runtime_error& error) {
      failure += error.what();
      is_firmware_fault = dynamic_cast<const cpu::FirmwareFault*>(&error) != nullptr;
    }
  };
  return options;
}

void Rig::raise_interrupt_at(std::uint64_t time_ns) {
  calendar_.at<&Rig::raise_interrupt>(time_ns * sim::kNanosecond, *this);
}

void Rig::b_transport(tlm::tlm_generic_payload& txn, sc_core::sc_time& delay) {
  if (delay != sc_core::SC_ZERO_TIME) throw std::logic_error("the core has not caught up");
  const auto address = static_cast<std::uint32_t>(txn.get_address());
  std::uint32_t data = address + 1;
  if (txn.is_write()) std::memcpy(&data, txn.get_data_ptr(), sizeof data);
  if (txn.is_read()) std::memcpy(txn.get_data_ptr(), &data, sizeof data);
  accesses.push_back({sim::kernel_time() / sim::kNanosecond, address, data});

  if (wait_ns != 0) wait(sc_core::sc_time::from_value(wait_ns * sim::kNanosecond));
  delay = sc_core::sc_time::from_value(delay_ns * sim::kNanosecond);
  if (address == kClearsInterrupt) core.set_interrupt(false, sim::kernel_time());
  if (address == kThrows) throw std::runtime_error("the target threw " + core.place());
  txn.set_response_status(address == kUnmapped  ? tlm::TLM_ADDRESS_ERROR_RESPONSE
                          : address == kRefuses ? tlm::TLM_COMMAND_ERROR_RESPONSE
                                                : tlm::TLM_OK_RESPONSE);
}

}  // namespace uenic::test
