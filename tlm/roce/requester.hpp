#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "tlm/host/work.hpp"
#include "tlm/roce/config.hpp"
#include "tlm/roce/sequence.hpp"

namespace uenic::roce {

/// The half of a reliable queue pair that sends requests, and recovers from their loss.
class Requester {
 public:
  Requester(const NicConfig& config, PsnSpace psns) : config_(config), psns_(psns) {}

  void post(const host::WorkRequest& work);
  [[nodiscard]] bool can_send() const {
    return state_ == State::kReady && next_ < end_ && next_ - done_ < kMaxOutstandingPkts / 2;
  }
  Outgoing send(sim::Picos now);

  void on_acknowledge(const wire::RoceHeaders& headers, sim::Picos now);
  /// Where the data belongs, if it is the packet that is due.
  std::optional<std::uint64_t> on_read_data(std::uint32_t psn, std::uint32_t bytes, sim::Picos now);

  /// Of the ACK timeout, or in the error state of the reset.
  [[nodiscard]] sim::Picos deadline() const { return deadline_ps_; }
  [[nodiscard]] bool awaits_reset() const { return state_ == State::kError; }
  void on_timeout(sim::Picos now) { retry(done_, now); }

  struct Restart {
    PsnSpace psns;
    std::uint64_t packet;        ///< the first of the first message that did not arrive whole
    std::uint64_t placed_again;  ///< how many of its packets had arrived
  };
  /// Leaves the error state. The peer's application tells how many packets its responder took.
  Restart reset(std::uint64_t taken_pkts);

  /// Call it until there is none, after anything that may have finished work.
  std::optional<host::Completion> take_completion(sim::Picos now);
  [[nodiscard]] bool is_idle() const { return messages_.empty(); }

 private:
  enum class State : std::uint8_t { kReady, kError, kFailed };
  struct Message {
    host::WorkRequest work;
    std::uint64_t first;
    std::uint64_t end;

    [[nodiscard]] bool is_read() const { return work.operation == host::Operation::kRead; }
  };

  [[nodiscard]] const Message& message_of(std::uint64_t packet) const;
  /// The packet, if it has been sent and is not done.
  [[nodiscard]] std::optional<std::uint64_t> outstanding(std::uint32_t psn) const;
  [[nodiscard]] std::uint32_t bytes_in(const Message& message, std::uint64_t first,
                                       std::uint64_t end) const;
  void acknowledge_before(std::uint64_t packet, sim::Picos now);
  void advance_to(std::uint64_t packet, sim::Picos now);
  void retry(std::uint64_t packet, sim::Picos now);
  void fail(host::Status status);

  const NicConfig& config_;
  PsnSpace psns_;
  std::deque<Message> messages_;
  Attempts attempts_;
  // Each is the number of the first packet that is not:
  std::uint64_t done_ = 0;          // acknowledged, or for a READ answered, with all before it
  std::uint64_t acknowledged_ = 0;  // covered by an ACK, which can pass a READ's data
  std::uint64_t next_ = 0;          // sent in this pass
  std::uint64_t asked_ = 0;         // covered by a request for an answer in this pass
  std::uint64_t sent_ = 0;          // sent at all
  std::uint64_t end_ = 0;           // posted
  State state_ = State::kReady;
  host::Status failure_ = host::Status::kOk;
  sim::Picos deadline_ps_ = sim::kNever;
  std::uint32_t retries_ = 0;
  bool has_retried_ = false;  // since the last progress
};

}  // namespace uenic::roce
