#pragma once

#include <systemc>

#include "tlm/nic/csr.hpp"
#include "tlm/nic/hardware.hpp"
#include "tlm/nic/records.hpp"
#include "tlm/sim/sockets.hpp"

// The blocks as SystemC modules: each adds sockets and its latency to the plain rules.
namespace uenic::nic {

/// What every block is built from. `config` is the live register block's.
struct BlockContext {
  Hardware hardware;
  const Config& config;
  sc_core::sc_time cycle;
};

template <typename Rules>
class Block : public sc_core::sc_module {
 public:
  sim::TargetSocket<Txn, Block> in{"in", *this, &Block::transport};
  sim::InitiatorSocket<Txn> out{"out"};

  Block(const sc_core::sc_module_name& name, const BlockContext& context)
      : sc_module(name),
        rules_(context.hardware, context.config),
        latency_(context.cycle * kBlocks[Rules::kId].latency_cycles) {}

  [[nodiscard]] const Rules& rules() const { return rules_; }

 private:
  void transport(Txn& txn, sc_core::sc_time& delay) {
    rules_.process(txn);
    delay += latency_;
    out->b_transport(txn, delay);
  }

  Rules rules_;
  sc_core::sc_time latency_;
};

/// A block beside the chain, whose result is the transaction's response.
template <typename Rules>
class SideBlock : public sc_core::sc_module {
 public:
  using Payload = typename Rules::Payload;

  sim::TargetSocket<Payload, SideBlock> in{"in", *this, &SideBlock::transport};

  SideBlock(const sc_core::sc_module_name& name, const BlockContext& context)
      : sc_module(name),
        rules_(context.hardware, context.config),
        latency_(context.cycle * Rules::kLatencyCycles) {}

  [[nodiscard]] Rules& rules() { return rules_; }
  [[nodiscard]] const Rules& rules() const { return rules_; }

 private:
  void transport(Payload& payload, sc_core::sc_time& delay) {
    rules_.process(payload);
    delay += latency_;
  }

  Rules rules_;
  sc_core::sc_time latency_;
};

}  // namespace uenic::nic
