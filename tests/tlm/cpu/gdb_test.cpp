#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <future>
#include <iostream>

#include "testbench/support/shell_quote.hpp"
#include "tests/support/program.hpp"
#include "tests/tlm/cpu/rig.hpp"

namespace uenic::test {
namespace {

constexpr const char* kCounterProgram = R"(
  volatile unsigned* const bus = (unsigned*)0x40000000;
  unsigned total;
  void add(unsigned amount) {
    total += amount;
    bus[0] = total;
  }
  unsigned twice(unsigned value) { return 2 * value; }
  __attribute__((interrupt, aligned(4))) void handle(void) { add(bus[4]); }
  int main(void) {
    for (unsigned i = 1; i <= 3; ++i) add(i);
    if (total > 1000) *(unsigned*)4 = 0;
    asm("csrw mtvec, %0; csrw mie, %1; csrsi mstatus, 8" : : "r"(handle), "r"(0x800));
    for (;;) asm("wfi");
  }
)";

bool has_gdb() {
  if (run_shell("command -v gdb-multiarch").status == 0) return true;
  std::cout << "SKIPPED: there is no gdb-multiarch\n";
  return false;
}

/// The program above on two cores, of which one has a debugger's port.
struct DebugSession {
  DebugSession() {
    rig.raise_interrupt_at(5000);
    twin.raise_interrupt_at(5000);
  }

  /// Runs the simulation to its end under gdb, and returns all that gdb printed.
  std::string run_gdb(const std::vector<std::string>& commands) {
    std::string line = "timeout 60 gdb-multiarch -nx -batch " + quoted_path(image.name) +
                       " -ex 'target remote 127.0.0.1:" + std::to_string(port()) + "'";
    for (const std::string& command : commands) line += " -ex " + testbench::shell_quote(command);
    auto gdb = std::async(std::launch::async, run_shell, line + " 2>&1");
    sc_core::sc_start();
    rig.core.end_debugging(0);
    return gdb.get().out;
  }

  [[nodiscard]] std::uint16_t port() const { return rig.core.gdb_port().value_or(0); }

  TempDir folder;
  cpu::FirmwareImage image = testbench::read_elf_file(
      cross_compile(folder, "test.c", kCounterProgram,
                    firmware_layout() + ' ' + quoted_path(source_path("firmware/rv32/start.S"))));
  sim::Calendar calendar{"calendar"};
  Rig rig{calendar, image, {.gdb_port = 0}};
  Rig twin{calendar, image};
};

/// Speaks the protocol by hand, for what gdb does not do on request.
class RawClient {
 public:
  explicit RawClient(std::uint16_t port) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    REQUIRE(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0);
  }
  ~RawClient() { close(socket_); }
  RawClient(const RawClient&) = delete;
  RawClient& operator=(const RawClient&) = delete;

  void write(const std::string& bytes) const {
    REQUIRE(::send(socket_, bytes.data(), bytes.size(), 0) == std::ssize(bytes));
  }
  void send(const std::string& payload) const {
    std::size_t sum = 0;
    for (const char byte : payload) sum += static_cast<unsigned char>(byte);
    const std::string digits = "0123456789abcdef";
    write('$' + payload + '#' + digits[sum / 16 % 16] + digits[sum % 16]);
  }
  /// Up to the end of the connection.
  [[nodiscard]] std::string read_all() const {
    std::string all;
    for (char byte = 0; recv(socket_, &byte, 1, 0) == 1;) all += byte;
    return all;
  }
  void stop_sending() const { shutdown(socket_, SHUT_WR); }

 private:
  int socket_;
};

TEST_CASE("gdb breaks, steps, watches and reads, and changes no result", "[gdb]") {
  if (!has_rv32() || !has_gdb()) return;
  DebugSession session;
  const std::string log = session.run_gdb(
      {"info symbol $pc", "break add if amount == 3", "continue", "print total", "next",
       "print total", "backtrace", "set $before = $minstret", "stepi", "print $minstret - $before",
       "x/x 0x40000000", "delete", "break handle", "continue", "print/x $mcause", "watch total",
       "continue", "delete", "continue"});

  for (const char* expected : {"_start in section .text", "add (amount=3)", "$1 = 3", "$2 = 6",
                               "in main ()", "$3 = 1", "Cannot access memory at address 0x40000000",
                               "$4 = 0x8000000b", "New value = 23", "exited normally"}) {
    CHECK_THAT(log, Catch::Contains(expected));
  }
  CHECK(session.rig.accesses.size() == 5);
  CHECK(session.rig.accesses == session.twin.accesses);
  CHECK(session.rig.core.instructions() == session.twin.core.instructions());
}

