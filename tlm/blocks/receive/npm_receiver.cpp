#include "tlm/blocks/receive/npm_receiver.hpp"

namespace uenic::model {

void NpmReceiver::process(Payload& report) {
  if (!report) return;
  const std::uint32_t id = report->switch_id;
  std::optional<Last>& last = last_[(id ^ id >> 6) % last_.size()];
  if (last && last->switch_id == id && static_cast<std::int16_t>(report->seq - last->seq) <= 0) {
    report.reset();
  } else {
    last = {id, report->seq};
  }
}

Event event_of(const wire::NpmRecord& record, const Config& config) {
  // A flow that has nothing in the queue is not to blame for it, unless the queue drops.
  const std::uint32_t depth_bytes = record.flow_depth == 0 ? 0 : record.queue_depth;
  Event event{.kind = EventKind::kNpm, .pdcid = record.pdcid, .probe = true, .npm_level = 1};
  if (depth_bytes > config.npm_low_bytes) event.npm_level = 2;
  if (depth_bytes > config.npm_high_bytes || record.drop_prob != 0) event.npm_level = 3;
  return event;
}

}  // namespace uenic::model
