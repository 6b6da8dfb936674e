#pragma once

#include <filesystem>
#include <initializer_list>

namespace uenic::bench {

/// Makes the folder, and keeps other uenic processes from taking it until this one ends. Throws
/// InputError at once if one has.
void take_folder(const std::filesystem::path& folder);

/// Before a command's work. It takes the folder, and refuses one that cannot be written or where a
/// user's file is in the way of summary.json, the report or `names`. Then it removes the earlier
/// results, so that a run which is cut off leaves none. Throws InputError.
void start_results(const std::filesystem::path& folder, bool with_report,
                   std::initializer_list<const char*> names = {});

}  // namespace uenic::bench
