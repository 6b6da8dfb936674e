#include "tests/app/sweep/tiny_design.hpp"

#include <fmt/core.h>

#include "testbench/support/shell_quote.hpp"

namespace uenic::test {
namespace {

constexpr std::string_view kTopHead = R"(
module uenic_top #(parameter NumConnections = 4, Window = 0, PoolPackets = 0, DataWidth = 0,
                   RateStages = 0) (input clk_i, input rst_ni,)";

constexpr std::string_view kLutsDesign = R"(
    input [10:0] bits_i, output parity_o, output commit_o,
    input write_i, input [13:0] from_i, to_i, input [31:0] word_i, output [31:0] word_o);
  wire partial;
  first u_first (.a_i(bits_i[5:0]), .y_o(partial));
  second u_second (.clk_i, .a_i({partial, bits_i[10:6]}), .parity_o, .all_o(commit_o));
  store #(.Words(NumConnections)) u_store (.clk_i, .write_i, .from_i, .to_i, .word_i, .word_o);
endmodule
module first (input [5:0] a_i, output y_o);
  assign y_o = ^a_i;
endmodule
module second (input clk_i, input [5:0] a_i, output reg parity_o, output reg all_o);
  always @(posedge clk_i) {parity_o, all_o} <= {^a_i, &a_i};
endmodule
module store #(parameter Words = 4) (input clk_i, input write_i, input [13:0] from_i, to_i,
                                     input [31:0] word_i, output reg [31:0] word_o);
  reg [31:0] words [Words];
  always @(posedge clk_i) begin
    if (write_i) words[to_i[$clog2(Words)-1:0]] <= word_i;
    word_o <= words[from_i[$clog2(Words)-1:0]];
  end
endmodule
)";

constexpr std::string_view kGatesDesign = R"(
    input [1:0] a_i, output y_o);
  wire [1:0] held;
  source u_source (.clk_i, .a_i, .held_o(held));
  sink u_sink (.clk_i, .a_i(held), .y_o);
endmodule
module source (input clk_i, input [1:0] a_i, output reg [1:0] held_o);
  always @(posedge clk_i) held_o <= a_i;
endmodule
module sink (input clk_i, input [1:0] a_i, output reg y_o);
  always @(posedge clk_i) y_o <= ~&a_i;
endmodule
)";

/// The same at any load and slope. ABC needs three loads.
std::string flat_table(std::string_view kind, double ns) {
  return fmt::format("{0} (grid) {{ values (\"{1}, {1}, {1}\", \"{1}, {1}, {1}\"); }}\n", kind, ns);
}

std::string delay_arc(std::string_view from, std::string_view sense, double ns) {
  return fmt::format("timing () {{ related_pin : \"{}\"; {};\n{}{}{}{}}}\n", from, sense,
                     flat_table("cell_rise", ns), flat_table("cell_fall", ns),
                     flat_table("rise_transition", 0.01), flat_table("fall_transition", 0.01));
}

std::string gate_cell(std::string_view name, int area, std::string_view inputs,
                      std::string_view function) {
  std::string pins;
  std::string arcs;
  for (const char input : inputs) {
    pins += fmt::format("pin ({}) {{ direction : input; capacitance : 0.001; }}\n", input);
    arcs += delay_arc({&input, 1},
                      function.starts_with('!') ? "timing_sense : negative_unate"
                                                : "timing_sense : positive_unate",
                      0.1);
  }
  return fmt::format(
      "cell ({}) {{ area : {};\n{}pin (Y) {{ direction : output; function : \"{}\";\n{}}} }}\n",
      name, area, pins, function, arcs);
}

std::string flip_flop_cell(std::string_view name, int area, bool has_reset) {
  return fmt::format(
      R"(cell ({}) {{ area : {};
ff (S, SN) {{ next_state : "D"; clocked_on : "C"; {} }}
pin (C) {{ direction : input; clock : true; capacitance : 0.001; }}
{}
pin (D) {{ direction : input; capacitance : 0.001;
timing () {{ related_pin : "C"; timing_type : setup_rising;
rise_constraint (scalar) {{ values ("0.2"); }} fall_constraint (scalar) {{ values ("0.2"); }} }} }}
pin (Q) {{ direction : output; function : "S";
{}}} }}
)",
      name, area, has_reset ? "clear : \"!R\";" : "",
      has_reset ? "pin (R) { direction : input; capacitance : 0.001; }" : "",
      delay_arc("C", "timing_type : rising_edge", 0.3));
}

std::string tiny_library() {
  return R"(library (tiny) {
delay_model : table_lookup; time_unit : "1ns"; capacitive_load_unit (1, pf);
input_threshold_pct_rise : 50; input_threshold_pct_fall : 50;
output_threshold_pct_rise : 50; output_threshold_pct_fall : 50;
slew_lower_threshold_pct_rise : 20; slew_lower_threshold_pct_fall : 20;
slew_upper_threshold_pct_rise : 80; slew_upper_threshold_pct_fall : 80;
lu_table_template (grid) {
variable_1 : input_net_transition; variable_2 : total_output_net_capacitance;
index_1 ("0.001, 1"); index_2 ("0.001, 0.5, 1"); }
)" + gate_cell("NOT", 2, "A", "!A") +
         gate_cell("BUF", 3, "A", "A") + gate_cell("NAND", 4, "AB", "!(A&B)") +
         gate_cell("NOR", 5, "AB", "!(A|B)") + flip_flop_cell("FF", 20, false) +
         flip_flop_cell("FFR", 25, true) + "}\n";
}

}  // namespace

TinyDesigns::TinyDesigns() {
  for (const auto& [name, body] : {std::pair{"luts", kLutsDesign}, {"gates", kGatesDesign}}) {
    create_directory(path() / name);
    write_file(path() / name / "uenic.f", "top.sv\n");
    write_file(path() / name / "top.sv", fmt::format("{}{}", kTopHead, body));
  }
  write("tiny.lib", tiny_library());
}

Outcome TinyDesigns::run(const std::string& shell_line) const {
  return run_shell(fmt::format("cd {} && export UENIC_CACHE=cache && {}",
                               testbench::shell_quote(path().string()), shell_line));
}

}  // namespace uenic::test
