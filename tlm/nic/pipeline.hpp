#pragma once

#include <systemc>

#include "tlm/nic/blocks.hpp"

namespace uenic::nic {

/// All the blocks and the registers, without the arbiter: whoever calls this decides the order of
/// events. That is ModelNic in a free run, and the RTL's commit order in lockstep.
class Pipeline : public sc_core::sc_module {
 public:
  Pipeline(const sc_core::sc_module_name& name, const Hardware& hardware,
           const sc_core::sc_time& cycle);

  /// Both add the blocks' latency to `delay`.
  AckFields parse(Frame frame, sc_core::sc_time& delay);
  Txn run(const Event& event, sc_core::sc_time& delay);

  [[nodiscard]] const Csr& csr() const { return csr_; }
  [[nodiscard]] const SackBitmap& sack_bitmap() const { return sack_bitmap_.rules(); }

 private:
  void take_fields(AckFields& fields, sc_core::sc_time& delay);
  void commit(Txn& txn, sc_core::sc_time& delay);

  Csr csr_;
  BlockContext context_;
  AckFields fields_;

  sim::InitiatorSocket<Frame> frames_{"frames"};
  AckParserBlock ack_parser_{"ack_parser", context_};
  sim::TargetSocket<AckFields, Pipeline> parsed_{"parsed", *this, &Pipeline::take_fields};

  sim::InitiatorSocket<Txn> events_{"events"};
  Block<ConnLookup> conn_lookup_{"conn_lookup", context_};
  Block<SackBitmap> sack_bitmap_{"sack_bitmap", context_};
  Block<PacketPool> packet_pool_{"packet_pool", context_};
  Block<CflagExtractor> cflag_extractor_{"cflag_extractor", context_};
  Block<RateTable> rate_table_{"rate_table", context_};
  Block<RetransmitTimers> retransmit_timers_{"retransmit_timers", context_};
  sim::TargetSocket<Txn, Pipeline> committed_{"committed", *this, &Pipeline::commit};
};

}  // namespace uenic::nic
