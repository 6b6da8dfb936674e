#pragma once

#include <filesystem>

#include "testbench/rtl/rtl_core.hpp"
#include "tlm/nic/hardware.hpp"

namespace uenic::bench {

/// The RTL with these parameters, from `sources` (a folder with a uenic.f) or, if that is empty,
/// the project's own. The default variant is part of the program. Any other is built with Verilator
/// on first use, and cached by content. Throws InputError if it cannot be built.
RtlFactory load_rtl(const nic::Hardware& hardware, const std::filesystem::path& sources = {},
                    bool counts_coverage = false);

}  // namespace uenic::bench
