#include "app/run/limits/spurious_resends.hpp"

#include <algorithm>
#include <span>

namespace uenic::app {

void SpuriousResends::note(const wire::Label& label, sim::Picos time, Kind kind) {
  if (label.flow == wire::Label::kNoFlow) return;
  unjudged_.push_back({time, kind, label.attempt, {label.flow, label.packet, label.is_data}});
}

void SpuriousResends::on_resend(const wire::Label& label, sim::Picos time) {
  constexpr std::size_t kBatch = 4096;
  note(label, time, Kind::kResend);
  if (unjudged_.size() >= 2 * left_over_ + kBatch) judge_before(time - std::min(time, skew_ps_));
}

std::uint64_t SpuriousResends::finish() {
  judge_before(sim::kNever);
  return count_;
}

// In order of time, attempt n finds n earlier copies, and was needed if all of them have failed.
void SpuriousResends::judge_before(sim::Picos time) {
  std::ranges::sort(unjudged_, {},
                    [](const Event& event) { return std::pair(event.time, event.kind); });
  const auto end = std::ranges::lower_bound(unjudged_, time, {}, &Event::time);
  for (const Event& event : std::span(unjudged_.begin(), end)) {
    if (event.kind == Kind::kFailure) {
      ++failed_copies_[event.packet];
    } else if (event.kind == Kind::kTaken) {
      failed_copies_.erase(event.packet);
    } else {
      const auto failed = failed_copies_.find(event.packet);
      if (failed == failed_copies_.end() || failed->second < event.attempt) ++count_;
    }
  }
  unjudged_.erase(unjudged_.begin(), end);
  left_over_ = unjudged_.size();
}

void SpuriousGoBacks::on_resend(const wire::Label& label, std::uint64_t taken_pkts) {
  if (label.packet < taken_pkts) {
    ++count_;
  } else if (label.is_data) {
    last_attempts_[{label.flow, label.packet}] = label.attempt;
  }
}

void SpuriousGoBacks::on_taken(const wire::Label& label) {
  if (last_attempts_.empty()) return;
  const auto last = last_attempts_.find({label.flow, label.packet});
  if (last == last_attempts_.end()) return;
  count_ += last->second - std::min(last->second, label.attempt);
  last_attempts_.erase(last);
}

}  // namespace uenic::app
