#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <cstdint>
#include <optional>
#include <systemc>

#include "tlm/nic/inputs.hpp"
#include "tlm/sim/sockets.hpp"

namespace uenic::nic {

/// An event and all that came of it.
struct Commit {
  Txn txn;
  std::uint64_t time_ns = 0;  ///< when it passed the arbiter, from time zero
  std::uint64_t tag = 0;      ///< of its Frame or Send
};

/// The outside of a NIC, whether the model or the RTL is behind it. Calls come from SystemC threads
/// and may wait. Inputs take effect in the order of the calls.
class Nic : public sc_core::sc_module {
 public:
  /// The registers, by the base protocol: whole, aligned words only.
  tlm_utils::simple_target_socket<Nic> csr{"csr"};
  sim::TargetSocket<Frame, Nic> rx{"rx", *this, &Nic::receive};
  sim::TargetSocket<Send, Nic> sends{"sends", *this, &Nic::note_send};
  tlm::tlm_analysis_port<Commit> commits{"commits"};

  /// The NIC's clock stands at 0 until this call, so that setting it up takes none of its time.
  virtual void start_time() { time_zero_ = sc_core::sc_time_stamp(); }

  /// Stops the NIC's clock, and returns when all that was under way has committed.
  virtual void finish() = 0;

 protected:
  explicit Nic(const sc_core::sc_module_name& name);

  [[nodiscard]] std::uint64_t clock_ns(const sc_core::sc_time& at) const;
  /// When the clock will show `ns`; nothing while it stands.
  [[nodiscard]] std::optional<sc_core::sc_time> time_of(std::uint64_t ns) const;
  void stop_clock(const sc_core::sc_time& at) { stopped_at_ = stopped_at_.value_or(at); }

  virtual void receive(Frame& frame, sc_core::sc_time& delay) = 0;
  virtual void note_send(Send& send, sc_core::sc_time& delay) = 0;
  /// False, or nothing, if the register does not allow the access.
  virtual bool write(const Write& write, sc_core::sc_time& delay) = 0;
  virtual std::optional<std::uint32_t> read(std::uint32_t address, sc_core::sc_time& delay) = 0;

 private:
  void access_register(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  tlm::tlm_response_status try_access(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);

  std::optional<sc_core::sc_time> time_zero_;
  std::optional<sc_core::sc_time> stopped_at_;
};

}  // namespace uenic::nic
