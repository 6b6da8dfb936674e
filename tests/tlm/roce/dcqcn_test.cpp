#include "tlm/roce/dcqcn.hpp"

#include <catch2/catch.hpp>

// The defaults at 400 Gb/s: g = 1/256, periods of 55 us, 10 MB, 5 steps, 400 and 4000 Mb/s.
namespace uenic::roce {
namespace {

constexpr sim::Picos kPeriod = 55 * sim::kMicrosecond;

TEST_CASE("DCQCN halves, recovers fast, then adds, then adds much", "[dcqcn]") {
  const NicConfig config;
  Dcqcn dcqcn(config);
  dcqcn.advance(100 * kPeriod);
  REQUIRE(dcqcn.alpha() == 1);
  dcqcn.on_cnp(100 * kPeriod);
  CHECK(dcqcn.rate_mbps() == 200'000);
  dcqcn.on_cnp(100 * kPeriod);
  dcqcn.advance(101 * kPeriod - 1);
  CHECK(dcqcn.rate_mbps() == 100'000);

  sim::Picos now = 100 * kPeriod;
  for (const std::uint32_t rate_mbps : {150'000U, 175'000U, 187'500U, 193'750U}) {
    dcqcn.advance(now += kPeriod);
    CHECK(dcqcn.rate_mbps() == rate_mbps);
    CHECK(dcqcn.target_mbps() == 200'000);
  }
  dcqcn.advance(now += kPeriod);
  CHECK(dcqcn.target_mbps() == 200'400);
  CHECK(dcqcn.rate_mbps() == 197'075);

  dcqcn.on_sent(now, 70'000'000);
  CHECK(dcqcn.target_mbps() == 200'400 + 7 * 400);
  dcqcn.advance(now += kPeriod);
  CHECK(dcqcn.target_mbps() == 203'200 + 4000);
  dcqcn.advance(now += kPeriod);
  CHECK(dcqcn.target_mbps() == 207'200 + 2 * 4000);

  dcqcn.advance(now + 100 * kPeriod);
  CHECK(dcqcn.rate_mbps() == 400'000);
}

TEST_CASE("Alpha decays without CNPs, and the cut with it", "[dcqcn]") {
  const NicConfig config;
  Dcqcn dcqcn(config);
  dcqcn.on_cnp(0);
  dcqcn.on_cnp(256 * kPeriod);  // (255/256)^256 = 0.367160
  CHECK(dcqcn.rate_mbps() == 326'568);
  CHECK(dcqcn.alpha() == Approx(0.369632));

  for (int cnp = 0; cnp < 100; ++cnp) dcqcn.on_cnp(256 * kPeriod);
  CHECK(dcqcn.rate_mbps() == config.min_rate_mbps);
}

TEST_CASE("A queue pair gets one CNP in an interval", "[dcqcn]") {
  const DcqcnConfig config;
  CnpPacer pacer;
  CHECK(pacer.on_mark(10 * sim::kMicrosecond, config));
  CHECK_FALSE(pacer.on_mark(60 * sim::kMicrosecond - 1, config));
  CHECK(pacer.on_mark(60 * sim::kMicrosecond, config));
}

}  // namespace
}  // namespace uenic::roce
