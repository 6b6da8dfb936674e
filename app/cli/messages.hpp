#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/cli/commands.hpp"

// What several commands say on standard error.
namespace uenic::app {

void warn(const std::string& text);

/// Prints each after the results. Returns kDone if there is none.
ExitStatus report_failures(const std::vector<std::string>& failures);

/// Refuses --rtl and warns of --waves where no NIC runs the RTL.
void check_rtl_options(const testbench::RunOptions& options, bool runs_rtl);

/// Describes the mismatch, if there is one. `whose` follows the block's name.
ExitStatus report_check(const testbench::CheckResult& result, std::string_view whose = "");

[[nodiscard]] std::string lockstep_line(const testbench::CheckResult& result);

}  // namespace uenic::app
