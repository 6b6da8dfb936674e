#pragma once

#include <stdexcept>
#include <systemc>
#include <tlm>

// TLM-2.0 sockets for payloads other than the generic one. They offer blocking transport only.
namespace uenic::sim {

template <typename Payload>
struct Protocol {
  using tlm_payload_type = Payload;
  using tlm_phase_type = tlm::tlm_phase;
};

inline tlm::tlm_sync_enum refuse_non_blocking() {
  throw std::logic_error("uenic's frame and event sockets take b_transport only");
}

inline constexpr sc_core::sc_port_policy kRequired = sc_core::SC_ONE_OR_MORE_BOUND;
inline constexpr sc_core::sc_port_policy kOptional = sc_core::SC_ZERO_OR_MORE_BOUND;

/// Between the blocks of one module: TLM-2.0's blocking transport with no socket around it. A pair
/// of sockets is four SystemC objects, which a fabric of thousands of NICs pays for dearly.
template <typename Payload>
using Transport = tlm::tlm_blocking_transport_if<Payload>;

/// Hands each transaction to a member function of its owner.
template <typename Payload, typename Owner, sc_core::sc_port_policy Binding = kRequired>
class TargetSocket : public tlm::tlm_target_socket<32, Protocol<Payload>, 1, Binding> {
 public:
  using Handler = void (Owner::*)(Payload&, sc_core::sc_time&);

  TargetSocket(const char* name, Owner& owner, Handler handler)
      : tlm::tlm_target_socket<32, Protocol<Payload>, 1, Binding>(name), forward_(owner, handler) {
    this->bind(forward_);
  }

 private:
  class Forward : public tlm::tlm_fw_transport_if<Protocol<Payload>> {
   public:
    Forward(Owner& owner, Handler handler) : owner_(owner), handler_(handler) {}

    void b_transport(Payload& payload, sc_core::sc_time& delay) override {
      (owner_.*handler_)(payload, delay);
    }
    tlm::tlm_sync_enum nb_transport_fw(Payload&, tlm::tlm_phase&, sc_core::sc_time&) override {
      return refuse_non_blocking();
    }
    bool get_direct_mem_ptr(Payload&, tlm::tlm_dmi&) override { return false; }
    unsigned transport_dbg(Payload&) override { return 0; }

   private:
    Owner& owner_;
    Handler handler_;
  };

  Forward forward_;
};

template <typename Payload, sc_core::sc_port_policy Binding = kRequired>
class InitiatorSocket : public tlm::tlm_initiator_socket<32, Protocol<Payload>, 1, Binding> {
 public:
  explicit InitiatorSocket(const char* name)
      : tlm::tlm_initiator_socket<32, Protocol<Payload>, 1, Binding>(name) {
    this->bind(backward_);
  }

 private:
  struct Backward : tlm::tlm_bw_transport_if<Protocol<Payload>> {
    tlm::tlm_sync_enum nb_transport_bw(Payload&, tlm::tlm_phase&, sc_core::sc_time&) override {
      return refuse_non_blocking();
    }
    void invalidate_direct_mem_ptr(sc_dt::uint64, sc_dt::uint64) override {}
  };

  Backward backward_;
};

}  // namespace uenic::sim
