#pragma once

#include <filesystem>
#include <initializer_list>
#include <string_view>

namespace uenic::testbench {

/// Makes the folder, and keeps other uenic processes from taking it until this one ends. Throws
/// InputError at once if one has.
void take_folder(const std::filesystem::path& folder);

/// Before a command's work. It takes the folder, and refuses one that cannot be written or where a
/// user's file is in the way of summary.json, the report or `names`. Then it removes the earlier
/// results, so that a run which is cut off leaves none, and one that ends has none of
/// another's beside it. Those include uenic's files with one of `endings`. Throws InputError.
void start_results(const std::filesystem::path& folder, bool with_report,
                   std::initializer_list<const char*> names = {},
                   std::initializer_list<std::string_view> endings = {});

}  // namespace uenic::testbench
