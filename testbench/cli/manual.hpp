#pragma once

#include <string>
#include <string_view>

// What is made of the commands' Usage tables for an installation.
namespace uenic::bench {

/// uenic(1), in roff.
std::string man_page(std::string_view release);
std::string bash_completion();

}  // namespace uenic::bench
