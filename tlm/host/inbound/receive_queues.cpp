#include "tlm/host/inbound/receive_queues.hpp"

#include <algorithm>
#include <utility>

namespace uenic::host {

void ReceiveQueues::post(const WorkRequest& buffer) {
  Queue& queue = queues_[buffer.key];
  queue.buffers.push_back(buffer);
  if (const std::optional<std::uint32_t>& job = buffer.addressing.job) {
    queue.jobs.insert(*job);
  } else {
    queue.serves_any_job = true;
  }
  if (std::exchange(queue.is_disabled, false)) ++queue.generation;
}

ReceiveQueues::Match ReceiveQueues::take(const wire::Ses& request, bool in_order) {
  const auto entry = queues_.try_emplace(endpoint_of(request)).first;
  Queue& queue = entry->second;
  Match match = take_from(queue, request, in_order);
  match.generation = queue.generation;
  if (queue.buffers.empty() && queue.jobs.empty() && !queue.is_disabled && queue.generation == 0) {
    queues_.erase(entry);
  }
  return match;
}

ReceiveQueues::Match ReceiveQueues::take_from(Queue& queue, const wire::Ses& request,
                                              bool in_order) {
  if (!queue.serves_any_job && !queue.jobs.empty() && !queue.jobs.contains(request.job_id)) {
    return {wire::kSesBadJob};
  }
  if (in_order && queue.is_disabled) return {wire::kSesDisabledGeneration};
  if (in_order && request.ri_generation != queue.generation) return {wire::kSesBadGeneration};
  const auto buffer = std::ranges::find_if(queue.buffers, [&request](const WorkRequest& work) {
    return work.addressing.job.value_or(request.job_id) == request.job_id;
  });
  if (buffer == queue.buffers.end()) {
    queue.is_disabled |= in_order;
    return {wire::kSesNoMatch};
  }
  Match match{admission_of(request, {buffer->addressing.job, {}, buffer->addressing.is_absolute})};
  if (match.code != wire::kSesReturnOk) return match;
  if (buffer->bytes < request.request_length) return {wire::kSesTooLong};
  match.buffer = *buffer;
  queue.buffers.erase(buffer);
  return match;
}

}  // namespace uenic::host
