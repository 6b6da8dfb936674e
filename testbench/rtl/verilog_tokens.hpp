#pragma once

#include <initializer_list>
#include <set>
#include <span>
#include <string_view>
#include <vector>

// Enough of SystemVerilog to find names in it. The results are views of the text.
namespace uenic::testbench {

/// Words and single signs, without comments and strings.
[[nodiscard]] std::vector<std::string_view> verilog_tokens(std::string_view text);

/// The names that follow one of `keywords`, such as `module`.
[[nodiscard]] std::set<std::string_view> declared_names(
    std::span<const std::string_view> tokens, std::initializer_list<std::string_view> keywords);

}  // namespace uenic::testbench
