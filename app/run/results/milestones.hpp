#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "tlm/sim/time.hpp"

namespace uenic::app {

/// The events of a run's congestion, each over all ports or senders.
struct Milestones {
  using Time = std::optional<sim::Picos>;

  Time threshold_crossed;  ///< a data queue first held more than `fabric.ecn_min`
  Time first_mark;
  Time first_cnp;
  Time first_cut;
  Time first_increase;  ///< by DCQCN, after a cut
  Time first_pause;
  Time first_resume;
  Time last_resume;
  Time first_drop;
  Time deadlock;  ///< when it was found
  Time drained;   ///< from then to the end, no data queue held more than `fabric.ecn_min`
};

struct MilestoneName {
  Milestones::Time Milestones::*member;
  std::string_view key;  ///< in summary.json
  std::string_view label;
  bool is_compared = false;  ///< also marked where several runs share a time axis
};

inline constexpr auto kMilestoneNames = std::to_array<MilestoneName>({
    {&Milestones::threshold_crossed, "threshold_crossed_us", "threshold crossed", true},
    {&Milestones::first_mark, "first_mark_us", "first mark"},
    {&Milestones::first_cnp, "first_cnp_us", "first CNP"},
    {&Milestones::first_cut, "first_cut_us", "first cut", true},
    {&Milestones::first_increase, "first_increase_us", "first increase"},
    {&Milestones::first_pause, "first_pause_us", "first pause", true},
    {&Milestones::first_resume, "first_resume_us", "first resume", true},
    {&Milestones::last_resume, "last_resume_us", "last resume"},
    {&Milestones::first_drop, "first_drop_us", "first drop"},
    {&Milestones::deadlock, "deadlock_us", "deadlock", true},
    {&Milestones::drained, "drained_us", "drained", true},
});

inline void keep_first(Milestones::Time& first, sim::Picos time) {
  first = std::min(first.value_or(time), time);
}

/// How many spans of time there were, and how long.
struct Spans {
  std::uint64_t count = 0;
  sim::Picos longest_ps = 0;
  long double total_ps = 0;

  void add(sim::Picos span_ps) {
    ++count;
    longest_ps = std::max(longest_ps, span_ps);
    total_ps += span_ps;
  }
  [[nodiscard]] Milestones::Time longest() const {
    return count == 0 ? Milestones::Time() : longest_ps;
  }
  [[nodiscard]] Milestones::Time mean() const {
    return count == 0 ? Milestones::Time() : static_cast<sim::Picos>(total_ps / count);
  }
};

}  // namespace uenic::app
