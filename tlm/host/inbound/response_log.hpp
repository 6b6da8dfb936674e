#pragma once

#include <map>

#include "tlm/host/ses_rules.hpp"
#include "tlm/nic/host_side.hpp"
#include "tlm/sim/fifo.hpp"

namespace uenic::host {

/// One connection's responses, from the offer of a packet until no ACK can name it any more.
class ResponseLog {
 public:
  /// Returns the answer to the offer.
  model::Placement add(wire::Psn psn, const Response& response);
  /// One that is not here is rebuilt as the default response, with no code and no length.
  Response take(const nic::Answered& request);

 private:
  sim::Fifo<std::pair<wire::Psn, Response>> recent_;  // those that no ACK has named or passed
  std::map<wire::Psn, Response> kept_;
};

}  // namespace uenic::host
