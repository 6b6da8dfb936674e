#include "app/report/deepest_queues.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "app/report/notes.hpp"

namespace uenic::app {

void DeepestQueues::add(sim::Picos time, std::size_t port, std::uint32_t bytes) {
  if (port >= place_of_port_.size()) place_of_port_.resize(port + 1, kNoPlace);
  const Sample sample{time, static_cast<std::uint32_t>(port), bytes};
  if (lookahead_ == 0) return take(sample);
  held_.push_back(sample);
  if (held_.size() >= release_size_) release_before(time - std::min(time, lookahead_));
}

// Which port overtakes which depends on the order. Most samples are of ports that overtake none,
// and need no sorting.
void DeepestQueues::release_before(sim::Picos time) {
  constexpr std::size_t kBatchSamples = 4096;
  std::vector<bool> may_join(place_of_port_.size());
  bool any_may_join = false;
  for (const Sample& sample : held_) {
    if (sample.bytes > admission_bytes_ && place_of_port_[sample.port] == kNoPlace) {
      may_join[sample.port] = any_may_join = true;
    }
  }
  std::vector<Sample> due;
  std::erase_if(held_, [&](const Sample& sample) {
    if (sample.time >= time) return false;
    if (place_of_port_[sample.port] != kNoPlace || may_join[sample.port]) due.push_back(sample);
    return true;
  });
  if (any_may_join) {
    std::ranges::stable_sort(due, {},
                             [](const Sample& one) { return std::pair(one.time, one.port); });
  }
  for (const Sample& sample : due) take(sample);
  release_size_ = 3 * held_.size() + kBatchSamples;
}

void DeepestQueues::take(const Sample& sample) {
  const auto [time, port, bytes] = sample;
  if (place_of_port_[port] == kNoPlace && !admit(port, bytes)) return;
  Queue& queue = queues_[place_of_port_[port]];
  queue.peak_bytes = std::max(queue.peak_bytes, bytes);
  queue.depth_bytes.add(time, bytes);
}

bool DeepestQueues::admit(std::size_t port, std::uint32_t bytes) {
  if (bytes <= admission_bytes_) return false;
  if (queues_.size() < kFollowed) {
    place_of_port_[port] = static_cast<std::uint8_t>(queues_.size());
    queues_.push_back({.port = port});
    return true;
  }
  Queue& shallowest = *std::ranges::min_element(queues_, {}, &Queue::peak_bytes);
  admission_bytes_ = shallowest.peak_bytes;
  if (bytes <= admission_bytes_) return false;
  std::swap(place_of_port_[port], place_of_port_[shallowest.port]);
  shallowest = {.port = port, .joined_late = true};
  return true;
}

Panel DeepestQueues::panel(const std::function<std::string(std::size_t)>& port_name,
                           sim::Picos end) const {
  std::vector<const Queue*> shown;
  shown.reserve(queues_.size());
  for (const Queue& queue : queues_) shown.push_back(&queue);
  std::ranges::sort(shown, [](const Queue* a, const Queue* b) {
    return std::tie(b->peak_bytes, a->port) < std::tie(a->peak_bytes, b->port);
  });

  std::string note;
  if (shown.size() > kShown) {
    shown.resize(kShown);
    note = fmt::format("The {} ports with the highest peaks.", kShown);
  }
  if (std::ranges::any_of(shown, &Queue::joined_late)) {
    add_sentence(note, fmt::format("A line starts when its port joins the {} deepest.", kFollowed));
  }
  std::vector<EnvelopeSeries> series;
  series.reserve(shown.size());
  for (const Queue* queue : shown) {
    series.push_back({&queue->depth_bytes, port_name(queue->port), SeriesStyle::kSteps, end});
  }
  return with_envelopes({kTitle, "KB", note}, series, 1000);
}

}  // namespace uenic::app
