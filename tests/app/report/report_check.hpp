#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tests/app/report/browser.hpp"

namespace uenic::test {

/// Comparing with this, unlike empty(), makes Catch2 print the problems.
inline const std::vector<std::string> kNoProblems;

struct ReportCheck {
  std::vector<std::string> problems;  ///< empty for a sound page
  std::vector<std::string> charts;    ///< the titles of those that drew, from the top
  std::string text;                   ///< all that a reader sees, outside the plots
};

/// Opens any report and checks that each chart drew its data, that the plot areas line up, that a
/// drag zooms them all and the button resets them, and that the browser saw no problem.
ReportCheck check_report(Browser& browser, const std::filesystem::path& page, int width_px = 1280);

}  // namespace uenic::test
