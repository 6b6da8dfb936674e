#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "tlm/nic/model_nic.hpp"

namespace uenic::device {

/// Between the model, which never waits, and a platform's memory and cable, which may. The model's
/// accesses are only noted, and a thread makes them in order. Frames and completions keep their
/// places among them, so no ACK leaves, and no completion shows, before its data is in memory.
class FramePath : public sc_core::sc_module {
 public:
  tlm_utils::simple_initiator_socket<FramePath> dma{"dma"};
  tlm_utils::simple_initiator_socket<FramePath> tx{"tx"};
  tlm_utils::simple_target_socket<FramePath> rx{"rx"};
  /// For the host engine.
  tlm_utils::simple_target_socket<FramePath> memory{"memory"};

  SC_HAS_PROCESS(FramePath);
  FramePath(const sc_core::sc_module_name& name, sim::Calendar& calendar, nic::ModelNic& nic,
            const wire::IpAddress& address);

  /// Calls it once all the accesses so far have been made.
  void after_accesses(std::function<void()> step);

 private:
  using Bytes = std::vector<std::uint8_t>;

  void note_access(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  void note_frame(wire::DescriptorPtr& frame, sc_core::sc_time& delay);
  void run_steps();
  void run_line();
  void take_frame(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  void pass_arrival();

  sim::TargetSocket<wire::DescriptorPtr, FramePath> from_nic_{"from_nic", *this,
                                                              &FramePath::note_frame};
  sim::InitiatorSocket<wire::DescriptorPtr> to_nic_{"to_nic"};
  sim::InitiatorSocket<model::Frame> bytes_to_nic_{"bytes_to_nic"};

  sim::Calendar& calendar_;
  const nic::ModelNic& nic_;
  wire::IpAddress address_;
  std::optional<std::uint64_t> payload_address_;  // of the frame that the NIC is building
  std::deque<std::function<void()>> steps_;
  sc_core::sc_event step_added_;
  std::deque<std::pair<sim::Picos, Bytes>> leaving_;  // each with the time of its last bit
  sc_core::sc_event frame_added_;
  std::multimap<sim::Picos, Bytes> arriving_;
};

}  // namespace uenic::device
