#include "tests/tlm/blocks/rigs.hpp"

namespace uenic::test {
namespace {

using model::EventKind;

TEST_CASE("cflag_extractor takes the service time off an echoed sample", "[cflag_extractor]") {
  Alone<model::CflagExtractor> rig({"cc.rtt_target=4us"});
  rig.accept({.ev = {.kind = EventKind::kOpen}});
  pass_ns(9000);
  const model::SignalResult first = rig.accept({.ev = {.kind = EventKind::kAck,
                                                       .service_time = 10,
                                                       .c_flag = true,
                                                       .has_counts = true,
                                                       .ce_count = 3,
                                                       .pkt_count = 4,
                                                       .has_echo = true,
                                                       .stamp_ns = 1000}})
                                        .signal;
  CHECK(first.rtt_ns == 9000 - 1000 - 10 * 128);
  CHECK(first.delta_ns == 2720);
  CHECK((first.c_flag && first.ce_count == 3 && first.pkt_count == 4));

  const model::SignalResult second =
      rig.accept({.ev = {.kind = EventKind::kAck, .has_echo = true, .stamp_ns = 7000}}).signal;
  CHECK(second.min_rtt_ns == 2000);
  CHECK(second.smooth_rtt_ns == (7 * 6720 + 2000) / 8);
}

TEST_CASE("cflag_extractor takes no sample that could be of another copy", "[cflag_extractor]") {
  Alone<model::CflagExtractor> rig;
  rig.accept({.ev = {.kind = EventKind::kOpen}});
  pass_ns(5000);
  const auto sample = [&](bool retx, std::uint8_t resends) {
    const model::SignalResult signal = rig.accept({.ev = {.kind = EventKind::kAck, .retx = retx},
                                                   .sack = {.live = true, .pending = true},
                                                   .pool = {.sent_ns = 2000, .resends = resends}})
                                           .signal;
    return signal.has_rtt ? signal.rtt_ns : 0;
  };
  CHECK(sample(false, 0) == 3000);
  CHECK(sample(true, 1) == 3000);
  CHECK(sample(false, 1) == 0);
  CHECK(sample(true, 2) == 0);
}

}  // namespace
}  // namespace uenic::test
