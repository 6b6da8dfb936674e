#pragma once

#include <string>
#include <string_view>

#include "testbench/cli/commands.hpp"

// What several commands say on standard error.
namespace uenic::bench {

void warn(const std::string& text);

/// Refuses --rtl and warns of --waves where no NIC runs the RTL.
void check_rtl_options(const RunOptions& options, bool runs_rtl);

/// Describes the mismatch, if there is one. `whose` follows the block's name.
ExitStatus report_check(const CheckResult& result, std::string_view whose = "");

[[nodiscard]] std::string lockstep_line(const CheckResult& result);

}  // namespace uenic::bench
