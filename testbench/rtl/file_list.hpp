#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// The syntax of the `.f` files that simulators take.
namespace uenic::testbench {

struct ListWord {
  std::string text;
  std::string place;  ///< "FILE:LINE: " for messages; empty on a command line
};

/// Without comments and quotes, and with environment variables filled in. Throws InputError.
std::vector<ListWord> read_file_list(const std::filesystem::path& path);

/// So that read_file_list() gives `word` back.
std::string escape_list_word(std::string_view word);

}  // namespace uenic::testbench
