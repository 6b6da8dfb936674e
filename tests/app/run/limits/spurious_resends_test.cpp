#include "app/run/limits/spurious_resends.hpp"

#include <catch2/catch.hpp>

namespace uenic::app {
namespace {

wire::Label copy_of(std::uint64_t packet, std::uint32_t attempt) {
  wire::Label label{.flow = 3, .packet = packet, .is_data = true};
  label.attempt = attempt;
  return label;
}

TEST_CASE("A resend is needed only if every earlier copy has failed", "[limits]") {
  SpuriousResends resends(/*skew_ps=*/1000);
  SECTION("the first copy was lost") {
    resends.on_failure(copy_of(7, 0), 100);
    resends.on_resend(copy_of(7, 1), 200);
    CHECK(resends.finish() == 0);
  }
  SECTION("its loss is told later than it happened") {
    resends.on_resend(copy_of(7, 1), 200);
    resends.on_failure(copy_of(7, 0), 100);
    CHECK(resends.finish() == 0);
  }
  SECTION("it was still on its way, and lost later") {
    resends.on_resend(copy_of(7, 1), 200);
    resends.on_failure(copy_of(7, 0), 300);
    CHECK(resends.finish() == 1);
  }
  SECTION("another packet was lost") {
    resends.on_failure(copy_of(8, 0), 100);
    resends.on_resend(copy_of(7, 1), 200);
    CHECK(resends.finish() == 1);
  }
  SECTION("the second copy was on its way when the third left, and there when the fourth did") {
    resends.on_failure(copy_of(7, 0), 100);
    resends.on_resend(copy_of(7, 1), 200);
    resends.on_resend(copy_of(7, 2), 300);
    resends.on_resend_taken(copy_of(7, 1), 400);
    resends.on_resend(copy_of(7, 3), 500);
    CHECK(resends.finish() == 2);
  }
  SECTION("of very many, each loss is told late, and every tenth packet had none") {
    for (std::uint64_t packet = 0; packet < 20'000; ++packet) {
      const sim::Picos time = 1000 + 10 * packet;
      resends.on_resend(copy_of(packet, 1), time);
      if (packet % 10 != 0) resends.on_failure(copy_of(packet, 0), time - 900);
    }
    CHECK(resends.finish() == 2000);
  }
}

TEST_CASE("Under go-back-N, the copies after the one that is taken are spurious", "[limits]") {
  SpuriousGoBacks resends;
  resends.on_resend(copy_of(5, 1), /*taken_pkts=*/5);
  resends.on_resend(copy_of(5, 2), 5);
  resends.on_resend(copy_of(5, 3), 5);
  resends.on_taken(copy_of(5, 1));
  CHECK(resends.count() == 2);
  resends.on_resend(copy_of(5, 4), 6);
  CHECK(resends.count() == 3);
}

}  // namespace
}  // namespace uenic::app
