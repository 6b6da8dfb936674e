// The blocks in a chain, from a frame's bytes to a new rate and a resend. It writes blocks.vcd.
#include <uenic/blocks/ack_parser.hpp>
#include <uenic/blocks/cflag_extractor.hpp>
#include <uenic/blocks/conn_lookup.hpp>
#include <uenic/blocks/packet_pool.hpp>
#include <uenic/blocks/rate_table.hpp>
#include <uenic/blocks/retransmit_timers.hpp>
#include <uenic/blocks/sack_bitmap.hpp>
#include <uenic/model/chassis.hpp>

#include "support.hpp"

using namespace uenic::model;
using sc_core::SC_US;

namespace {

struct Watcher : tlm::tlm_analysis_if<Txn> {
  void write(const Txn& txn) override {
    if (txn.ev.kind == EventKind::kAck) rate_mbps = txn.rate.rate_mbps;
    if (txn.timer.resend != ResendCause::kNone) resends.push_back(txn);
  }

  std::uint32_t rate_mbps = 0;
  std::vector<Txn> resends;
};

}  // namespace

int sc_main(int /*argc*/, char** /*argv*/) {
  Chassis chassis("chassis", {"retransmit.timeout=20us"});
  AckParser parser("ack_parser", chassis.context());
  ConnLookup lookup("conn_lookup", chassis.context());
  SackBitmap sack("sack_bitmap", chassis.context());
  PacketPool pool("packet_pool", chassis.context());
  CflagExtractor cflag("cflag_extractor", chassis.context());
  RateTable rate("rate_table", chassis.context());
  RetransmitTimers timers("retransmit_timers", chassis.context());

  parser.out(chassis);
  chassis.out(lookup);
  lookup.out(sack);
  sack.out(pool);
  pool.out(cflag);
  cflag.out(rate);
  rate.out(timers);
  timers.events(chassis);

  Watcher watcher;
  timers.results().bind(watcher);
  sc_core::sc_trace_file* const waves = sc_core::sc_create_vcd_trace_file("blocks");
  sc_trace(waves, parser, "ack_parser");
  sc_trace(waves, sack, "sack_bitmap");
  sc_trace(waves, cflag, "cflag_extractor");
  sc_trace(waves, rate, "rate_table");
  sc_trace(waves, timers, "retransmit_timers");

  // A message of two packets leaves, and only the first is acknowledged, with a mark.
  sc_core::sc_start(1, SC_US);
  chassis.open(/*slot=*/0, /*pdcid=*/7, /*start_psn=*/1000);
  chassis.issue(event_of(Send{0, 1000, /*som=*/true}));
  chassis.issue(event_of(Send{0, 1001}));
  sc_core::sc_start(4, SC_US);

  const std::vector<std::uint8_t> bytes = ack_frame(7, 1000, true);
  Frame frame;
  frame.bytes = bytes;
  Parsed parsed;
  Parsing parsing{frame, parsed};
  sc_core::sc_time delay;
  parser.b_transport(parsing, delay);
  require(watcher.rate_mbps == 350'000, "a mark with no delay cuts the rate by an eighth");

  sc_core::sc_start(25, SC_US);
  require(watcher.resends.size() == 1 && watcher.resends[0].sack.psn == 1001,
          "the timer orders a resend of the second packet");
  sc_core::sc_close_vcd_trace_file(waves);
  return 0;
}
