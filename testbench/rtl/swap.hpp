#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "testbench/rtl/rtl_sources.hpp"

namespace uenic::testbench {

/// Each module of the project that goes, and the user's that takes its place.
using Replacements = std::map<std::string, std::string>;

/// Fills `folder` for --rtl with the project's RTL and, under own/, a copy of the user's. Returns
/// false if it held just that already. Throws InputError if a module does not compile or fit.
bool swap_rtl(const Replacements& replacements, const RtlSources& own,
              const std::filesystem::path& folder);

}  // namespace uenic::testbench
