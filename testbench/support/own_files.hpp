#pragma once

#include <filesystem>

// Which files of a user's folder uenic wrote, so that it replaces and removes no others. Each
// folder has a list of them, with a fingerprint of their contents. Failures throw InputError.
namespace uenic::testbench {

inline constexpr const char* kOwnFilesName = ".uenic-files";

/// Whether uenic wrote it, and nobody has changed it since.
[[nodiscard]] bool is_own_file(const std::filesystem::path& path);

/// Refuses if writing there would lose bytes that uenic did not write.
void require_replaceable(const std::filesystem::path& path);

/// Lists a file that is being written, or about to be, so that any contents pass for uenic's.
/// False if the disk has no room for that. In a folder whose list is somebody else's, files stay
/// unlisted.
bool record_growing_file(const std::filesystem::path& path);

/// Lists a file as it is now. Once changed, it is the user's.
void record_whole_file(const std::filesystem::path& path);

/// Any other file stays.
void remove_own_file(const std::filesystem::path& path);

/// The same at any depth, with the folders that it empties.
void remove_own_files(const std::filesystem::path& folder);

}  // namespace uenic::testbench
