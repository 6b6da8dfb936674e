#pragma once

#include <span>
#include <string>

#include "tlm/config/settings.hpp"

namespace uenic::config {

/// The settings of a NIC in somebody else's simulation: `base`, with each KEY=VALUE applied. No
/// topology is known there, so the defaults that a scenario takes from one follow the line rate and
/// the RTT target. Throws std::invalid_argument.
Settings embedded(Settings base, std::span<const std::string> assignments);

}  // namespace uenic::config
