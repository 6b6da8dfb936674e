#include "testbench/check/rules/header_rules.hpp"

#include <fmt/core.h>

#include "tlm/wire/names.hpp"

namespace uenic::testbench {
namespace {

/// Empty for a sound packet.
std::string_view control_fault(const wire::Pds& pds) {
  switch (pds.next_hdr) {
    case wire::kCtlNoOp:
    case wire::kCtlNegotiation:
      return pds.ack_request() ? "" : "must set AR";
    case wire::kCtlCloseRequest:
      if (!pds.ack_request()) return "must set AR";
      break;
    case wire::kCtlClose:  // SUET's has no AR, and the reference provider acknowledges it
    case wire::kCtlAckRequest:
      break;
    case wire::kCtlProbe:
      if (pds.syn()) return "";  // the extension's, whose PSN gives the connection's start
      [[fallthrough]];
    case wire::kCtlClearRequest:
      if (pds.psn != 0) return "must have PSN 0";
      break;
    case wire::kCtlClear:
    case wire::kCtlCredit:
    case wire::kCtlCreditRequest:
      if (pds.psn != 0) return "must have PSN 0";
      if (pds.ack_request()) return "must not set AR";
      break;
    default:
      return "must not be sent";
  }
  return pds.syn() ? "must not set SYN" : "";
}

}  // namespace

void check_sent_header(const Sighting& packet, const Judge& judge) {
  const wire::Pds& pds = packet.pds;
  if (pds.is_control()) {
    judge.count(rule::kControlFormat);
    if (const std::string_view fault = control_fault(pds); !fault.empty()) {
      judge.report(packet, rule::kControlFormat,
                   fmt::format("control packet {} ({}) {}", pds.next_hdr,
                               wire::name_in(wire::kControlNames, pds.next_hdr), fault));
    }
  } else if (pds.is_request() && pds.syn() && wire::carries_read_data(pds.next_hdr)) {
    judge.count(rule::kReturnDirection);
    judge.report(packet, rule::kReturnDirection,
                 "READ data has SYN, but must return on the connection that asked for it");
  }
}

}  // namespace uenic::testbench
