#include "tests/support/files.hpp"
#include "tests/tlm/blocks/rigs.hpp"

namespace uenic::test {
namespace {

using model::EventKind;

/// With every packet marked, and no sample.
model::Txn ack_of_marks(std::uint32_t sent_ns) {
  return {.ev = {.kind = EventKind::kAck},
          .signal = {
              .steers = true, .c_flag = true, .ce_count = 4, .pkt_count = 4, .sent_ns = sent_ns}};
}

TEST_CASE("rate_table cuts once a round trip, down to the floor", "[rate_table]") {
  Alone<model::RateTable> rig({"cc.decrease_factor=4", "cc.min_rate=30Gbps"});
  CHECK(rig.accept({.ev = {.kind = EventKind::kOpen}}).rate.rate_mbps == 400'000);
  pass_ns(5000);
  CHECK(rig.accept(ack_of_marks(1000)).rate.rate_mbps == 100'000);
  pass_ns(5000);
  CHECK(rig.accept(ack_of_marks(4000)).rate.action == model::RateAction::kHold);
  CHECK(rig.accept(ack_of_marks(6000)).rate.rate_mbps == 30'000);
}

TEST_CASE("rate_table uses a new cell only after the swap", "[rate_table]") {
  Alone<model::RateTable> rig;
  rig.accept({.ev = {.kind = EventKind::kOpen}});
  rig.chassis.write({model::reg::kRateCell.at(0), 3U << 13 << model::reg::kRateCellMultiplier.lsb});
  const model::Txn calm{.ev = {.kind = EventKind::kAck}, .signal = {.steers = true}};
  CHECK(rig.accept(calm).rate.rate_mbps == 400'000);
  rig.chassis.write({model::reg::kRateSwap.offset, 1});
  CHECK(rig.accept(calm).rate.rate_mbps == 300'000);
}

TEST_CASE("A trace of rate_table has its result, and no other block's", "[rate_table]") {
  const TempDir work;
  Chain chain;
  sc_core::sc_trace_file* const file = sc_core::sc_create_vcd_trace_file((work / "t").c_str());
  sc_trace(file, chain.rate, "table");
  pass_ns(10);
  chain.chassis.open(0, 7, 0);
  pass_ns(10);
  sc_core::sc_close_vcd_trace_file(file);
  using Catch::Contains;
  CHECK_THAT(read_file(work / "t.vcd"), Contains("rate_mbps") && !Contains("newly_acked") &&
                                            Contains("b1100001101010000000 "));  // 400,000
}

}  // namespace
}  // namespace uenic::test
