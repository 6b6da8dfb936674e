#pragma once

#include <systemc>

#include "tlm/sim/sockets.hpp"
#include "uenic/model/csr.hpp"
#include "uenic/model/hardware.hpp"
#include "uenic/model/records.hpp"

// The blocks as SystemC modules: each adds a TLM interface and its latency to the plain rules.
namespace uenic::model {

/// What every block is built from. `config` is the live register block's.
struct BlockContext {
  Hardware hardware;
  const Config& config;
  sc_core::sc_time cycle;
};

/// A block in the chain that every event passes. Its port names the class that it leads to, so that
/// the compiler sees the whole chain.
template <typename Rules, typename Next>
class Block final : public sc_core::sc_module, public sim::Transport<Txn> {
 public:
  Block(const sc_core::sc_module_name& name, const BlockContext& context)
      : sc_module(name),
        latency_(context.cycle * kBlocks[Rules::kId].latency_cycles),
        rules_(context.hardware, context.config) {}

  [[nodiscard]] sc_core::sc_port<Next>& out() { return out_; }
  [[nodiscard]] const Rules& rules() const { return rules_; }

  void b_transport(Txn& txn, sc_core::sc_time& delay) override {
    rules_.process(txn);
    delay += latency_;
    next_->b_transport(txn, delay);
  }

 private:
  void end_of_elaboration() override { next_ = out_.operator->(); }

  Next* next_ = nullptr;  // of the port, so that all that an event reads lies together
  sc_core::sc_time latency_;
  Rules rules_;
  sc_core::sc_port<Next> out_{"out"};
};

/// A block beside the chain, whose result is the transaction's response.
template <typename Rules>
class SideBlock : public sc_core::sc_module, public sim::Transport<typename Rules::Payload> {
 public:
  SideBlock(const sc_core::sc_module_name& name, const BlockContext& context)
      : sc_module(name),
        latency_(context.cycle * Rules::kLatencyCycles),
        rules_(context.hardware, context.config) {}

  [[nodiscard]] Rules& rules() { return rules_; }
  [[nodiscard]] const Rules& rules() const { return rules_; }

  void b_transport(typename Rules::Payload& payload, sc_core::sc_time& delay) final {
    rules_.process(payload);
    delay += latency_;
  }

 private:
  sc_core::sc_time latency_;
  Rules rules_;
};

}  // namespace uenic::model
