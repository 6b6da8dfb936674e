#pragma once

#include <systemc>

#include "tlm/nic/ack_generator.hpp"
#include "tlm/nic/ack_parser.hpp"
#include "tlm/nic/blocks.hpp"
#include "tlm/nic/cflag_extractor.hpp"
#include "tlm/nic/conn_lookup.hpp"
#include "tlm/nic/firmware_port.hpp"
#include "tlm/nic/npm_receiver.hpp"
#include "tlm/nic/nscc.hpp"
#include "tlm/nic/packet_builder.hpp"
#include "tlm/nic/packet_pool.hpp"
#include "tlm/nic/path_selector.hpp"
#include "tlm/nic/rate_table.hpp"
#include "tlm/nic/retransmit_timers.hpp"
#include "tlm/nic/sack_bitmap.hpp"
#include "tlm/nic/tx_scheduler.hpp"

namespace uenic::nic {

/// All the blocks and the registers, without the arbiter: whoever calls this decides the order of
/// events. That is ModelNic in a free run, and the RTL's commit order in lockstep.
class Pipeline : public sc_core::sc_module {
 public:
  Pipeline(const sc_core::sc_module_name& name, const Hardware& hardware,
           const sc_core::sc_time& cycle);

  // Each adds its blocks' latency to `delay`.
  Parsed parse(const Frame& frame, sc_core::sc_time& delay);
  /// `txn` comes in with its event alone.
  void run(Txn& txn, sc_core::sc_time& delay);
  void receive(Reception& reception, sc_core::sc_time& delay);
  void screen(std::optional<wire::NpmReport>& report, sc_core::sc_time& delay);
  void build(Outgoing outgoing, sc_core::sc_time& delay);

  /// The same as running the event of a frame that is no ACK or NACK, which only counts it.
  void pass_over(FrameVerdict verdict);
  /// What a write does as it passes the arbiter, where the blocks beside the chain can see it
  /// before it commits. Call it for every write, before run().
  void accept(const Write& write);

  [[nodiscard]] bool interrupt() const { return firmware_port_.interrupt(); }
  [[nodiscard]] const Csr& csr() const { return csr_; }
  [[nodiscard]] const SackBitmap& sack_bitmap() const { return sack_bitmap_.rules(); }
  [[nodiscard]] const AckGenerator& ack_generator() const { return ack_generator_.rules(); }

 private:
  void commit(Txn& txn, sc_core::sc_time& delay);

  Csr csr_;
  BlockContext context_;
  FirmwarePort firmware_port_;

  sim::InitiatorSocket<Parsing> frames_{"frames"};
  SideBlock<AckParser> ack_parser_{"ack_parser", context_};
  sim::InitiatorSocket<Reception> requests_{"requests"};
  SideBlock<AckGenerator> ack_generator_{"ack_generator", context_};
  sim::InitiatorSocket<NpmReceiver::Payload> reports_{"reports"};
  SideBlock<NpmReceiver> npm_receiver_{"npm_receiver", context_};
  sim::InitiatorSocket<Outgoing> outgoing_{"outgoing"};
  SideBlock<PacketBuilder> packet_builder_{"packet_builder", context_};

  sim::InitiatorSocket<Txn> events_{"events"};
  Block<ConnLookup> conn_lookup_{"conn_lookup", context_};
  Block<SackBitmap> sack_bitmap_{"sack_bitmap", context_};
  Block<PacketPool> packet_pool_{"packet_pool", context_};
  Block<CflagExtractor> cflag_extractor_{"cflag_extractor", context_};
  Block<RateTable> rate_table_{"rate_table", context_};
  Block<RetransmitTimers> retransmit_timers_{"retransmit_timers", context_};
  Block<Nscc> nscc_{"nscc", context_};
  Block<PathSelector> path_selector_{"path_selector", context_};
  Block<TxScheduler> tx_scheduler_{"tx_scheduler", context_};
  sim::TargetSocket<Txn, Pipeline> committed_{"committed", *this, &Pipeline::commit};
};

}  // namespace uenic::nic
