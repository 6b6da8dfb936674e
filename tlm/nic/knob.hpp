#pragma once
#include <cstdlib>
#define KNOB(name, def) ([] { static const long v = std::getenv(name) ? std::atol(std::getenv(name)) : (def); return v; }())
