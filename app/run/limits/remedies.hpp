#pragma once

#include <string>

#include "app/run/limits/evidence.hpp"

namespace uenic::app {

/// What to change, in whole sentences. Each KEY=VALUE in it is for --set, and they go together.
std::string remedy_for(const Findings& findings, const Blame& blame);

}  // namespace uenic::app
