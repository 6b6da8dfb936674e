#pragma once

#include <span>
#include <string>
#include <string_view>

namespace uenic::app {

struct SynthFlows {
  bool fpga = true;   ///< size on UltraScale+
  bool depth = true;  ///< LUT levels
  bool cells = true;  ///< area and clock in standard cells

  [[nodiscard]] bool any() const { return fpga || depth || cells; }
};

/// Only those that are named. Throws InputError, whose text starts with `what`.
[[nodiscard]] SynthFlows parse_flows(std::span<const std::string> names, std::string_view what);

}  // namespace uenic::app
