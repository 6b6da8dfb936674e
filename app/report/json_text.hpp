#pragma once

#include <string>
#include <string_view>

namespace uenic::app {

/// Any bytes as a JSON string that is safe inside a script element. Each byte that is not part of
/// valid UTF-8 becomes U+FFFD.
[[nodiscard]] std::string json_text(std::string_view text);

}  // namespace uenic::app
