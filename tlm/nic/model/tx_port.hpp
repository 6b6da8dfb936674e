#pragma once

#include "tlm/nic/mac.hpp"
#include "tlm/nic/model/core.hpp"

namespace uenic::nic {

/// The time that frames take to leave, as in the RTL's frame_streamer and the MAC behind it.
class TxPort {
 public:
  TxPort(ModelCore& core, wire::Framing framing) : core_(core), mac_(framing) {}

  /// Returns from when on it no longer holds up a turn.
  sim::Picos transmit(wire::DescriptorPtr frame, sim::Picos ready);

 private:
  ModelCore& core_;
  Mac mac_;
};

}  // namespace uenic::nic
