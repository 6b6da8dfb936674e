#include "app/run/results/congestion_log.hpp"

#include <algorithm>

#include "tlm/fabric/faults/dice.hpp"

namespace uenic::app {

void CongestionLog::stop() {
  count_recoveries(sim::kNever);
  if (queues_above_ != 0) result_.milestones.drained.reset();
  for (const auto& [place, since_ps] : pauses_) result_.pauses.add(result_.end_ps - since_ps);
}

void CongestionLog::on_threshold(sim::Picos time, bool is_above) {
  Milestones& milestones = result_.milestones;
  if (is_above) {
    ++queues_above_;
    keep_first(milestones.threshold_crossed, time);
  } else {
    --queues_above_;
    milestones.drained = std::max(milestones.drained.value_or(0), time);
  }
}

void CongestionLog::on_pause(sim::Picos time, std::size_t port, unsigned priority, bool begins) {
  Milestones& milestones = result_.milestones;
  if (begins) {
    keep_first(milestones.first_pause, time);
    pauses_[{port, priority}] = time;
    return;
  }
  keep_first(milestones.first_resume, time);
  milestones.last_resume = time;
  result_.pauses.add(time - pauses_.extract({port, priority}).mapped());
}

void CongestionLog::on_loss(sim::Picos time, const wire::Descriptor& frame) {
  const wire::Label& label = frame.label;
  if (!label.is_data || fabric::is_reply(frame)) return;
  count_recoveries(time - std::min(time, lookahead_));
  sim::Picos& first = lost_.try_emplace({label.flow, label.packet}, time).first->second;
  first = std::min(first, time);
}

void CongestionLog::count_recoveries(sim::Picos time) {
  for (; !delivered_.empty() && delivered_.front().first < time; delivered_.pop_front()) {
    const auto& [delivered_ps, packet] = delivered_.front();
    const auto entry = lost_.find(packet);
    if (entry == lost_.end()) continue;
    if (entry->second <= delivered_ps) result_.recoveries.add(delivered_ps - entry->second);
    lost_.erase(entry);
  }
}

}  // namespace uenic::app
