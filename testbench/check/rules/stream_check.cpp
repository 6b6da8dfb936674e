#include "testbench/check/rules/stream_check.hpp"

#include <fmt/core.h>

#include <utility>

namespace uenic::testbench {
namespace {

bool is_in_reach(wire::Psn psn, wire::Psn start) { return psn - start < kWidestWindow; }

}  // namespace

StreamCheck::StreamCheck(const Sighting& first, const Setup& setup, StreamCheck* forward,
                         const Judge& judge)
    : judge_(judge),
      setup_(setup),
      forward_serial_(forward != nullptr ? forward->setup_.serial : 0),
      from_start_(forward != nullptr
                      ? forward->from_start_ && forward->delivery_.start() == first.pds.psn &&
                            !first.pds.retx()
                      : first.is_very_first()),
      delivery_(first, setup.vantage, from_start_, judge),
      clears_(judge, setup.sees_all),
      responses_(judge, first.pds.psn, from_start_),
      close_(judge, setup.close_patience_ns) {
  if (forward == nullptr) return;
  receiver_id_ = first.pds.dpdcid;
  // An initiator learns nothing from a packet that it refuses.
  if (first.pds.is_control() || wire::carries_read_data(first.pds.next_hdr)) {
    forward->receiver_id_ = first.pds.spdcid;
  }
  return_start_ = forward->delivery_.start();
  // Its sender can have had ACKs before the capture began.
  setup_.sees_all &= forward->from_start_;
}

void StreamCheck::request(const Sighting& packet, std::int64_t heard_ns) {
  delivery_.request(packet, heard_ns);
  if (setup_.vantage == Vantage::kSender) {
    if (!packet.pds.syn()) receiver_id_ = packet.pds.dpdcid;
    if (forward_serial_ != 0) check_return(packet);
    clears_.send(packet, heard_ns);
    close_.send(packet);
  } else if (setup_.vantage == Vantage::kReceiver) {
    responses_.arrive(packet);
    close_.arrive(packet);
  }
}

void StreamCheck::control(const Sighting& packet, std::int64_t heard_ns) {
  const wire::Pds& pds = packet.pds;
  // The id can have gone to a connection that has not yet used a PSN in this direction.
  if (pds.syn() ? delivery_.start() != pds.start_psn()
                : receiver_id_.value_or(pds.dpdcid) != pds.dpdcid) {
    return clears_.end();
  }
  delivery_.control(packet);
  if (setup_.vantage == Vantage::kSender) clears_.send(packet, heard_ns);
  if (setup_.vantage != Vantage::kReceiver) return;
  responses_.arrive(packet);
  if (pds.is_control(wire::kCtlAckRequest)) close_.arrive(packet);
}

void StreamCheck::reply(const Sighting& reply) {
  const wire::Pds& pds = reply.pds;
  const bool at_sender = setup_.vantage == Vantage::kSender;
  if (at_sender && pds.is_ack() && receiver_id_.value_or(pds.spdcid) != pds.spdcid) return;
  const bool is_credited = delivery_.reply(reply);
  if (is_credited && !receiver_id_) receiver_id_ = pds.spdcid;
  if (at_sender) {
    if (pds.is_ack()) clears_.ack(reply, is_credited);
    if (reply.is_fatal_nack()) clears_.end();
  } else if (setup_.vantage == Vantage::kReceiver) {
    responses_.reply(reply);
    close_.reply(reply);
  }
}

void StreamCheck::counter_control(const Sighting& packet) {
  if (setup_.vantage != Vantage::kSender || receiver_id_ != packet.pds.spdcid) return;
  if (packet.pds.is_control(wire::kCtlClearRequest)) clears_.ask(packet);
  if (packet.pds.is_control(wire::kCtlClose)) clears_.end();
}

bool StreamCheck::is_returned_by(const Sighting& packet) const {
  const std::optional<wire::Psn> start = delivery_.start();
  if (!start || receiver_id_.value_or(packet.pds.spdcid) != packet.pds.spdcid) return false;
  // Out of reach, a packet that arrives can be a late one of the ids' previous use.
  const bool is_hosts = setup_.vantage != Vantage::kSender;
  return is_in_reach(packet.pds.psn, *start) ||
         (is_hosts && receiver_id_ && !delivery_.is_closed() && !packet.pds.retx());
}

bool StreamCheck::lacks(const Sighting& packet) const {
  return (from_start_ || !packet.pds.retx()) && !delivery_.has_seen(packet.pds.psn);
}

void StreamCheck::check_return(const Sighting& packet) {
  const wire::Pds& pds = packet.pds;
  judge_.count(rule::kReturnDirection);
  if (pds.is_request() && !wire::carries_read_data(pds.next_hdr)) {
    judge_.report(packet, rule::kReturnDirection,
                  fmt::format("has next_hdr {}, but only READ data and control packets return",
                              pds.next_hdr));
  }
  const std::optional<wire::Psn> start = std::exchange(return_start_, std::nullopt);
  if (!start || pds.psn == *start) return;
  // A later PSN is right if clear_psn owns up to the packets before it.
  const bool skips = setup_.sees_all && pds.is_request() && pds.clear_psn() != *start - 1;
  if (is_in_reach(pds.psn, *start) && !skips) return;
  judge_.report(packet, rule::kReturnDirection,
                fmt::format("the return direction starts at PSN {}, but the connection at {}",
                            pds.psn, *start));
}

}  // namespace uenic::testbench
