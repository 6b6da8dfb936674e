#include "tests/tlm/blocks/rigs.hpp"

namespace uenic::test {
namespace {

using model::EventKind;
using model::Verdict;

TEST_CASE("sack_bitmap holds its base at a hole, also where PSNs wrap", "[sack_bitmap]") {
  Alone<model::SackBitmap> rig;
  for (const std::uint32_t first : {100U, 0xFFFFFFFEU}) {
    CAPTURE(first);
    rig.run({.ev = {.kind = EventKind::kOpen, .psn = first}});
    for (std::uint32_t packet = 0; packet < 4; ++packet) {
      CHECK(rig.run({.ev = event_of(model::Send{0, first + packet, packet == 0})}).sack.fresh);
    }
    const model::SackResult holed =
        rig.run({.ev = {.kind = EventKind::kAck, .psn = first, .sack_bitmap = 0b1100}}).sack;
    CHECK(holed.newly_acked == 3);
    CHECK(holed.base_psn == first + 1);
    CHECK(holed.outstanding == 1);
    const model::WindowCopy window = rig.block.window(0).value();
    CHECK(window.waiting.at((first + 1) % 256 / 64) == std::uint64_t{1} << (first + 1) % 64);

    const model::SackResult filled =
        rig.run({.ev = {.kind = EventKind::kAck, .psn = first + 3}}).sack;
    CHECK(filled.newly_acked == 1);
    CHECK(filled.used == 0);
  }
  CHECK(rig.latency == sc_core::sc_time(3, sc_core::SC_NS));
}

TEST_CASE("sack_bitmap refuses what does not fit the window or the pool", "[sack_bitmap]") {
  Alone<model::SackBitmap> rig({"hw.packet_pool=32"});
  const auto send = [&](std::uint32_t psn) {
    return rig.run({.ev = event_of(model::Send{0, psn})}).sack.verdict;
  };
  CHECK(send(0) == Verdict::kUnknownConnection);
  rig.run({.ev = {.kind = EventKind::kOpen}});
  CHECK(send(1) == Verdict::kOutOfSequence);
  for (std::uint32_t psn = 0; psn < 32; ++psn) REQUIRE(send(psn) == Verdict::kAccepted);
  CHECK_FALSE(rig.block.has_free_page());
  CHECK(send(32) == Verdict::kPoolEmpty);
  CHECK(rig.run({.ev = {.kind = EventKind::kAck, .psn = 32}}).sack.verdict == Verdict::kNeverSent);
}

}  // namespace
}  // namespace uenic::test
