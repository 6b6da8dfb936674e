#include "testbench/cli/hardware_options.hpp"

#include <fmt/format.h>

#include <iostream>

#include "testbench/support/text.hpp"
#include "testbench/synth/synthesis_output.hpp"

namespace uenic::bench {

Settings hardware_settings(const Arguments& arguments) {
  Settings settings;
  for (const std::string& assignment : arguments.values("set")) {
    apply_setting(settings, assignment);
    if (split_assignment(assignment).key.starts_with("hw.")) continue;
    throw InputError(fmt::format("{} does not change the hardware. Give only hw.* keys.",
                                 in_quotes(assignment)));
  }
  validate(settings);
  return settings;
}

void print_hardware(const Settings& settings) {
  const char* before = "";
  for (const auto& [key, value] : hardware_texts(settings)) {
    std::cout << std::exchange(before, " ") << key << '=' << value;
  }
  std::cout << "\n\n";
}

}  // namespace uenic::bench
