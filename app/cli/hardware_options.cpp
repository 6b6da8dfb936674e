#include "app/cli/hardware_options.hpp"

#include <fmt/format.h>

#include <iostream>

#include "app/synth/synthesis_output.hpp"
#include "tlm/config/text.hpp"

namespace uenic::app {

config::Settings hardware_settings(const Arguments& arguments) {
  config::Settings settings;
  for (const std::string& assignment : arguments.values("set")) {
    config::apply_setting(settings, assignment);
    if (config::split_assignment(assignment).key.starts_with("hw.")) continue;
    throw InputError(fmt::format("{} does not change the hardware. Give only hw.* keys.",
                                 in_quotes(assignment)));
  }
  config::validate(settings);
  return settings;
}

void print_hardware(const config::Settings& settings) {
  const char* before = "";
  for (const auto& [key, value] : hardware_texts(settings)) {
    std::cout << std::exchange(before, " ") << key << '=' << value;
  }
  std::cout << "\n\n";
}

}  // namespace uenic::app
