#pragma once

#include <filesystem>
#include <initializer_list>

namespace uenic::bench {

/// Before a command's work. It makes the folder, and refuses one that cannot be written or where a
/// user's file is in the way of summary.json, the report or `names`. Then it removes the earlier
/// results, so that a run which is cut off leaves none. Throws InputError.
void start_results(const std::filesystem::path& folder, bool with_report,
                   std::initializer_list<const char*> names = {});

}  // namespace uenic::bench
