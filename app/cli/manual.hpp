#pragma once

#include <string>
#include <string_view>

// What is made of the commands' Usage tables for the manual and an installation.
namespace uenic::app {

/// uenic(1), in roff.
std::string man_page(std::string_view release);
/// docs/reference/commands.md.
std::string command_reference();
std::string bash_completion();

}  // namespace uenic::app
