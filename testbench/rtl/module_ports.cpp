#include "testbench/rtl/module_ports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <sstream>

#include "testbench/rtl/workshop.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::testbench {
namespace {

struct ModulePort {
  std::string_view direction;
  int bits = 0;

  [[nodiscard]] std::string text() const {
    return fmt::format("an {} of {} bit{}", direction, bits, bits == 1 ? "" : "s");
  }
};
using ModulePorts = std::map<std::string, ModulePort>;

/// From lines such as `VL_IN8(&clk_i,0,0);`.
ModulePorts ports_in(std::string_view header) {
  ModulePorts ports;
  std::istringstream lines{std::string(header)};
  for (std::string line; lines >> line;) {
    const std::size_t name = line.find('&');
    const std::size_t range = line.find(',');
    int msb = 0;
    int lsb = 0;
    if (!line.starts_with("VL_") || name == std::string::npos || range == std::string::npos ||
        std::sscanf(&line[range], ",%d,%d", &msb, &lsb) != 2) {
      continue;
    }
    const bool is_input = line.starts_with("VL_IN");
    ports[line.substr(name + 1, range - name - 1)] = {
        line.starts_with("VL_INOUT") ? "inout" : (is_input ? "input" : "output"), msb - lsb + 1};
  }
  return ports;
}

/// Verilator works the widths out, from the packages and the block without its body.
ModulePorts project_ports(const std::string& block, std::string_view parameters) {
  RtlSources outline = read_rtl_folder({});
  std::erase_if(outline.listed, [&block](const SourceFile& file) {
    return file.name.stem() != block && !file.name.stem().string().ends_with("_pkg");
  });
  for (SourceFile& file : outline.listed) {
    if (file.name.stem() != block) continue;
    file.text = file.text.substr(0, file.text.find("\n);")) + "\n);\nendmodule\n";
  }
  outline.top = block;
  return ports_in(Workshop().verilate(outline, parameters));
}

}  // namespace

void require_ports_of(const std::string& block, const std::string& module, std::string_view header,
                      std::string_view parameters) {
  ModulePorts wanted = project_ports(block, parameters);
  const ModulePorts found = ports_in(header);
  const auto is_commit = [](const auto& port) { return port.first.starts_with("commit_"); };
  if (block == kTopModule && std::ranges::none_of(wanted, [&](const auto& port) {
        return is_commit(port) && found.contains(port.first);
      })) {
    std::erase_if(wanted, is_commit);
  }

  if (!found.contains(kRamErrorPort)) wanted.erase(kRamErrorPort);

  std::string differences;
  for (const auto& [name, port] : wanted) {
    const auto own = found.find(name);
    if (own == found.end()) {
      differences += fmt::format("\n  {} is missing; add it as {}", name, port.text());
    } else if (own->second.text() != port.text()) {
      differences += fmt::format("\n  {} is {}; make it {}", name, own->second.text(), port.text());
    }
  }
  for (const auto& [name, port] : found) {
    if (wanted.contains(name) || port.direction == "output") continue;
    differences += fmt::format("\n  {} is an {} that nothing drives; tie it off in a wrapper", name,
                               port.direction);
  }
  if (differences.empty()) return;
  throw InputError(
      fmt::format("{} does not have the ports of the project's {}:{}", module, block, differences));
}

}  // namespace uenic::testbench
