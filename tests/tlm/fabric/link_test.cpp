#include <algorithm>
#include <bit>
#include <catch2/catch.hpp>
#include <set>

#include "tests/tlm/fabric/fabric_rig.hpp"
#include "tlm/fabric/addresses.hpp"

// Bounds on random counts are four standard deviations.
namespace uenic::test {
namespace {

using fabric::LossCause;

constexpr fabric::NodeId kHub = 2;
fabric::Topology two_hosts() { return fabric::star(2, {}); }

std::vector<std::uint64_t> sorted_packets(const FabricRig& rig) {
  auto packets = rig.packets();
  std::ranges::sort(packets);
  return packets;
}

}  // namespace

TEST_CASE("Frames travel by their annotated times and not by the order of calls", "[link]") {
  FabricRig rig(two_hosts());
  rig.send(500 * kNs, data_frame(0, 1, 1));
  rig.send(100 * kNs, data_frame(0, 1, 0));
  sc_core::sc_start();
  CHECK(rig.times_ps() == std::vector{2120 * kNs, 2520 * kNs});
  CHECK(rig.packets() == std::vector<std::uint64_t>{0, 1});
}

TEST_CASE("A line time that is no whole number is rounded up", "[link]") {
  FabricRig rig(fabric::star(2, {.rate_mbps = 300'000, .latency_ps = 0}));
  rig.send(0, data_frame(0, 1));
  sc_core::sc_start();
  CHECK(rig.times_ps() == std::vector<sim::Picos>{26'667});
}

TEST_CASE("Trip loss strikes once a trip in each direction", "[link]") {
  FabricRig rig(fabric::fat_tree(16, 4, {}, {}), {.trip_faults = {.loss_rate = 0.1}});
  rig.stream(0, 15, 5000);
  for (std::uint32_t packet = 0; packet < 5000; ++packet) {
    rig.send(20 * kNs * packet, ack_frame(15, 0, packet));
  }
  sc_core::sc_start();
  for (const std::uint32_t host : {0U, 15U}) {
    CHECK(std::ranges::count(rig.arrivals, host, &Arrival::host) == Approx(4500).margin(85));
  }
  CHECK(rig.lost(LossCause::kRandom) == 10'000 - rig.arrivals.size());
  const auto ports = rig.fabric.counters();
  CHECK(ports[0].link_losses + ports[7 * 4 + 1].link_losses == rig.lost());
}

TEST_CASE("Losses follow from the seed and the label and not from timing", "[link]") {
  fabric::FabricConfig config{.trip_faults = {.loss_rate = 0.5}};
  FabricRig forwards(two_hosts(), config);
  FabricRig backwards(two_hosts(), config);
  FabricRig resends(two_hosts(), config);
  FabricRig replies(two_hosts(), config);
  config.seed = 2;
  FabricRig reseeded(two_hosts(), config);
  forwards.stream(0, 1, 200);
  reseeded.stream(0, 1, 200);
  for (std::uint32_t packet = 0; packet < 200; ++packet) {
    backwards.send(33 * kNs * (200 - packet), data_frame(0, 1, packet));
    auto resend = data_frame(0, 1, packet);
    resend->label.attempt = 1;
    resends.send(0, std::move(resend));
    auto reply = data_frame(0, 1, packet);
    reply->headers.pds.type = wire::PdsType::kNack;
    replies.send(0, std::move(reply));
  }
  sc_core::sc_start();
  CHECK(sorted_packets(backwards) == forwards.packets());
  for (const auto* other : {&resends, &replies, &reseeded}) {
    CHECK(other->packets() != forwards.packets());
  }
}

TEST_CASE("A link's faults strike its own direction only", "[link]") {
  FabricRig rig(two_hosts(), {.link_faults = {{0, kHub, {.loss_rate = 1}}}});
  rig.stream(0, 1, 3);
  rig.stream(1, 0, 2);
  sc_core::sc_start();
  CHECK(rig.lost(LossCause::kRandom) == 3);
  CHECK(std::ranges::count(rig.arrivals, 0U, &Arrival::host) == 2);
}

TEST_CASE("A fault on a link that is not there is refused", "[link]") {
  CHECK_THROWS_AS(FabricRig(two_hosts(), {.link_faults = {{0, 1}}}), std::invalid_argument);
  CHECK_THROWS_AS(FabricRig(two_hosts(), {.outages = {{3, 0}}}), std::invalid_argument);
}

TEST_CASE("A burst loses its number of frames in a row", "[link]") {
  FabricRig rig(two_hosts(), {.trip_faults = {.burst_rate = 0.01, .burst_frames = 5}});
  rig.stream(0, 1, 10'000);
  sc_core::sc_start();
  std::uint64_t next = 0;
  std::set<std::uint64_t> gaps;
  for (const std::uint64_t packet : rig.packets()) {
    gaps.insert(packet - std::exchange(next, packet + 1));
  }
  CHECK(gaps.contains(5));
  for (const std::uint64_t gap : gaps) CHECK(gap % 5 == 0);
  // On average 99 frames pass between two bursts.
  CHECK(rig.lost(LossCause::kBurst) == Approx(10'000.0 * 5 / 104).margin(190));
}

TEST_CASE("A corrupted frame reaches a host but passes no switch", "[link]") {
  const fabric::Faults always{.corruption_rate = 1, .duplication_rate = 1};
  FabricRig last(two_hosts(), {.trip_faults = always, .link_faults = {{kHub, 1, always}}});
  FabricRig first(two_hosts(), {.link_faults = {{0, kHub, always}}});
  last.stream(0, 1, 10);
  last.send(sim::kMicrosecond, ack_frame(0, 1));
  first.stream(0, 1, 10);
  sc_core::sc_start();

  REQUIRE(last.arrivals.size() == 11);
  for (const Arrival& arrival : last.arrivals) {
    CHECK(arrival.frame.bad_fcs);
    CHECK(arrival.frame.payload.size() == arrival.frame.payload_bytes);
    int flipped = 0;
    for (const std::uint8_t byte : arrival.frame.payload) flipped += std::popcount(byte);
    CHECK(flipped == (arrival.frame.payload_bytes == 0 ? 0 : 1));
  }
  CHECK(last.lost(LossCause::kCorrupted) == 11);
  CHECK(first.arrivals.empty());
  CHECK(first.lost(LossCause::kCorrupted) == 10);
  CHECK(first.lost() == 10);
}

TEST_CASE("A duplicate follows one frame time later and only once", "[link]") {
  FabricRig rig(two_hosts(), {.trip_faults = {.duplication_rate = 1}});
  auto frame = data_frame(0, 1, 7);
  frame->payload.assign(frame->payload_bytes, 0xAB);
  rig.send(0, std::move(frame));
  sc_core::sc_start();
  REQUIRE(rig.times_ps() == std::vector{2020 * kNs, 2040 * kNs});
  CHECK(rig.packets() == std::vector<std::uint64_t>{7, 7});
  CHECK(rig.arrivals[1].frame.payload == std::vector<std::uint8_t>(922, 0xAB));
}

TEST_CASE("Reordering holds some frames up for a bounded time", "[link]") {
  FabricRig rig(two_hosts(),
                {.trip_faults = {.reorder_rate = 0.25, .reorder_delay_ps = 300 * kNs}});
  rig.stream(0, 1, 2000);
  sc_core::sc_start();
  REQUIRE(rig.arrivals.size() == 2000);
  std::multiset<sim::Picos> delays;
  for (const Arrival& arrival : rig.arrivals) {
    delays.insert(arrival.time_ps - (2020 + 20 * arrival.frame.label.packet) * kNs);
  }
  CHECK(delays.count(0) == Approx(1500).margin(78));
  CHECK(*delays.rbegin() <= 300 * kNs);
  CHECK(*delays.rbegin() > 290 * kNs);
  CHECK_FALSE(std::ranges::is_sorted(rig.packets()));
}

TEST_CASE("A scripted drop takes the named transmissions or their answers", "[link]") {
  FabricRig rig(two_hosts(), {.drops = {{.flow = 0, .packet = 1, .times = 2},
                                        {.flow = 0, .packet = 9},
                                        {.flow = 0, .packet = 2, .ack = true},
                                        {.flow = 1, .packet = 1}}});
  for (std::uint32_t attempt = 0; attempt < 3; ++attempt) {
    for (const std::uint32_t packet : {1U, 2U}) {
      for (const bool is_ack : {false, true}) {
        auto frame = is_ack ? ack_frame(1, 0, packet) : data_frame(0, 1, packet);
        frame->label.attempt = attempt;
        rig.send(0, std::move(frame));
      }
    }
  }
  auto no_data = data_frame(0, 1, 9);
  no_data->label.is_data = false;
  rig.send(0, std::move(no_data));
  sc_core::sc_start();

  std::vector<std::string> seen;  // the receiving host, the packet, the attempt
  seen.reserve(rig.arrivals.size());
  for (const auto& [time_ps, host, frame] : rig.arrivals) {
    seen.push_back(std::to_string(host) + std::to_string(frame.label.packet) +
                   std::to_string(frame.label.attempt));
  }
  std::ranges::sort(seen);
  CHECK(seen == std::vector<std::string>{"010", "011", "012", "021", "022", "112", "120", "121",
                                         "122", "190"});
  CHECK(rig.lost(LossCause::kScripted) == 3);
  CHECK(rig.fabric.unused_drops() == std::vector<std::size_t>{1, 3});
}

TEST_CASE("An outage loses what arrives in it and counts from the start time", "[link]") {
  auto topology = two_hosts();
  topology.switch_latencies_ps.assign(topology.switches(), 300 * kNs);
  FabricRig rig(topology, {.outages = {{0, kHub, 1040 * kNs, 1080 * kNs}}});
  rig.calendar.at<&fabric::Fabric::start_time>(7000 * kNs, rig.fabric);
  for (std::uint32_t packet = 0; packet < 6; ++packet) {
    rig.send((7000 + 20 * packet) * kNs, data_frame(0, 1, packet));
  }
  sc_core::sc_start();
  CHECK(rig.packets() == std::vector<std::uint64_t>{0, 1, 4, 5});
  CHECK(rig.lost(LossCause::kLinkDown) == 2);
}

TEST_CASE("A frame for an unknown address has no route", "[link]") {
  FabricRig rig(two_hosts());
  rig.send(0, data_frame(0, 2));
  auto frame = data_frame(0, 1);
  frame->headers.ip.dst = fabric::ipv4_of(0x0A000000);
  rig.send(0, std::move(frame));
  sc_core::sc_start();
  CHECK(rig.arrivals.empty());
  CHECK(rig.lost(LossCause::kNoRoute) == 2);
  CHECK(fabric::name_of(LossCause::kNoRoute) == "no_route");
}

}  // namespace uenic::test
