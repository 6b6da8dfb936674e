#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "tlm/nic/nic.hpp"
#include "tlm/nic/pipeline.hpp"

namespace uenic::nic {

/// The NIC as a free-running model. It has no clock: a call runs its event through all the blocks
/// at once, at the time that it would pass the arbiter, and one SystemC event serves all timers.
/// Walks and resends take no cycles from the inputs, where the RTL's share the arbiter with them.
class ModelNic : public Nic {
 public:
  SC_HAS_PROCESS(ModelNic);
  ModelNic(const sc_core::sc_module_name& name, const Hardware& hardware,
           const sc_core::sc_time& cycle);

  void finish() override;

 private:
  void receive(Frame& frame, sc_core::sc_time& delay) override;
  void note_send(Send& send, sc_core::sc_time& delay) override;
  bool write(const Write& write, sc_core::sc_time& delay) override;
  std::optional<std::uint32_t> read(std::uint32_t address, sc_core::sc_time& delay) override;

  /// Issues an input in the first free cycle from `delay` on; returns the delay until that ends.
  sc_core::sc_time issue(const Event& event, const sc_core::sc_time& delay, std::uint64_t tag);
  Txn run(Event event, std::uint64_t tag = 0);
  void walk(std::uint16_t slot, std::optional<std::uint64_t> tick_ns);
  void on_tick();
  void schedule_tick();

  Hardware hardware_;
  sc_core::sc_time cycle_;
  Pipeline pipeline_;
  sc_core::sc_time arbiter_free_at_;
  std::uint64_t now_ns_ = 0;                         // of the events being run
  std::multimap<std::uint64_t, std::uint16_t> due_;  // slots, by the tick of their next walk
  std::vector<Event> proposals_;
  sc_core::sc_event tick_;
};

}  // namespace uenic::nic
