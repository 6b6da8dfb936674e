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
class Pipeline final : public sc_core::sc_module, public sim::Transport<Txn> {
 public:
  Pipeline(const sc_core::sc_module_name& name, const Hardware& hardware,
           const sc_core::sc_time& cycle, bool has_wide_rates = false);

  // Each adds its blocks' latency to `delay`.
  Parsed parse(const Frame& frame, sc_core::sc_time& delay);
  /// `txn` comes in with its event alone.
  void run(Txn& txn, sc_core::sc_time& delay);
  void receive(Reception& reception, sc_core::sc_time& delay);
  void screen(std::optional<wire::NpmReport>& report, sc_core::sc_time& delay);
  void build(Outgoing outgoing, sc_core::sc_time& delay);

  /// The same as running the event of a frame that no connection accepts, which only counts it.
  void pass_over(FrameVerdict verdict);
  /// What a write does as it passes the arbiter, where the blocks beside the chain can see it
  /// before it commits. Call it for every write, before run().
  void accept(const Write& write);

  [[nodiscard]] bool interrupt() const { return firmware_port_.interrupt(); }
  [[nodiscard]] const Csr& csr() const { return csr_; }
  [[nodiscard]] const SackBitmap& sack_bitmap() const { return sack_bitmap_.rules(); }
  [[nodiscard]] const AckGenerator& ack_generator() const { return ack_generator_.rules(); }
  [[nodiscard]] const PacketBuilder::Connection& route_of(std::uint16_t slot) {
    return packet_builder_.rules().connection(slot);
  }

 private:
  friend class Block<TxScheduler, Pipeline>;

  /// The end of the chain, where an event commits.
  void b_transport(Txn& txn, sc_core::sc_time& delay) override;

  bool has_wide_rates_;
  Csr csr_;
  BlockContext context_;
  FirmwarePort firmware_port_;

  SideBlock<AckParser> ack_parser_{"ack_parser", context_};
  SideBlock<AckGenerator> ack_generator_{"ack_generator", context_};
  SideBlock<NpmReceiver> npm_receiver_{"npm_receiver", context_};
  SideBlock<PacketBuilder> packet_builder_{"packet_builder", context_};

  // From the end of the chain back.
  Block<TxScheduler, Pipeline> tx_scheduler_{"tx_scheduler", context_};
  Block<PathSelector, decltype(tx_scheduler_)> path_selector_{"path_selector", context_};
  Block<Nscc, decltype(path_selector_)> nscc_{"nscc", context_};
  Block<RetransmitTimers, decltype(nscc_)> retransmit_timers_{"retransmit_timers", context_};
  Block<RateTable, decltype(retransmit_timers_)> rate_table_{"rate_table", context_};
  Block<CflagExtractor, decltype(rate_table_)> cflag_extractor_{"cflag_extractor", context_};
  Block<PacketPool, decltype(cflag_extractor_)> packet_pool_{"packet_pool", context_};
  Block<SackBitmap, decltype(packet_pool_)> sack_bitmap_{"sack_bitmap", context_};
  Block<ConnLookup, decltype(sack_bitmap_)> conn_lookup_{"conn_lookup", context_};
};

}  // namespace uenic::nic
