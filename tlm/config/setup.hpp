#pragma once

#include <cmath>
#include <cstdint>

#include "firmware/boot.h"
#include "tlm/config/settings.hpp"
#include "tlm/wire/parse.hpp"
#include "uenic/model/hardware.hpp"

// From the user's settings to what the hardware and the firmware take.
namespace uenic::config {

model::Hardware hardware_of(const Settings& settings);
uenic_config firmware_config_of(const Settings& settings);
wire::WireConfig wire_config_of(const Settings& settings);

/// The part of firmware_config_of() that settings.toml declares.
void copy_boot_values(const Settings& settings, uenic_config& boot);

/// A factor as the firmware takes it, where 65536 is 1.
inline std::uint32_t q16(double factor) {
  return static_cast<std::uint32_t>(std::lround(factor * 65536));
}

}  // namespace uenic::config
