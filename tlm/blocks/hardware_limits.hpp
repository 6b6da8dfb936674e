#pragma once

#include <bit>
#include <stdexcept>
#include <string>

#include "uenic/model/hardware.hpp"

namespace uenic::model {

/// For parameters that come through a library call. Throws std::invalid_argument.
inline const Hardware& require_legal(const Hardware& hardware) {
  const auto require = [](const char* name, unsigned value, unsigned least, unsigned most) {
    if (std::has_single_bit(value) && value >= least && value <= most) return;
    throw std::invalid_argument(std::string(name) + " is " + std::to_string(value) +
                                "; make it a power of two from " + std::to_string(least) + " to " +
                                std::to_string(most));
  };
  require("connections", hardware.connections, 4, 16384);
  require("window", hardware.window, 64, kLargestWindow);
  require("pool_packets", hardware.pool_packets, 32, 131072);
  require("data_width", hardware.data_width, 256, 1024);
  return hardware;
}

}  // namespace uenic::model
