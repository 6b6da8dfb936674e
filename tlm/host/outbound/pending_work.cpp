#include "tlm/host/outbound/pending_work.hpp"

#include <utility>

namespace uenic::host {
namespace {

constexpr sim::Picos kFirstRetryPause = 4 * sim::kMicrosecond;
constexpr std::uint8_t kMostRetryDoublings = 8;

}  // namespace

std::uint64_t PendingWork::add(const WorkRequest& work) {
  entries_.push_back({work});
  return first_ + entries_.size() - 1;
}

void PendingWork::note_error(std::uint64_t number, Status status, std::uint8_t code) {
  Entry& entry = at(number);
  if (entry.status != Status::kOk) return;
  entry.status = status;
  entry.code = code;
}

void PendingWork::end_try(std::uint64_t number, sim::Picos now, sim::Picos patience) {
  Entry& entry = at(number);
  if (entry.is_cancelled && asks_for_retry(entry.code)) {
    entry.status = Status::kAborted;
    entry.code = wire::kSesCancelled;
  }
  // A new generation says that there are buffers again, unless the last one has said so in vain.
  const bool is_stale = entry.code == wire::kSesBadGeneration;
  const bool waits = std::exchange(entry.was_stale, is_stale) || !is_stale;
  entry.is_done =
      !asks_for_retry(entry.code) || (waits && now - entry.refused_since.value_or(now) > patience);
  if (entry.is_done) return;
  if (!entry.refused_since) entry.refused_since = now;
  retries_[number] = now + (waits ? kFirstRetryPause << entry.doublings : 0);
  if (waits && entry.doublings != kMostRetryDoublings) ++entry.doublings;
}

std::optional<sim::Picos> PendingWork::retry_due() const {
  return retries_.empty() ? std::nullopt : std::optional(retries_.begin()->second);
}

std::uint64_t PendingWork::take_retry() {
  const std::uint64_t number = retries_.extract(retries_.begin()).key();
  at(number).status = Status::kOk;
  at(number).code = wire::kSesReturnOk;
  return number;
}

void PendingWork::cancel(std::uint64_t work_id) {
  for (Entry& entry : entries_) entry.is_cancelled |= entry.work.id == work_id;
  std::erase_if(retries_, [&](const auto& retry) {
    Entry& entry = at(retry.first);
    if (entry.is_cancelled) entry = {entry.work, Status::kAborted, wire::kSesCancelled, true};
    return entry.is_done;
  });
}

void PendingWork::fail(Status status) {
  retries_.clear();
  for (Entry& entry : entries_) {
    if (!entry.is_done) entry = {entry.work, status, wire::kSesUndeliverable, true};
  }
}

std::optional<Completion> PendingWork::take_completion(sim::Picos now) {
  if (entries_.empty() || !entries_.front().is_done) return std::nullopt;
  const Entry& entry = entries_.front();
  const Completion completion{
      entry.work.id, entry.work.operation, entry.status, entry.work.bytes, now, entry.code};
  entries_.pop_front();
  ++first_;
  return completion;
}

}  // namespace uenic::host
