#include "testbench/check/rules/response_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "tlm/wire/nack_code.hpp"
#include "tlm/wire/names.hpp"

namespace uenic::testbench {
namespace {

/// What a target makes up for a duplicate once it has forgotten the first copy.
bool is_rebuilt(const wire::Ses& response) {
  return response.opcode == wire::kSesDefaultResponse &&
         response.return_code == wire::kSesReturnNull;
}

std::string response_text(const wire::Ses& response) {
  return fmt::format(
      "{} with {} and length {}", wire::name_in(wire::kResponseNames, response.opcode),
      wire::name_in(wire::kReturnCodeNames, response.return_code), response.modified_length);
}

}  // namespace

void ResponseCheck::arrive(const Sighting& packet) {
  const wire::Pds& pds = packet.pds;
  if (pds.is_control(wire::kCtlClear)) clear(index_of(pds.payload));
  if (pds.is_control(wire::kCtlClose)) clear(std::numeric_limits<Index>::max());
  if (pds.is_request()) {
    is_ordered_ = pds.is_ordered();
    clear(index_of(pds.clear_psn()));
  }
  const Index index = index_of(pds.psn);
  if (pds.takes_psn()) {
    highest_ = std::max(highest_, index);
    if (!packet.trimmed) note_packet(packet, arrivals_[index]);
  } else if (pds.is_control(wire::kCtlAckRequest) && index <= highest_ + kWidestWindow) {
    arrivals_[index].is_queried = true;
  }
  const Index oldest =
      std::max(highest_ - kWidestWindow, accepted_.value_or(highest_ - kWidestWindow)) -
      kKeptBehind;
  arrivals_.erase(arrivals_.begin(), arrivals_.lower_bound(oldest));
}

void ResponseCheck::reply(const Sighting& reply) {
  const wire::Pds& pds = reply.pds;
  if (pds.is_nack()) return check_expected(reply);
  has_responses_ |= reply.has_response();
  // A false cack_psn is another rule's finding, and must not lead to more here.
  if (const Index cack = index_of(pds.cack_psn); cack <= highest_) {
    accepted_ = std::max(accepted_.value_or(cack), cack);
  }
  if (pds.probe()) return check_bare(reply);

  const auto found = arrivals_.find(index_of(pds.ack_psn()));
  if (found == arrivals_.end() || !found->second.is_whole || found->second.is_ambiguous) return;
  Arrival& request = found->second;
  if (request.is_control) {
    if (!request.is_queried) check_bare(reply);
  } else if (check_echo(reply, request)) {
    check_kept(reply, found->first, request);
  }
}

ResponseCheck::Index ResponseCheck::index_of(wire::Psn psn) const {
  return highest_ + wire::psn_distance(psn, static_cast<wire::Psn>(highest_));
}

void ResponseCheck::note_packet(const Sighting& packet, Arrival& arrival) {
  Arrival copy{.is_whole = true, .is_control = packet.pds.is_control()};
  if (packet.ses_extent != wire::SesExtent::kNone) {
    copy.message_id = packet.ses.message_id;
    copy.is_read =
        packet.pds.next_hdr == wire::kNextHdrRequest && packet.ses.opcode == wire::kSesRead;
  }
  if (packet.ses_extent == wire::SesExtent::kWhole) copy.job_id = packet.ses.job_id;
  if (arrival.is_whole) {
    arrival.is_ambiguous |= copy.is_control != arrival.is_control ||
                            copy.message_id != arrival.message_id || copy.job_id != arrival.job_id;
  } else {
    copy.is_queried = arrival.is_queried;
    arrival = copy;
  }
}

void ResponseCheck::clear(Index through) {
  cleared_ = std::max(cleared_.value_or(through), through);
}

void ResponseCheck::check_bare(const Sighting& ack) {
  judge_.count(rule::kResponseToControl);
  if (ack.pds.next_hdr == wire::kNextHdrNone) return;
  judge_.report(ack, rule::kResponseToControl,
                fmt::format("answers a control packet, but has next_hdr {}", ack.pds.next_hdr));
}

bool ResponseCheck::check_echo(const Sighting& ack, const Arrival& request) {
  if (ack.ses_extent == wire::SesExtent::kNone || !request.message_id) return true;
  const wire::Ses& response = ack.ses;
  const bool is_whole = ack.ses_extent == wire::SesExtent::kWhole;
  // With data, message_id may be the target's own, and then another field names the request.
  const bool has_data = ack.pds.next_hdr == wire::kNextHdrResponseWithData;
  if ((has_data && !is_whole) || (is_rebuilt(response) && request.is_queried)) return true;
  judge_.count(rule::kWrongResponse);
  const auto report = [&](std::string_view field, std::uint32_t given, std::uint32_t wanted) {
    judge_.report(ack, rule::kWrongResponse,
                  fmt::format("the response to PSN {} has {} {}, but the request has {}",
                              ack.pds.ack_psn(), field, given, wanted));
    return false;
  };
  if (response.message_id != *request.message_id &&
      !(has_data && response.read_request_message_id == *request.message_id)) {
    return report("message_id", response.message_id, *request.message_id);
  }
  if (!is_whole || !request.job_id || response.job_id == *request.job_id) return true;
  return (is_rebuilt(response) && response.job_id == 0) ||
         report("job_id", response.job_id, *request.job_id);
}

void ResponseCheck::check_kept(const Sighting& ack, Index index, Arrival& request) {
  if (ack.has_response() && ack.ses_extent != wire::SesExtent::kWhole) return;
  if (cleared_ >= index) return;
  const wire::Ses& response = ack.ses;
  const bool is_result =
      response.opcode == wire::kSesResponse || response.opcode == wire::kSesResponseWithData;
  if (!request.kept) {
    if (ack.pds.asks_clear() && is_result) request.kept = Kept{ack.frame, response};
    return;
  }
  judge_.count(rule::kResponseChanged);
  // A target may read memory again for a READ, and then find that it has changed or is gone.
  if (request.is_read ? is_result : response == request.kept->response) return;
  judge_.report(
      ack, rule::kResponseChanged,
      fmt::format("PSN {} is not cleared, and had {} in frame {}, but now has {}",
                  ack.pds.ack_psn(), response_text(request.kept->response), request.kept->frame,
                  ack.has_response() ? response_text(response) : "no response"));
}

void ResponseCheck::check_expected(const Sighting& nack) {
  const wire::Pds& pds = nack.pds;
  const wire::NackReaction reaction = wire::nack_reaction(pds.nack_code);
  const bool goes_on =
      reaction == wire::NackReaction::kResend || reaction == wire::NackReaction::kLater;
  if (!is_ordered_ || !goes_on || pds.spdcid == 0) return;
  // The reference provider leaves 0 there, but it reorders and knows no trimming.
  const bool needs_payload = pds.nack_code == wire::kNackOutOfOrder ||
                             pds.nack_code == wire::kNackTrimmed ||
                             pds.nack_code == wire::kNackTrimmedLastHop;
  if (pds.payload == 0 && !(needs_payload && has_responses_)) return;
  judge_.count(rule::kWrongNackPayload);
  const Index expected = index_of(pds.payload);
  const auto report = [&](const std::string& reason) {
    judge_.report(nack, rule::kWrongNackPayload,
                  fmt::format("the payload expects PSN {}, {}", pds.payload, reason));
  };
  const std::optional<Index> accepted = accepted_ || !start_ ? accepted_ : *start_ - 1;
  if (accepted >= expected) return report("which lies before the first that is unacknowledged");
  if (pds.nack_code == wire::kNackOutOfOrder && expected >= index_of(pds.nack_psn)) {
    return report(fmt::format("so PSN {} is not early", pds.nack_psn));
  }
  if (!start_ || !accepted) return;
  for (Index index = *accepted + 1; index < expected; ++index) {
    const auto found = arrivals_.find(index);
    if (found != arrivals_.end() && found->second.is_whole) continue;
    return report(fmt::format("but PSN {} has not arrived", static_cast<wire::Psn>(index)));
  }
}

}  // namespace uenic::testbench
