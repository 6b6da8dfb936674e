// Unicorn behind SimulatorApi.
#include <sys/mman.h>
#include <unicorn/unicorn.h>

#include <cstddef>
#include <memory>
#include <optional>

#include "tlm/cpu/rv32/simulator_api.hpp"

namespace uenic::cpu {
namespace {

constexpr std::size_t kTranslationBytes = std::size_t{1} << 30;

struct Unicorn {
  SimulatorSetup setup;
  std::unique_ptr<uc_engine, decltype(&uc_close)> engine{nullptr, uc_close};
  std::optional<SimulatorStop> stop;
};

uc_engine* engine_of(void* self) { return static_cast<Unicorn*>(self)->engine.get(); }

void stop_at(void* self, std::uint64_t pc, bool is_illegal) {
  auto& stop = static_cast<Unicorn*>(self)->stop;
  if (!stop) stop = {static_cast<std::uint32_t>(pc), is_illegal, nullptr};
  uc_emu_stop(engine_of(self));
}

void on_instruction(uc_engine*, std::uint64_t pc, std::uint32_t, void* self) {
  const SimulatorSetup& setup = static_cast<Unicorn*>(self)->setup;
  if (!setup.admits(setup.context, static_cast<std::uint32_t>(pc))) stop_at(self, pc, false);
}

void on_exception(uc_engine* engine, std::uint32_t, void* self) {
  std::uint32_t pc = 0;
  uc_reg_read(engine, UC_RISCV_REG_PC, &pc);
  stop_at(self, pc - 4, true);  // Unicorn has added 4, whatever the instruction's length
}

bool on_bad_fetch(uc_engine*, uc_mem_type, std::uint64_t address, int, std::int64_t, void* self) {
  stop_at(self, address, false);
  return false;
}

// Unicorn ends the process if it cannot have its translation buffer.
bool has_room() {
  void* trial = mmap(nullptr, kTranslationBytes, PROT_READ | PROT_WRITE | PROT_EXEC,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return trial != MAP_FAILED && munmap(trial, kTranslationBytes) == 0;
}

uc_err start(Unicorn& unicorn) {
  uc_engine* engine = nullptr;
  uc_err status = uc_open(UC_ARCH_RISCV, UC_MODE_RISCV32, &engine);
  if (status != UC_ERR_OK) return status;
  unicorn.engine.reset(engine);

  const SimulatorSetup& setup = unicorn.setup;
  status = uc_mem_map_ptr(engine, setup.ram_base, setup.ram_bytes, UC_PROT_ALL, setup.ram);
  const auto hook = [&](int type, auto* callback) {
    uc_hook handle = 0;
    if (status != UC_ERR_OK) return;
    status = uc_hook_add(engine, &handle, type, reinterpret_cast<void*>(callback), &unicorn, 1, 0);
  };
  hook(UC_HOOK_CODE, on_instruction);
  hook(UC_HOOK_INTR, on_exception);
  hook(UC_HOOK_MEM_FETCH_UNMAPPED, on_bad_fetch);
  return status;
}

void* open_unicorn(const SimulatorSetup* setup, const char** error) {
  if (!has_room()) {
    *error = "each core needs 1 GiB of address space; raise `ulimit -v`";
    return nullptr;
  }
  auto unicorn = std::make_unique<Unicorn>();
  unicorn->setup = *setup;
  const uc_err status = start(*unicorn);
  if (status == UC_ERR_OK) return unicorn.release();
  *error = uc_strerror(status);
  return nullptr;
}

void close_unicorn(void* self) { delete static_cast<Unicorn*>(self); }

SimulatorStop run(void* self, std::uint32_t pc) {
  auto& stop = static_cast<Unicorn*>(self)->stop;
  stop.reset();
  const uc_err status = uc_emu_start(engine_of(self), pc, 0, 0, 0);
  return stop ? *stop : SimulatorStop{pc, false, uc_strerror(status)};
}

std::uint32_t read_register(void* self, unsigned number) {
  std::uint32_t value = 0;
  uc_reg_read(engine_of(self), UC_RISCV_REG_X0 + static_cast<int>(number), &value);
  return value;
}

void write_register(void* self, unsigned number, std::uint32_t value) {
  uc_reg_write(engine_of(self), UC_RISCV_REG_X0 + static_cast<int>(number), &value);
}

void reload(void* self, std::uint32_t address, std::uint32_t bytes) {
  uc_ctl(engine_of(self), static_cast<uc_control_type>(UC_CTL_WRITE(UC_CTL_TB_REMOVE_CACHE, 2)),
         std::uint64_t{address}, std::uint64_t{address} + bytes);
}

}  // namespace

extern "C" const SimulatorApi uenic_simulator_1{open_unicorn,  close_unicorn,  run,
                                                read_register, write_register, reload};

}  // namespace uenic::cpu
