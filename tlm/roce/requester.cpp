#include "tlm/roce/requester.hpp"

#include <algorithm>

namespace uenic::roce {
namespace {

/// A longer READ takes several requests, so that its PSNs stay comparable.
constexpr std::uint64_t kMaxReadPkts = kMaxOutstandingPkts / 2;

}  // namespace

void Requester::post(const host::WorkRequest& work) {
  const std::uint64_t first = end_;
  end_ += host::packets_in(work.bytes, config_.mtu_bytes);
  messages_.push_back({work, first, end_});
}

const Requester::Message& Requester::message_of(std::uint64_t packet) const {
  return *std::ranges::upper_bound(messages_, packet, {}, &Message::end);
}

std::uint32_t Requester::bytes_in(const Message& message, std::uint64_t first,
                                  std::uint64_t end) const {
  return static_cast<std::uint32_t>(
      std::min(message.work.bytes - (first - message.first) * config_.mtu_bytes,
               (end - first) * config_.mtu_bytes));
}

Outgoing Requester::send(sim::Picos now) {
  const std::uint64_t packet = next_;
  const Message& message = message_of(packet);
  const host::WorkRequest& work = message.work;
  const std::uint64_t index = packet - message.first;
  const std::uint64_t offset = index * config_.mtu_bytes;
  Outgoing out{.label = {.attempt = attempts_.count(packet), .packet = packet}};
  wire::Bth& bth = out.headers.bth;
  bth.psn = psns_.psn_of(packet);
  if (message.is_read() || (index == 0 && work.operation == host::Operation::kWrite)) {
    out.headers.reth = {work.remote_offset + offset, static_cast<std::uint32_t>(work.key),
                        work.bytes};
  }

  if (message.is_read()) {
    next_ = std::min(message.end, packet - index % kMaxReadPkts + kMaxReadPkts);
    bth.opcode = wire::kRoceReadRequest;
    bth.ack_request = true;
    out.headers.reth->length = bytes_in(message, packet, next_);
  } else {
    const bool is_last = ++next_ == message.end;
    bth.opcode = (work.operation == host::Operation::kSend ? kSendOpcodes : kWriteOpcodes)
                     .pick(index == 0, is_last);
    bth.ack_request = is_last || next_ % config_.ack_every_pkts == 0;
    out.label.is_data = true;
    out.address = work.local_address + offset;
    out.bytes = bytes_in(message, packet, next_);
  }
  sent_ = std::max(sent_, next_);
  if (bth.ack_request) {
    asked_ = next_;
    deadline_ps_ = std::min(deadline_ps_, now + config_.recovery.ack_timeout_ps);
  }
  return out;
}

std::optional<std::uint64_t> Requester::outstanding(std::uint32_t psn) const {
  const std::int32_t distance = psns_.beyond(psn, done_);
  if (state_ != State::kReady || distance < 0) return std::nullopt;
  const std::uint64_t packet = done_ + static_cast<std::uint64_t>(distance);
  return packet < sent_ ? std::optional(packet) : std::nullopt;
}

// An ACK names the last packet taken, and a NAK the first that was not.
void Requester::on_acknowledge(const wire::RoceHeaders& headers, sim::Picos now) {
  const std::optional<std::uint64_t> packet = outstanding(headers.bth.psn);
  if (!packet || !headers.aeth) return;
  const std::uint8_t syndrome = headers.aeth->syndrome;
  if (syndrome == wire::kSyndromeAck) return acknowledge_before(*packet + 1, now);
  acknowledge_before(*packet, now);
  if (syndrome == wire::kSyndromeSequenceError) return retry(*packet, now);
  fail(host::Status::kRefused);
}

std::optional<std::uint64_t> Requester::on_read_data(std::uint32_t psn, std::uint32_t bytes,
                                                     sim::Picos now) {
  const std::optional<std::uint64_t> packet = outstanding(psn);
  if (!packet) return std::nullopt;
  const Message& message = message_of(*packet);
  if (!message.is_read() || bytes != bytes_in(message, *packet, *packet + 1)) return std::nullopt;
  acknowledge_before(*packet, now);
  if (*packet != done_) {  // a gap stands for a NAK, which the responder cannot know to send
    if (!has_retried_) retry(done_, now);
    return std::nullopt;
  }
  advance_to(done_ + 1, now);
  acknowledge_before(acknowledged_, now);
  return message.work.local_address + (*packet - message.first) * config_.mtu_bytes;
}

void Requester::acknowledge_before(std::uint64_t packet, sim::Picos now) {
  acknowledged_ = std::max(acknowledged_, packet);
  while (done_ < acknowledged_) {
    const Message& message = message_of(done_);
    if (message.is_read()) break;
    advance_to(std::min(acknowledged_, message.end), now);
  }
}

void Requester::advance_to(std::uint64_t packet, sim::Picos now) {
  // After a reset the whole message is sent again, so only a whole one is progress.
  if (config_.recovery.mode == Recovery::kGoBackN || packet == message_of(done_).end) {
    retries_ = 0;
    attempts_.forget_before(packet);
  }
  done_ = packet;
  next_ = std::max(next_, done_);
  deadline_ps_ = done_ < asked_ ? now + config_.recovery.ack_timeout_ps : sim::kNever;
  has_retried_ = false;
}

void Requester::retry(std::uint64_t packet, sim::Picos now) {
  const RecoveryConfig& recovery = config_.recovery;
  if (retries_++ == recovery.retry_count) return fail(host::Status::kRetryCount);
  has_retried_ = true;
  if (recovery.mode == Recovery::kQpError) {
    state_ = State::kError;
    deadline_ps_ = now + recovery.reset_time_ps;
    return;
  }
  next_ = std::min(next_, packet);
  asked_ = std::min(asked_, next_);
  deadline_ps_ = done_ < asked_ ? now + recovery.ack_timeout_ps : sim::kNever;
}

// The new PSNs follow all the old ones, so whatever is still in flight passes for a duplicate.
Requester::Restart Requester::reset(std::uint64_t taken_pkts) {
  acknowledge_before(taken_pkts, 0);
  const std::uint64_t first = done_ < end_ ? message_of(done_).first : end_;
  const std::uint64_t placed_again = done_ - first;
  psns_.first_psn += static_cast<std::uint32_t>(sent_ - first);
  done_ = acknowledged_ = next_ = asked_ = sent_ = first;
  state_ = State::kReady;
  deadline_ps_ = sim::kNever;
  has_retried_ = false;
  return {psns_, first, placed_again};
}

void Requester::fail(host::Status status) {
  state_ = State::kFailed;
  failure_ = status;
  deadline_ps_ = sim::kNever;
}

std::optional<host::Completion> Requester::take_completion(sim::Picos now) {
  if (messages_.empty()) return std::nullopt;
  const host::WorkRequest work = messages_.front().work;
  const bool is_done = messages_.front().end <= done_;
  if (!is_done && state_ != State::kFailed) return std::nullopt;
  messages_.pop_front();
  return {{work.id, work.operation, is_done ? host::Status::kOk : failure_, work.bytes, now}};
}

}  // namespace uenic::roce
