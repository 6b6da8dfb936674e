#include "app/synth/gate_timing.hpp"

#include <fmt/format.h>

#include <set>
#include <sstream>

#include "app/synth/lut_paths.hpp"

namespace uenic::app {
namespace {

// OpenSTA goes on after an error, and exits with 0. So the file `period` is the sign of success.
constexpr std::string_view kFindCriticalPath = R"(
if {![link_design joined]} { exit 1 }
create_clock -name clock -period 1 [get_ports clock]
set_input_delay -clock clock 0 [get_ports -quiet data*]
set_output_delay -clock clock 0 [all_outputs]
report_checks -path_delay max -path_group clock -digits 3 > critical.txt
set ns 0
foreach end [find_timing_paths -path_delay max -path_group clock] {
  set ns [expr {max($ns, 1e9 * ([[get_clocks clock] period] - [$end slack]))}]
}
set file [open period w]
puts $file $ns
close $file
)";

}  // namespace

GateTiming::GateTiming(std::span<const Part> parts, std::vector<ToolRun::Link> gates,
                       const Toolset& tools, ToolCache& cache)
    : cache_(&cache) {
  using enum Part::Bit::Role;
  std::set<Net> read;
  for (const Part& part : parts) {
    for (const Part::Bit& bit : part.inputs) read.insert(bit.net);
  }
  std::map<Net, std::string> wires;
  std::vector<std::string> ports = {"clock", "reset"};
  std::string body = "  input clock;\n  input reset;\n";
  const auto declare = [&](const Part::Bit& bit, std::string_view kind, std::string_view stem) {
    const std::string name = fmt::format("{}{}", stem, wires.size());
    wires[bit.net] = name;
    body += fmt::format("  {} {};\n", kind, name);
    if (kind != "wire") port_names_[ports.emplace_back(name)] = bit.name;
  };
  for (const Part& part : parts) {
    for (const Part::Bit& bit : part.outputs) {
      declare(bit, bit.role == kTopOutput || !read.contains(bit.net) ? "output" : "wire", "net");
    }
  }
  ToolRun run{.label = "timing-" + (parts.size() == 1 ? parts.front().name : "joined"),
              .script = "# " + tools.opensta +
                        "\nsta -no_splash -no_init -exit time.tcl\ntest -f period\n"};
  std::string instances;
  for (const Part& part : parts) {
    std::vector<std::string> in;
    std::vector<std::string> out;
    for (const Part::Bit& bit : part.inputs) {
      if (bit.role != kData) wires[bit.net] = bit.role == kClock ? "clock" : "reset";
      if (!wires.contains(bit.net)) declare(bit, "input", "data");
      in.push_back(wires[bit.net]);
    }
    for (const Part::Bit& bit : part.outputs) out.push_back(wires[bit.net]);
    in.emplace_back("reset");
    out.push_back("spare_" + part.name);
    instances += fmt::format("  wire spare_{0};\n  part_{0} u_{0} (.in({{{1}}}), .out({{{2}}}));\n",
                             part.name, fmt::join(in.rbegin(), in.rend(), ", "),
                             fmt::join(out.rbegin(), out.rend(), ", "));
    run.weight += part.cells;
  }
  run.files["joined.v"] =
      fmt::format("module joined ({});\n{}{}endmodule\n", fmt::join(ports, ", "), body, instances);

  std::string script = "read_liberty cells.lib\nread_verilog joined.v\n";
  for (const ToolRun::Link& link : gates) script += "read_verilog " + link.name + '\n';
  run.files["time.tcl"] = fmt::format(
      "if {{[catch {{\n{}{}}} cause]}} {{ puts \"Error: $cause\" }}\n", script, kFindCriticalPath);
  run.links = std::move(gates);
  run.links.push_back(tools.library.value().file);
  job_ = cache.add(run);
}

std::optional<LongestPath> GateTiming::critical_path() const {
  double period_ns = 0;
  std::istringstream(cache_->text(job_, "period")) >> period_ns;
  if (period_ns <= 0) return std::nullopt;
  const std::string report = cache_->text(job_, "critical.txt");
  return LongestPath{period_ns, name_of_end(word_after(report, "Startpoint:")),
                     name_of_end(word_after(report, "Endpoint:"))};
}

/// A port, or PART/CELL.
std::string GateTiming::name_of_end(const std::string& end) const {
  if (const auto port = port_names_.find(end); port != port_names_.end()) return port->second;
  return storage_name(end.substr(end.find('/') + 1));
}

}  // namespace uenic::app
