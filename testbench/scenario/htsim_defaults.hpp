#pragma once

#include <array>
#include <string_view>

namespace uenic::bench {

/// What `run --cm` sets before the user's --set.
inline constexpr auto kHtsimDefaults = std::to_array<std::string_view>({
    "check.payload=false",
});

}  // namespace uenic::bench
