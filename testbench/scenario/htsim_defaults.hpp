#pragma once

#include <array>
#include <string_view>

namespace uenic::bench {

/// What `run --cm` sets before the user's --set.
inline constexpr auto kHtsimDefaults = std::to_array<std::string_view>({
    "check.payload=false",
    "cc.algorithm=nscc",
    "nic.latency=0",
    "wire.header_bytes=64",
    "wire.extension=false",
    "fabric.load_balancing=reps",
    "spray.entropies=64",
    "fabric.trim=true",
    "fabric.buffer=auto",
    "fabric.ecn_min=auto",
    "fabric.ecn_max=auto",
    "ack.on_mark=true",
    "ack.on_syn=false",
    "ack.flush=20us",
    "retransmit.fast=false",
    "retransmit.backoff=1",
    "retransmit.spread=false",
    "retransmit.max_retries=255",
});

}  // namespace uenic::bench
