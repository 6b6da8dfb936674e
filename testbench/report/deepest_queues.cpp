#include "testbench/report/deepest_queues.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "testbench/report/notes.hpp"

namespace uenic::bench {

void DeepestQueues::add(sim::Picos time, std::size_t port, std::uint32_t bytes) {
  if (port >= place_of_port_.size()) place_of_port_.resize(port + 1, kNoPlace);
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

}  // namespace uenic::bench
