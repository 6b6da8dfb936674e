#include "app/synth/flow_choice.hpp"

#include <fmt/core.h>

#include "tlm/config/input_error.hpp"
#include "tlm/config/text.hpp"

namespace uenic::app {

SynthFlows parse_flows(std::span<const std::string> names, std::string_view what) {
  SynthFlows flows{false, false, false};
  for (const std::string& name : names) {
    const std::string word = lower_case(trim(name));
    if (word != "fpga" && word != "depth" && word != "cells") {
      throw InputError(
          fmt::format("{}: {} is not a flow; use fpga, depth or cells", what, in_quotes(name)));
    }
    (word == "fpga" ? flows.fpga : word == "depth" ? flows.depth : flows.cells) = true;
  }
  return flows;
}

}  // namespace uenic::app
