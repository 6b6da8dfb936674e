#include "testbench/check/rules/close_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tlm/wire/nack_code.hpp"

namespace uenic::testbench {
namespace {

constexpr std::size_t kKeptLatecomers = 64;
constexpr std::int64_t kNarrowestWindow = kPsnsPerMpr;

}  // namespace

void CloseCheck::send(const Sighting& packet) {
  const wire::Pds& pds = packet.pds;
  if (!close_) {
    if (pds.is_control(wire::kCtlClose)) close_ = Close{pds.psn, packet.frame, packet.time_ns};
    return;
  }
  judge_.count(rule::kUseAfterClose);
  if (!wire::psn_later(pds.psn, close_->psn)) return;
  judge_.report(packet, rule::kUseAfterClose,
                fmt::format("PSN {} comes after the close in frame {}", pds.psn, close_->frame));
}

void CloseCheck::arrive(const Sighting& packet) {
  const wire::Pds& pds = packet.pds;
  if (close_ && close_->is_acknowledged) {
    if (latecomers_.size() == kKeptLatecomers) latecomers_.erase(latecomers_.begin());
    latecomers_.push_back({pds.psn, !pds.syn() && !packet.trimmed});
    return;
  }
  if (!pds.is_control(wire::kCtlClose)) return;
  // Beyond the window a packet may be dropped in silence, and with no ACK the capture may lack
  // the host's frames.
  const bool needs_answer =
      cack_psn_ && wire::psn_distance(pds.psn, *cack_psn_) <= kNarrowestWindow;
  if (needs_answer) judge_.count(rule::kCloseUnanswered);
  if (close_ && close_->psn == pds.psn && !close_->is_answered) {
    const std::int64_t waited_ns = packet.time_ns - close_->time_ns;
    if (!needs_answer || waited_ns <= patience_ns_) return;
    judge_.report(packet, rule::kCloseUnanswered,
                  fmt::format("repeats the close of frame {}, which has had no answer for {} ns",
                              close_->frame, waited_ns));
  }
  close_ = Close{pds.psn, packet.frame, packet.time_ns};
}

void CloseCheck::reply(const Sighting& reply) {
  const wire::Pds& pds = reply.pds;
  if (pds.probe()) return;
  has_responses_ |= reply.has_response();
  if (pds.is_ack()) cack_psn_ = pds.cack_psn;
  if (!close_) return;
  const wire::Psn psn = reply.answered_psn();
  if (close_->is_acknowledged) return check_late_reply(reply, *close_, psn);
  close_->is_answered |= psn == close_->psn;
  close_->is_acknowledged = pds.is_ack() && psn == close_->psn;
}

void CloseCheck::check_late_reply(const Sighting& reply, const Close& close, wire::Psn psn) {
  const wire::Pds& pds = reply.pds;
  const auto late = std::ranges::find(latecomers_, psn, &Latecomer::psn);
  if (late == latecomers_.end()) return;
  // A receiver that sends no responses may linger, and acknowledge duplicates meanwhile.
  if (!has_responses_ && (pds.is_nack() || !wire::psn_later(psn, close.psn))) return;
  judge_.count(rule::kUseAfterClose);
  if (pds.is_ack()) {
    return judge_.report(
        reply, rule::kUseAfterClose,
        fmt::format("acknowledges PSN {}, which arrived after the close in frame {} had its ACK",
                    psn, close.frame));
  }
  // A mismatch is right if the id has gone to another connection.
  const bool is_right = pds.nack_code == wire::kNackMismatch ||
                        (pds.nack_code == wire::kNackUnknownConnection && pds.spdcid == 0);
  if (is_right || !late->names_id) return;
  judge_.report(reply, rule::kUseAfterClose,
                fmt::format("is NACK 0x{:02X} with spdcid {}, but a closed id draws 0x0E with 0",
                            pds.nack_code, pds.spdcid));
}

}  // namespace uenic::testbench
