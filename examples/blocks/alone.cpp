// Each of the five blocks by itself. The program plays the blocks before it, by filling in the
// fields of the record that the block reads.
#include <uenic/blocks/ack_parser.hpp>
#include <uenic/blocks/cflag_extractor.hpp>
#include <uenic/blocks/rate_table.hpp>
#include <uenic/blocks/retransmit_timers.hpp>
#include <uenic/blocks/sack_bitmap.hpp>
#include <uenic/model/chassis.hpp>

#include "support.hpp"

using namespace uenic::model;
using sc_core::SC_US;

namespace {

template <typename Module>
struct Alone : sc_core::sc_module {
  explicit Alone(const sc_core::sc_module_name& name) : sc_module(name) { chassis.out(block); }

  Txn run(Txn txn) {
    sc_core::sc_time delay;
    chassis.b_transport(txn, delay);
    return txn;
  }

  Chassis chassis{"chassis"};
  Module block{"block", chassis.context()};
};

/// As conn_lookup leaves an event for slot 0.
Txn found(EventKind kind, std::uint32_t psn = 0) {
  Txn txn;
  txn.ev.kind = kind;
  txn.ev.psn = psn;
  txn.lookup.found = true;
  return txn;
}

/// As sack_bitmap leaves one that fits the window.
Txn accepted(EventKind kind) {
  Txn txn = found(kind);
  txn.sack.verdict = Verdict::kAccepted;
  return txn;
}

void try_parser(AckParser& parser) {
  const std::vector<std::uint8_t> bytes = ack_frame(7, 1000, true);
  Frame frame;
  frame.bytes = bytes;
  Parsed parsed;
  Parsing parsing{frame, parsed};
  sc_core::sc_time delay;
  parser.b_transport(parsing, delay);
  require(parsed.fields.verdict == FrameVerdict::kAck && parsed.fields.psn == 1000,
          "ack_parser reads an ACK");
}

void try_bitmap(Alone<SackBitmap>& sack) {
  sack.run(found(EventKind::kOpen, 1000));
  for (const std::uint32_t psn : {1000U, 1001U, 1002U}) sack.run(found(EventKind::kSend, psn));
  const SackResult result = sack.run(found(EventKind::kAck, 1001)).sack;
  require(result.newly_acked == 2 && result.base_psn == 1002, "sack_bitmap retires two packets");
}

void try_extractor(Alone<CflagExtractor>& cflag) {
  cflag.run(accepted(EventKind::kOpen));
  Txn ack = accepted(EventKind::kAck);
  ack.ev.c_flag = ack.ev.has_echo = true;
  ack.ev.stamp_ns = 1000;
  const SignalResult signal = cflag.run(ack).signal;
  require(signal.c_flag && signal.rtt_ns == 7000, "cflag_extractor takes a sample of 7 us");
}

void try_table(Alone<RateTable>& rate) {
  rate.run(accepted(EventKind::kOpen));
  Txn ack = accepted(EventKind::kAck);
  ack.signal.steers = ack.signal.c_flag = true;
  ack.signal.ce_count = ack.signal.pkt_count = 4;
  require(rate.run(ack).rate.rate_mbps == 200'000, "rate_table halves 400 Gb/s");
}

/// Notes when the timers first look at a connection.
struct FirstEvent : EventInterface {
  void b_transport(Txn& /*txn*/, sc_core::sc_time& /*delay*/) override {
    if (time == sc_core::SC_ZERO_TIME) time = sc_core::sc_time_stamp();
  }
  sc_core::sc_time time;
};

void try_timers(Alone<RetransmitTimers>& timers, const FirstEvent& first) {
  timers.run(accepted(EventKind::kOpen));
  Txn send = accepted(EventKind::kSend);
  send.sack.fresh = send.sack.has_oldest = send.sack.oldest_is_target = true;
  timers.run(send);
  sc_core::sc_start(20, SC_US);
  require(first.time >= sc_core::sc_time(18, SC_US) && first.time < sc_core::sc_time(19, SC_US),
          "retransmit_timers fires 10 us after a send");
}

}  // namespace

int sc_main(int /*argc*/, char** /*argv*/) {
  Alone<SackBitmap> sack("sack");
  Alone<CflagExtractor> cflag("cflag");
  Alone<RateTable> rate("rate");
  Alone<RetransmitTimers> timers("timers");
  AckParser parser("parser", sack.chassis.context());
  FirstEvent first;
  timers.block.events(first);

  sc_core::sc_start(8, SC_US);
  try_parser(parser);
  try_bitmap(sack);
  try_extractor(cflag);
  try_table(rate);
  try_timers(timers, first);
  return 0;
}
