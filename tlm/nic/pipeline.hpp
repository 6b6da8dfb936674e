#pragma once

#include <systemc>

#include "tlm/blocks/blocks.hpp"
#include "tlm/blocks/congestion/cflag_extractor.hpp"
#include "tlm/blocks/congestion/nscc.hpp"
#include "tlm/blocks/congestion/path_selector.hpp"
#include "tlm/blocks/congestion/rate_table.hpp"
#include "tlm/blocks/firmware_port.hpp"
#include "tlm/blocks/receive/ack_generator.hpp"
#include "tlm/blocks/receive/ack_parser.hpp"
#include "tlm/blocks/receive/npm_receiver.hpp"
#include "tlm/blocks/transmit/packet_builder.hpp"
#include "tlm/blocks/transmit/tx_scheduler.hpp"
#include "tlm/blocks/window/conn_lookup.hpp"
#include "tlm/blocks/window/packet_pool.hpp"
#include "tlm/blocks/window/retransmit_timers.hpp"
#include "tlm/blocks/window/sack_bitmap.hpp"

namespace uenic::nic {

/// All the blocks and the registers, without the arbiter: whoever calls this decides the order of
/// events. That is ModelNic in a free run, and the RTL's commit order in lockstep.
class Pipeline final : public sc_core::sc_module, public sim::Transport<model::Txn> {
 public:
  Pipeline(const sc_core::sc_module_name& name, const model::Hardware& hardware,
           const sc_core::sc_time& cycle, bool has_wide_rates = false);

  // Each adds its blocks' latency to `delay`.
  model::Parsed parse(const model::Frame& frame, sc_core::sc_time& delay);
  /// `txn` comes in with its event alone.
  void run(model::Txn& txn, sc_core::sc_time& delay);
  void receive(model::Reception& reception, sc_core::sc_time& delay);
  void screen(std::optional<wire::NpmReport>& report, sc_core::sc_time& delay);
  void build(model::Outgoing outgoing, sc_core::sc_time& delay);

  /// The same as running the event of a frame that no connection accepts, which only counts it.
  void pass_over(model::FrameVerdict verdict);
  /// What a write does as it passes the arbiter, where the blocks beside the chain can see it
  /// before it commits. Call it for every write, before run().
  void accept(const model::Write& write);

  [[nodiscard]] bool interrupt() const { return firmware_port_.interrupt(); }
  [[nodiscard]] const model::Csr& csr() const { return csr_; }
  [[nodiscard]] const model::SackBitmap& sack_bitmap() const { return sack_bitmap_.rules(); }
  [[nodiscard]] const model::AckGenerator& ack_generator() const { return ack_generator_.rules(); }
  [[nodiscard]] const model::PacketBuilder::Connection& route_of(std::uint16_t slot) {
    return packet_builder_.rules().connection(slot);
  }

 private:
  friend class model::Block<model::TxScheduler, Pipeline>;

  /// The end of the chain, where an event commits.
  void b_transport(model::Txn& txn, sc_core::sc_time& delay) override;

  bool has_wide_rates_;
  model::Csr csr_;
  model::BlockContext context_;
  model::FirmwarePort firmware_port_;

  model::SideBlock<model::AckParser> ack_parser_{"ack_parser", context_};
  model::SideBlock<model::AckGenerator> ack_generator_{"ack_generator", context_};
  model::SideBlock<model::NpmReceiver> npm_receiver_{"npm_receiver", context_};
  model::SideBlock<model::PacketBuilder> packet_builder_{"packet_builder", context_};

  // From the end of the chain back.
  model::Block<model::TxScheduler, Pipeline> tx_scheduler_{"tx_scheduler", context_};
  model::Block<model::PathSelector, decltype(tx_scheduler_)> path_selector_{"path_selector",
                                                                            context_};
  model::Block<model::Nscc, decltype(path_selector_)> nscc_{"nscc", context_};
  model::Block<model::RetransmitTimers, decltype(nscc_)> retransmit_timers_{"retransmit_timers",
                                                                            context_};
  model::Block<model::RateTable, decltype(retransmit_timers_)> rate_table_{"rate_table", context_};
  model::Block<model::CflagExtractor, decltype(rate_table_)> cflag_extractor_{"cflag_extractor",
                                                                              context_};
  model::Block<model::PacketPool, decltype(cflag_extractor_)> packet_pool_{"packet_pool", context_};
  model::Block<model::SackBitmap, decltype(packet_pool_)> sack_bitmap_{"sack_bitmap", context_};
  model::Block<model::ConnLookup, decltype(sack_bitmap_)> conn_lookup_{"conn_lookup", context_};
};

}  // namespace uenic::nic
