#pragma once

#include <string_view>

namespace uenic::test {

/// The scenario that users' scripts may rely on, with no line end after its last line.
inline constexpr std::string_view kContractExample = R"(format_version = 1
[topology]
kind = "star"            # or "leaf_spine", "fat_tree"; or file = "x.topo"
hosts = 4
link_latency = "1us"     # each link; host to host and back crosses four
[[flow]]
src = 1
dst = 0
size = "2MB"
start = "0us"
[[drop]]                 # lose the first transmission of this flow's packet number 5; both count from 0
flow = 0
packet = 5)";

}  // namespace uenic::test
