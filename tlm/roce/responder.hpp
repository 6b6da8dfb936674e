#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <unordered_map>

#include "tlm/host/work.hpp"
#include "tlm/roce/sequence.hpp"

namespace uenic::roce {

/// The memory that an application has given to its NIC, by key.
struct Buffers {
  std::unordered_map<std::uint64_t, host::Region> regions;
  std::unordered_map<std::uint64_t, std::deque<host::WorkRequest>> receive_queues;
};

/// The half of a reliable queue pair that takes requests, strictly in order.
class Responder {
 public:
  /// SENDs fill the buffers of the receive queue with that key.
  Responder(std::uint32_t mtu_bytes, PsnSpace psns, Buffers& buffers, std::uint64_t receive_queue)
      : mtu_bytes_(mtu_bytes), psns_(psns), buffers_(buffers), receive_queue_(receive_queue) {}

  struct Response {
    std::optional<std::uint64_t> address;  ///< where the data goes
    std::optional<wire::RoceHeaders> acknowledge;
    std::optional<host::Completion> completion;  ///< of a SEND; it lacks the time
  };
  Response on_request(const wire::RoceHeaders& headers, std::uint32_t bytes);

  /// READ data.
  [[nodiscard]] bool can_send() const { return !reads_.empty(); }
  Outgoing send();

  [[nodiscard]] std::uint64_t taken_pkts() const { return expected_; }
  /// Forgets the message in progress, and expects `packet`.
  void reset(PsnSpace psns, std::uint64_t packet);

 private:
  struct Read {
    std::uint64_t first;
    std::uint64_t next;
    host::Region rest;
  };

  [[nodiscard]] wire::RoceHeaders acknowledge(std::uint64_t packet, std::uint8_t syndrome) const;
  [[nodiscard]] std::optional<host::Region> region_of(const wire::Reth& reth) const;
  Response on_duplicate(const wire::RoceHeaders& headers, std::uint64_t behind_pkts);
  Response take_data(const wire::RoceHeaders& headers, std::uint32_t bytes);
  /// The packet after its data, unless the memory is not open to it.
  std::optional<std::uint64_t> queue_read(std::uint64_t packet, const wire::Reth& reth);
  host::Completion finish_receive();

  std::uint32_t mtu_bytes_;
  PsnSpace psns_;
  Buffers& buffers_;
  std::uint64_t receive_queue_;
  std::uint64_t expected_ = 0;
  std::uint64_t first_since_reset_ = 0;
  std::uint32_t messages_ = 0;
  bool has_sent_nak_ = false;  // about expected_
  host::Region room_;          // what is left for the message in progress
  // By the packet after their last, so that a READ that is asked for again takes its old place.
  std::map<std::uint64_t, Read> reads_;
  Attempts attempts_;
};

}  // namespace uenic::roce
