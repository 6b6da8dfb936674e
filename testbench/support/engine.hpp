#pragma once

#include <cstdint>
#include <string_view>

namespace uenic::testbench {

enum class Engine : std::uint8_t { kTlm, kRtl, kCosim };

std::string_view name_of(Engine engine);
/// Throws InputError, whose text starts with `what`.
Engine parse_engine(std::string_view text, std::string_view what);

}  // namespace uenic::testbench
