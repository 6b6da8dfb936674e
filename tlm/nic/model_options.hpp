#pragma once

#include <optional>

#include "tlm/config/settings.hpp"
#include "tlm/sim/time.hpp"
#include "tlm/wire/descriptor.hpp"
#include "uenic/model/replacements.hpp"

namespace uenic::nic {

/// What the model can be and the RTL cannot, and how its line counts a frame.
struct ModelOptions {
  wire::Framing framing;
  /// If given, the blocks take no time, and each frame leaves this much later instead.
  std::optional<sim::Picos> latency_ps;
  bool uses_credit = false;     ///< RCCC, as sender and as receiver
  bool has_wide_rates = false;  ///< the registers that hold a rate keep all 32 bits
  model::Replacements blocks;
};

ModelOptions model_options_of(const config::Settings& settings);

}  // namespace uenic::nic