TEST_CASE("gdb writes variables and code, calls a function and detaches", "[gdb]") {
  if (!has_rv32() || !has_gdb()) return;
  DebugSession session;
  const std::string log =
      session.run_gdb({"break add", "continue", "set var total = 100", "print twice(21)",
                       "set var *(short*)twice = 0x8082", "print twice(21)", "detach"});  // ret

  CHECK_THAT(log, Catch::Contains("$1 = 42") && Catch::Contains("$2 = 21"));
  CHECK(session.rig.accesses.back().data == 123);
}

TEST_CASE("A fault stops in gdb before it ends the run", "[gdb]") {
  if (!has_rv32() || !has_gdb()) return;
  DebugSession session;
  const std::string log = session.run_gdb(
      {"tbreak main", "continue", "set var total = 1000", "continue", "print total", "continue"});

  for (const char* expected :
       {"store to 0x00000004", "received signal SIGSEGV", "if (total > 1000)", "$1 = 1006",
        "terminated with signal SIGSEGV"}) {
    CHECK_THAT(log, Catch::Contains(expected));
  }
  CHECK_THAT(session.rig.failure, Catch::Contains("store to 0x00000004"));
}

TEST_CASE("gdb's kill ends the run", "[gdb]") {
  if (!has_rv32() || !has_gdb()) return;
  DebugSession session;
  CHECK_THAT(session.run_gdb({"kill"}), Catch::Contains("killed"));
  CHECK(session.rig.failure == "the debugger killed the firmware at 0x80000000 (_start+0x0)");
}

TEST_CASE("Ctrl-C stops a core that sleeps, and a lost client leaves no breakpoint", "[gdb]") {
  if (!has_rv32()) return;
  DebugSession session;
  const RawClient client(session.port());
  client.send("c");
  sc_core::sc_start(1, sc_core::SC_US);
  REQUIRE(session.rig.core.is_asleep());
  session.rig.core.poll_debugger();

  client.write("\3");
  client.send("Z2,80000000,80000");
  client.stop_sending();
  session.rig.core.poll_debugger();
  CHECK(client.read_all() == "+$T02#b6+$OK#9a");
  sc_core::sc_start();
  CHECK(session.rig.accesses == session.twin.accesses);
}

TEST_CASE("Ctrl-C stops a core that runs, and bad packets are refused", "[gdb]") {
  if (!has_rv32()) return;
  sim::Calendar calendar("calendar");
  Rig rig(calendar, assemble("j ."), {.gdb_port = 0});
  const RawClient client(rig.core.gdb_port().value_or(0));
  client.send("c");
  sc_core::sc_start(1, sc_core::SC_US);

  client.write("\3$g#00");
  std::string expected = "+$T02#b6-";
  for (const char* bad : {"m", "m7fffffff,4", "M8007fffe,4:00000000", "M80000000,4:00", "p21",
                          "P1=zz", "G00", "Z9,0,0", "qXfer:features:read:target.xml:ffffff,1"}) {
    client.send(bad);
    expected += "+$E01#a6";
  }
  client.send("m8007ffff,ffffffff");
  client.send("k");
  client.stop_sending();
  sc_core::sc_start();
  CHECK(client.read_all() == expected + "+$00#60+");
  CHECK_THAT(rig.failure, Catch::Contains("killed"));
}

TEST_CASE("A port in use is refused", "[gdb]") {
  const cpu::GdbLink first(0);
  CHECK_THROWS_MATCHES(
      cpu::GdbLink(first.port()), cpu::StartError,
      Catch::Message("cannot listen for gdb on 127.0.0.1:" + std::to_string(first.port()) +
                     ": Address already in use; choose another port, or 0 for a "
                     "free one"));
}

}  // namespace
}  // namespace uenic::test
