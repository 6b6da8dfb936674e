#include "app/synth/toolset.hpp"

#include <fmt/format.h>

#include "app/synth/flows.hpp"
#include "testbench/rtl/workshop.hpp"
#include "testbench/support/fingerprint.hpp"
#include "testbench/support/process.hpp"
#include "testbench/support/shell_quote.hpp"
#include "tlm/config/input_error.hpp"
#include "tlm/config/text.hpp"

namespace uenic::app {
namespace {

constexpr const char* kDebianLiberty = "/usr/share/qflow/tech/osu018/osu018_stdcells.lib";

// ABC's choices for a NAND and for a wire name the library's smallest such cells.
constexpr std::string_view kTryLibrary = R"(
cat >try.v <<'END'
module gate (input a, b, output y); assign y = ~(a & b); endmodule
module buffer (input a, output y); wire n = ~a; assign y = ~n; endmodule
module state (input clock, reset, d, output reg q);
  always @(posedge clock or negedge reset) if (!reset) q <= 0; else q <= d;
endmodule
END
cat >try.tcl <<'END'
if {[read_liberty cells.lib]} { puts "uenic-library [get_name [lindex [get_libs *] 0]]" }
END
yosys -qq -p 'read_verilog try.v; proc -noopt; simplemap; dfflibmap -liberty cells.lib
  abc -liberty cells.lib -script +strash;map,-a
  tee -q -o area stat -liberty cells.lib gate
  delete gate state; write_blif -gates buffer' >said 2>&1 &&
  sta -no_splash -no_init -exit try.tcl >said 2>&1 || true
)";

void need_program(const std::string& program, std::string_view package) {
  if (testbench::has_program(program)) return;
  throw InputError(fmt::format("synthesis needs {}, which is missing. Install the package {}.",
                               program, package));
}

std::string first_line_of(const testbench::Workshop& workshop, const std::string& command) {
  workshop.run(command + " >said 2>&1 || true");
  const std::string said = testbench::read_bytes(workshop.folder() / "said").value_or("");
  return said.substr(0, std::min(said.find('\n'), said.find(" (")));
}

CellLibrary try_library(const testbench::Workshop& workshop, const std::filesystem::path& liberty) {
  const std::filesystem::path path = liberty.empty() ? kDebianLiberty : absolute(liberty);
  std::error_code ignored;
  const auto fingerprint =
      is_regular_file(path, ignored) ? testbench::fingerprint_of_file(path) : std::nullopt;
  if (!fingerprint) {
    throw InputError(path.string() + ": cannot be read. " +
                     (liberty.empty() ? "Install the package qflow-tech-osu018, or name a liberty "
                                        "file of your own."
                                      : "Name a liberty file."));
  }
  workshop.run(
      fmt::format("ln -s {} cells.lib{}", testbench::shell_quote(path.string()), kTryLibrary));
  const std::string said = testbench::read_bytes(workshop.folder() / "said").value_or("");
  CellLibrary library{{"cells.lib", path, *fingerprint}};
  library.nand2_um2 = chip_area(testbench::read_bytes(workshop.folder() / "area").value_or(""));
  library.buffer =
      word_after(testbench::read_bytes(workshop.folder() / "buffer").value_or(""), ".gate ");
  library.name = word_after(said, "uenic-library ");
  if (library.name.empty() || library.buffer.empty() || library.nand2_um2 <= 0) {
    throw InputError(fmt::format(
        "{}: Yosys and OpenSTA cannot use it. Give one uncompressed liberty file with areas, "
        "gates, a buffer and a flip-flop with a reset. They said: {}",
        path.string(), last_words(said)));
  }
  return library;
}

}  // namespace

Toolset find_toolset(SynthFlows flows, const std::filesystem::path& liberty) {
  Toolset tools{flows};
  if (!flows.any()) return tools;
  need_program("yosys", "yosys");
  if (flows.cells) need_program("sta", "opensta");
  const testbench::Workshop workshop;
  tools.yosys = first_line_of(workshop, "yosys -V");
  if (flows.cells) {
    tools.opensta = "OpenSTA " + first_line_of(workshop, "sta -version");
    tools.library = try_library(workshop, liberty);
  }
  return tools;
}

}  // namespace uenic::app
