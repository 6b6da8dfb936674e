#include "tlm/fabric/pfc/deadlock_watch.hpp"

#include <algorithm>

#include "tlm/fabric/pfc/pfc_port.hpp"

namespace uenic::fabric {

void DeadlockWatch::add(const Cable& cable, const PfcPort& port) {
  const auto [first, is_new] = first_ends_.try_emplace(&cable, &port);
  if (!is_new) hops_.insert(hops_.end(), {{first->second, &port}, {&port, first->second}});
}

void DeadlockWatch::look() {
  for (unsigned priority = 0; priority < wire::kPriorities; ++priority) {
    if (std::ranges::none_of(hops_, [&](Hop hop) { return hop.to->pauses_peer(priority); })) {
      continue;
    }
    std::vector<std::size_t> ports;
    for (const Hop& hop : stuck_hops(priority)) ports.push_back(hop.from->index());
    if (ports.empty()) {
      arm();
      continue;
    }
    has_found_ = true;
    std::ranges::sort(ports);
    if (context_.observer != nullptr) context_.observer->on_deadlock(context_.elapsed_ps(), ports);
    return;
  }
}

// Suppose that all paused hops stay so. One whose pause would end even then is not stuck; and so
// on.
std::vector<DeadlockWatch::Hop> DeadlockWatch::stuck_hops(unsigned priority) const {
  std::vector<Hop> stuck;
  std::ranges::copy_if(hops_, std::back_inserter(stuck), [&](Hop hop) {
    return hop.to->pauses_peer(priority) && hop.from->is_paused(priority);
  });
  for (bool has_shrunk = true; has_shrunk;) {
    std::unordered_map<const PfcPort*, std::uint64_t> stuck_bytes;
    for (const Hop& hop : stuck) {
      for (const auto& [port, bytes] : hop.from->origins(priority)) stuck_bytes[port] += bytes;
    }
    has_shrunk = 0 != std::erase_if(stuck, [&](Hop hop) {
                   return !hop.to->would_pause_peer(priority, stuck_bytes[hop.to]);
                 });
  }
  return stuck;
}

}  // namespace uenic::fabric
