#pragma once

#include <filesystem>

#include "testbench/rtl/rtl_core.hpp"
#include "uenic/model/hardware.hpp"

namespace uenic::testbench {

/// The RTL with these parameters, from `sources` (a folder with a uenic.f) or, if that is empty,
/// the project's own. The default variant is part of the program. Any other is built with Verilator
/// on first use, and cached by content. Throws InputError if it cannot be built.
RtlFactory load_rtl(const model::Hardware& hardware, const std::filesystem::path& sources = {},
                    bool counts_coverage = false);

}  // namespace uenic::testbench
