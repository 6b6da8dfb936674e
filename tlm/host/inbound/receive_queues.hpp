#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <set>
#include <unordered_map>

#include "tlm/host/ses_rules.hpp"

namespace uenic::host {

/// The buffers that wait for SENDs, by process and resource index.
class ReceiveQueues {
 public:
  struct Match {
    std::uint8_t code = wire::kSesReturnOk;
    std::uint8_t generation = 0;
    std::optional<WorkRequest> buffer;  ///< with success
  };

  void post(const WorkRequest& buffer);
  /// Takes the oldest buffer that serves the request's job. An ordered SEND that finds none
  /// disables its queue, and a new buffer starts the next generation, so that the SENDs which were
  /// behind it cannot overtake it.
  Match take(const wire::Ses& request, bool in_order);

 private:
  struct Queue {
    std::list<WorkRequest> buffers;
    std::set<std::uint32_t> jobs;  // that it has had a buffer for
    bool serves_any_job = false;
    bool is_disabled = false;
    std::uint8_t generation = 0;
  };

  static Match take_from(Queue& queue, const wire::Ses& request, bool in_order);

  std::unordered_map<std::uint64_t, Queue> queues_;
};

}  // namespace uenic::host
