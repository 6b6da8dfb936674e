#pragma once

#include <string_view>

namespace uenic::app {

/// page/frame.html with its style and scripts filled in. The report's JSON goes at kDataSlot.
[[nodiscard]] std::string_view page_frame();

inline constexpr std::string_view kDataSlot = "{{report}}";

}  // namespace uenic::app
