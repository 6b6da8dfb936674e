#include <catch2/catch.hpp>
#include <cstdlib>
#include <deque>
#include <utility>

#include "tests/tlm/cpu/rig.hpp"

namespace uenic::test {
namespace {

using Accesses = std::vector<BusAccess>;
using Catch::Contains;

// Seven instructions, after which s0 is the bus and the interrupt is enabled in mie only.
const std::string kPrepare =
    "lui s0, 0x40000; la t0, handler; csrw mtvec, t0; li t0, 0x800; csrw mie, t0\n";
// Three instructions, and a wfi that never ends.
const std::string kRest = "li t0, 0x800; csrw mie, t0; wfi\n";
const std::string kHandler = "handler: csrr t1, mepc; sw t1, 0x10(s0); mret\n";

TEST_CASE("An instruction takes one cycle, and an access happens at its time", "[rv32]") {
  if (!has_rv32()) return;
  sim::Calendar calendar("calendar");
  Rig rig(calendar, assemble(R"(
    lui s0, 0x40000
    li t0, 10000
    1: addi t0, t0, -1
    bnez t0, 1b
    lw a0, 4(s0)
    .option rvc
    c.sw a0, 8(s0)
    csrr a0, minstret
    csrr a1, mcycle
    sw a0, 0(s0)
    sw a1, 0(s0)
  )" + kRest),
          {.cycle_ps = 2000});
  rig.delay_ns = 6;
  sc_core::sc_start();

  // Loading 10000 takes two instructions. Each access adds three cycles.
  CHECK(rig.accesses ==
        Accesses{{40006, 4, 5}, {40014, 8, 5}, {40026, 0, 20005}, {40034, 0, 20012}});
  CHECK(rig.core.instructions() == 20013);
  CHECK(rig.failure.empty());
}

TEST_CASE("Each form of load and store finds its address", "[rv32]") {
  if (!has_rv32()) return;
  sim::Calendar calendar("calendar");
  std::string body = "lui s0, 0x40001; lui sp, 0x40002; .option rvc\n";
  std::vector<std::uint32_t> expected;
  const auto add = [&](const std::string& form, const std::string& base, int offset) {
    body += form + " a5, " + std::to_string(offset) + '(' + base + ")\n";
    expected.push_back(static_cast<std::uint32_t>((base == "sp" ? 0x2000 : 0x1000) + offset));
  };
  for (const std::string form : {"lw", "sw"}) {
    for (int offset = 4; offset <= 64; offset *= 2) add("c." + form, "s0", offset);
    for (int offset = 4; offset <= 128; offset *= 2) add("c." + form + "sp", "sp", offset);
    for (const int offset : {-2048, -4, 132, 2044}) add(form, "s0", offset);
  }
  Rig rig(calendar, assemble(body + kRest));
  sc_core::sc_start();

  std::vector<std::uint32_t> addresses;
  addresses.reserve(rig.accesses.size());
  for (const BusAccess& access : rig.accesses) addresses.push_back(access.address);
  CHECK(addresses == expected);
  CHECK(rig.accesses.back().data == 0x1000 + 2044 + 1);
}

TEST_CASE("The core sleeps until the interrupt, and enters its handler", "[rv32]") {
  if (!has_rv32()) return;
  sim::Calendar calendar("calendar");
  calendar.set_quantum(100 * sim::kMicrosecond);
  const auto image = assemble(kPrepare + "csrsi mstatus, 8; 1: wfi; j 1b\n" + kHandler);
  Rig called(calendar, image);
  called.raise_interrupt_at(1000);
  called.raise_interrupt_at(5'000'000);
  Rig announced(calendar, image);
  announced.core.set_interrupt(true, 700 * sim::kNanosecond);
  Rig withdrawn(calendar, image);
  withdrawn.core.set_interrupt(true, 700 * sim::kNanosecond);
  withdrawn.core.set_interrupt(false, 600 * sim::kNanosecond);
  sc_core::sc_start();

  CHECK(called.accesses == Accesses{{1001, 0x10, 0x80000024}, {5'000'001, 0x10, 0x80000024}});
  CHECK(called.core.instructions() == 9 + 2 * 5);
  CHECK(called.core.is_asleep());
  CHECK(announced.accesses == Accesses{{701, 0x10, 0x80000024}});
  CHECK(withdrawn.accesses.empty());
}

TEST_CASE("The interrupt is a level, taken soon and only when enabled", "[rv32]") {
  if (!has_rv32()) return;
  sim::Calendar calendar("calendar");
  Rig busy(calendar, assemble(kPrepare + "csrsi mstatus, 8; 1: j 1b\n" + kHandler));
  Rig masked(calendar, assemble(kPrepare + "wfi; csrr a0, mip; sw a0, 0(s0); csrsi mstatus, 8\n" +
                                "1: wfi; j 1b\n" + kHandler));
  Rig uncleared(calendar, assemble(kPrepare + "csrsi mstatus, 8; wfi\n" +
                                   "handler: csrr a0, mcause; sw a0, 0(s0); mret"));
  for (Rig* rig : {&busy, &masked, &uncleared}) rig->raise_interrupt_at(1000);
  sc_core::sc_start(2, sc_core::SC_US);

  REQUIRE(busy.accesses.size() == 1);
  CHECK(busy.accesses[0].time_ns > 1000);
  CHECK(busy.accesses[0].time_ns <= 1001 + cpu::Rv32Core::kInterruptLatencyInstructions);
  CHECK(masked.accesses == Accesses{{1001, 0, 0x800}, {1004, 0x10, 0x8000002c}});
  CHECK(uncleared.accesses.size() == 333);
  CHECK(uncleared.accesses.back() == BusAccess{1997, 0, 0x8000000b});
}

TEST_CASE("Cores take turns while their targets wait", "[rv32]") {
  if (!has_rv32()) return;
  sim::Calendar calendar("calendar");
  const auto image = assemble(
      "lui s0, 0x40000; li a0, 3; 1: sw a0, 0(s0); addi a0, a0, -1; bnez a0, 1b\n" + kRest);
  Rig quick(calendar, image);
  Rig slow(calendar, image);
  quick.wait_ns = 5;
  slow.wait_ns = 7;
  slow.delay_ns = 2;
  sc_core::sc_start();

  CHECK(quick.accesses == Accesses{{2, 0, 3}, {10, 0, 2}, {18, 0, 1}});
  CHECK(slow.accesses == Accesses{{2, 0, 3}, {14, 0, 2}, {26, 0, 1}});
}

TEST_CASE("A fault names its cause and its place", "[rv32]") {
  if (!has_rv32()) return;
  const std::string here = "firmware fault at 0x80000008 (culprit+0x4): ";
  const std::string in_code =
      ", which is in the code or its constants (a wild pointer, or the stack has overflowed)";
  const std::string whole = "; the bus takes whole, aligned words";
  const std::vector<std::pair<std::string, std::string>> cases{
      {".word 0xffffffff", here + "illegal instruction 0xffffffff"},
      {".word 0x00003003", here + "illegal instruction 0x00003003"},
      {".half 0", here + "illegal instruction 0x0000"},
      {".half 0x8000", here + "illegal instruction 0x8000"},
      {".half 0x4002", here + "illegal instruction 0x4002"},          // c.lwsp into x0
      {".word 0x0004202f", here + "illegal instruction 0x0004202f"},  // amoadd.w
      {"sret", here + "illegal instruction 0x10200073"},
      {"csrr a0, satp", here + "illegal instruction: there is no CSR 0x180"},
      {"csrw mcycle, a0", here + "illegal instruction: CSR 0xb00 is read-only"},
      {"ecall", here + "ecall, which nothing serves"},
      {"ebreak", here + "ebreak"},
      {".option rvc; c.ebreak", here + "ebreak"},
      {"lw a0, 16(zero)", here + "load from 0x00000010, outside RAM and the bus"},
      {"sb a0, -1(s0)", here + "store to 0x3fffffff, outside RAM and the bus"},
      {"sw a0, 0(s1)", here + "store to 0x80000004" + in_code},
      {"lw a0, 2(s0)", here + "misaligned load from 0x40000002" + whole},
      {"sh a0, 4(s0)", here + "2-byte store to 0x40000004" + whole},
      {"lw a0, 0x100(s0)",
       here + "bus error: load from 0x40000100 (bus address 0x100) is unmapped"},
      {"sw a0, 0x104(s0)", here + "bus error: store to 0x40000104 (bus address 0x104) is refused"},
      {"wfi", here + "hang: wfi with the external interrupt not enabled in mie"},
      {"j .", here + "hang: 10000000 instructions with interrupts off"},
      {"jr zero",
       "firmware fault after 0x80000008 (culprit+0x4): fetch from 0x00000000, outside RAM"},
      {"jr s0",
       "firmware fault after 0x80000008 (culprit+0x4): fetch from 0x40000000, outside RAM"},
      {"sw a0, 0x108(s0)", "the target threw at 0x80000008 (culprit+0x4)"},
  };
  sim::Calendar calendar("calendar");
  std::deque<Rig> rigs;
  for (const auto& [line, message] : cases) {
    rigs.emplace_back(calendar, assemble("lui s0, 0x40000; culprit: auipc s1, 0\n" + line));
  }
  sc_core::sc_start();

  for (std::size_t i = 0; i < cases.size(); ++i) {
    CAPTURE(cases[i].first);
    CHECK(rigs[i].failure == cases[i].second);
    CHECK(rigs[i].is_firmware_fault == cases[i].second.starts_with("firmware"));
  }
}

TEST_CASE("Stores of each width reach RAM, also where it has run as code", "[rv32]") {
  if (!has_rv32()) return;
  sim::Calendar calendar("calendar");
  Rig rig(calendar, assemble(R"(
    lui s0, 0x40000; lui s1, 0x80040
    li t0, 0x11223344; sw t0, 0(s1); sb t0, 1(s1); sh t0, 3(s1)
    lw a0, 0(s1); sw a0, 0(s0); lw a0, 4(s1); sw a0, 0(s0)
    li t0, 0x80824505; sw t0, 0(s1); fence.i; jalr s1; sw a0, 0(s0)  # c.li a0, 1; c.ret
    li t0, 0x09; sb t0, 0(s1); fence.i; jalr s1; sw a0, 0(s0)        # c.li a0, 2
  )" + kRest));
  sc_core::sc_start();

  REQUIRE(rig.accesses.size() == 4);
  CHECK(rig.accesses[0].data == 0x44224444);
  CHECK(rig.accesses[1].data == 0x33);
  CHECK(rig.accesses[2].data == 1);
  CHECK(rig.accesses[3].data == 2);
}

TEST_CASE("Code at the end of RAM runs off it", "[rv32]") {
  if (!has_rv32()) return;
  sim::Calendar calendar("calendar");
  const std::string jump = "; li t0, 0x8007fffc; sw a0, 0(t0); jr t0";
  Rig whole(calendar, assemble("li a0, 0x00010001" + jump));  // c.nop twice
  Rig half(calendar, assemble("li a0, 0x00130001" + jump));   // c.nop, and half a nop
  sc_core::sc_start();

  CHECK_THAT(whole.failure, Contains("fetch from 0x80080000, outside RAM"));
  CHECK_THAT(half.failure, Contains("fetch from 0x80080000, outside RAM"));
}

TEST_CASE("The profile counts each function's own instructions", "[rv32]") {
  if (!has_rv32()) return;
  sim::Calendar calendar("calendar");
  Rig rig(calendar, assemble("jal outer; jal outer\n" + kRest + R"(
    unused: ret
    outer: mv s1, ra; jal inner; jr s1
    inner: li t0, 5; 1: addi t0, t0, -1; bnez t0, 1b; ret
  )"),
          {.profile = true});
  sc_core::sc_start();

  CHECK(rig.core.profile() ==
        std::vector<cpu::FunctionProfile>{{"inner", 24}, {"_start", 6}, {"outer", 6}});
}

TEST_CASE("The built firmware prints its line and sleeps", "[rv32]") {
  if (!has_rv32()) return;
  sim::Calendar calendar("calendar");
  Rig rig(calendar, testbench::read_elf_file(UENIC_BINARY_DIR "/firmware.elf"));
  sc_core::sc_start();

  std::string console;
  for (const BusAccess& access : rig.accesses) {
    if (access.address == UENIC_CONSOLE) console += static_cast<char>(access.data);
  }
  CHECK(console == "uenic firmware is up\n");
  CHECK(rig.core.is_asleep());
  CHECK(rig.core.instructions() < 1000);
}

TEST_CASE("Without the simulator the core says what to do", "[rv32]") {
  const TempDir folder;
  sim::Calendar calendar("calendar");
  CHECK_THROWS_WITH(Rig(calendar, {}, {.simulator = folder / "none.so"}),
                    Contains("none.so") && Contains("install libunicorn-dev"));
}

}  // namespace
}  // namespace uenic::test
