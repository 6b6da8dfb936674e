#pragma once

#include <string>
#include <systemc>

#include "tlm/nic/ack_parser.hpp"
#include "tlm/nic/cflag_extractor.hpp"
#include "tlm/nic/conn_lookup.hpp"
#include "tlm/nic/packet_pool.hpp"
#include "tlm/nic/rate_table.hpp"
#include "tlm/nic/retransmit_timers.hpp"
#include "tlm/nic/sack_bitmap.hpp"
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

/// A frame in, its verdict and fields out. The delay that comes in is that of the last beat.
class AckParserBlock : public sc_core::sc_module {
 public:
  sim::TargetSocket<Frame, AckParserBlock> in{"in", *this, &AckParserBlock::transport};
  sim::InitiatorSocket<AckFields> out{"out"};

  AckParserBlock(const sc_core::sc_module_name& name, const BlockContext& context)
      : sc_module(name),
        config_(context.config),
        latency_(context.cycle * kBlocks[kAckParser].latency_cycles) {}

 private:
  void transport(Frame& frame, sc_core::sc_time& delay) {
    AckFields fields = parse_ack(frame, config_);
    delay += latency_;
    out->b_transport(fields, delay);
  }

  const Config& config_;
  sc_core::sc_time latency_;
};

}  // namespace uenic::nic
