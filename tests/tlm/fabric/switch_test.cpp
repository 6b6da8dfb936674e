#include <algorithm>
#include <array>
#include <catch2/catch.hpp>
#include <cmath>
#include <numeric>
#include <string>

#include "tests/tlm/fabric/fabric_rig.hpp"

// Frames that are sent at one time reach the switch at one time, which makes a queue of known
// depth.
namespace uenic::test {
namespace {

struct Diary : fabric::Observer {
  void on_queue(sim::Picos time, std::size_t port, std::uint32_t bytes) override {
    note(time, "port " + std::to_string(port) + " holds", bytes);
  }
  void on_mark(sim::Picos time, std::size_t port, const wire::Descriptor& frame) override {
    note(time, "port " + std::to_string(port) + " marks", frame.label.packet);
  }
  void on_loss(sim::Picos time, fabric::LossCause cause, const wire::Descriptor& frame) override {
    note(time, std::string(name_of(cause)), frame.label.packet);
  }
  void note(sim::Picos time, const std::string& what, std::uint64_t number) {
    lines.push_back(std::to_string(time / kNs) + " " + what + " " + std::to_string(number));
  }

  std::vector<std::string> lines;
};

bool is_marked(const Arrival& arrival) {
  return arrival.frame.headers.ip.ecn == wire::kEcnCongestion;
}

/// What each core of a fat tree of radix 4 has sent.
std::array<std::uint64_t, 4> core_loads(const FabricRig& rig) {
  std::array<std::uint64_t, 4> loads{};
  for (const auto& port : rig.fabric.counters()) {
    if (port.node >= 32) loads.at(port.node - 32) += port.tx_packets;
  }
  return loads;
}

}  // namespace

TEST_CASE("Control overtakes waiting data but not the frame on the line", "[switch]") {
  FabricRig rig(fabric::star(3, {}));
  for (const unsigned packet : {0U, 1U, 2U}) rig.send(0, data_frame(0, 2, packet));
  rig.send(5 * kNs, ack_frame(1, 2, 10));
  rig.send(6 * kNs, ack_frame(1, 2, 11));
  sc_core::sc_start();
  CHECK(rig.packets() == std::vector<std::uint64_t>{0, 10, 11, 1, 2});
  CHECK(rig.times_ps() == std::vector{2020 * kNs, 2022 * kNs, 2024 * kNs, 2044 * kNs, 2064 * kNs});
}

TEST_CASE("A request that finds the queue full is trimmed, and overtakes it", "[switch]") {
  // The first goes on the line and two wait. Of those that follow, each or the tail is trimmed.
  const fabric::FabricConfig config{.switches = {.buffer_bytes = 1960, .trim = true}};
  FabricRig rig(fabric::star(2, {}), config);
  FabricRig two_hops(fabric::leaf_spine(2, 1, 1, {}, {}), config);
  for (unsigned packet = 0; packet < 20; ++packet) {
    rig.send(0, data_frame(0, 1, packet));
    two_hops.send(0, data_frame(0, 1, packet));
  }
  sc_core::sc_start();
  REQUIRE(rig.arrivals.size() == 20);
  CHECK(rig.lost() == 0);
  CHECK(rig.fabric.counters()[1].trims == 17);
  // Four trimmed frames of 64 bytes are a quarter of a whole one of 980, whose turn it then is.
  for (std::size_t place = 0; place < 20; ++place) {
    const wire::Descriptor& frame = rig.arrivals[place].frame;
    CHECK(frame.is_trimmed == (place != 0 && place != 5 && place != 10));
    CHECK(frame.headers.ip.dscp == (frame.is_trimmed ? 16 : 0));
  }
  CHECK(rig.packets()[5] == 1);
  CHECK(rig.packets()[10] > 2);
  CHECK(two_hops.arrivals[1].frame.headers.ip.dscp == 8);
}

TEST_CASE("Each class drops at the tail of its own queue", "[switch]") {
  FabricRig exact(fabric::star(2, {}), {.switches = {.buffer_bytes = 1960}});
  FabricRig short_of_it(fabric::star(2, {}), {.switches = {.buffer_bytes = 1959}});
  for (FabricRig* rig : {&exact, &short_of_it}) {
    for (unsigned packet = 0; packet < 5; ++packet) rig->send(0, data_frame(0, 1, packet));
  }
  for (unsigned packet = 0; packet < 30; ++packet) exact.send(0, ack_frame(0, 1, 100 + packet));
  sc_core::sc_start();

  CHECK(short_of_it.packets() == std::vector<std::uint64_t>{0, 1});
  const auto packets = exact.packets();
  REQUIRE(packets.size() == 3 + 24);  // 1960 / 80 ACKs fit
  CHECK(std::vector(packets.end() - 3, packets.end()) == std::vector<std::uint64_t>{123, 1, 2});
  const auto port = exact.fabric.counters().at(1);
  CHECK(std::tuple(port.node, port.port, port.peer, port.rate_mbps) ==
        std::tuple(2U, 1U, 1U, 400'000U));
  CHECK(port.tx_packets == 27);
  CHECK(port.drops == 2 + 6);
  CHECK(port.max_queue_bytes == 1960);
  CHECK(port.busy_ps == (3 * 20 + 24 * 2) * kNs);
  CHECK(exact.lost(fabric::LossCause::kQueueFull) == 8);
}

TEST_CASE("Busy time counts only what has passed since the start time", "[switch]") {
  FabricRig rig(fabric::star(2, {}));
  rig.stream(0, 1, 3);
  sc_core::sc_start(1027, sc_core::SC_NS);
  CHECK(rig.fabric.counters()[1].busy_ps == 27 * kNs);
  rig.fabric.start_time();
  CHECK(rig.fabric.counters()[1].busy_ps == 0);
  sc_core::sc_start();
  CHECK(rig.fabric.counters()[1].busy_ps == 33 * kNs);
}

TEST_CASE("The chance of a mark rises in a line with the queue left behind", "[switch]") {
  FabricRig rig(fabric::star(2, {}),
                {.switches = {.ecn_min_bytes = 2 * 980, .ecn_max_bytes = 6 * 980}});
  constexpr std::uint32_t kRounds = 2000;
  for (std::uint32_t packet = 0; packet < 9 * kRounds; ++packet) {
    rig.send(packet / 9 * sim::kMicrosecond, data_frame(0, 1, packet));
  }
  sc_core::sc_start();

  std::array<int, 9> marks{};
  for (const Arrival& arrival : rig.arrivals) {
    if (is_marked(arrival)) ++marks.at(arrival.frame.label.packet % 9);
  }
  // The first of a round finds the line idle; the next ones leave 7, 6, ... 0 frames behind.
  constexpr std::array kChances{0.0, 1.0, 1.0, 0.75, 0.5, 0.25, 0.0, 0.0, 0.0};
  for (std::size_t place = 0; place < marks.size(); ++place) {
    const double chance = kChances.at(place);
    CHECK(marks.at(place) ==
          Approx(kRounds * chance).margin(4 * std::sqrt(kRounds * chance * (1 - chance))));
  }
  CHECK(rig.fabric.counters()[1].ecn_marks == Approx(std::reduce(marks.begin(), marks.end())));
}

TEST_CASE("Only capable data is marked and only with ECN on", "[switch]") {
  fabric::SwitchConfig config{.ecn_min_bytes = 0, .ecn_max_bytes = 0};
  FabricRig on(fabric::star(2, {}), {.switches = config});
  config.ecn = false;
  FabricRig off(fabric::star(2, {}), {.switches = config});
  for (FabricRig* rig : {&on, &off}) {
    for (const int ecn : {2, 0, 1, 2, 3, 2}) {
      auto frame = data_frame(0, 1);
      frame->headers.ip.ecn = static_cast<std::uint8_t>(ecn);
      rig->send(0, std::move(frame));
    }
    rig->send(0, ack_frame(0, 1));
  }
  sc_core::sc_start();
  std::string fields;
  for (const Arrival& arrival : on.arrivals) fields += std::to_string(arrival.frame.headers.ip.ecn);
  CHECK(fields == "2203332");  // the second is the ACK
  CHECK(on.fabric.counters()[1].ecn_marks == 2);
  CHECK(std::ranges::count_if(off.arrivals, is_marked) == 1);
}

TEST_CASE("An observer sees depths and marks and losses", "[switch]") {
  FabricRig rig(fabric::leaf_spine(4, 2, 1, {}, {}),
                {.switches = {.buffer_bytes = 2000, .ecn_min_bytes = 0, .ecn_max_bytes = 1}});
  Diary diary;
  rig.fabric.set_observer(&diary);
  rig.calendar.at<&fabric::Fabric::start_time>(400 * kNs, rig.fabric);
  for (unsigned packet = 0; packet < 4; ++packet) rig.send(0, data_frame(2, 3, packet));
  sc_core::sc_start();
  CHECK(diary.lines == std::vector<std::string>{"600 port 4 holds 980", "600 port 4 holds 1960",
                                                "600 queue_full 3", "620 port 4 holds 980",
                                                "620 port 4 marks 1", "640 port 4 holds 0"});
}

TEST_CASE("ECMP spreads entropies over all cores and keeps each on one", "[switch]") {
  const auto tree = fabric::fat_tree(16, 4, {}, {});
  FabricRig sprayed(tree);
  FabricRig reseeded(tree, {.seed = 2});
  FabricRig single(tree);
  for (std::uint16_t entropy = 0; entropy < 4000; ++entropy) {
    for (FabricRig* rig : {&sprayed, &reseeded}) {
      auto frame = data_frame(0, 15);
      frame->headers.entropy = entropy;
      rig->send(20 * kNs * entropy, std::move(frame));
    }
  }
  single.stream(0, 15, 100);
  sc_core::sc_start();
  for (const std::uint64_t load : core_loads(sprayed)) CHECK(load == Approx(1000).margin(110));
  CHECK(core_loads(reseeded) != core_loads(sprayed));
  CHECK(std::ranges::max(core_loads(single)) == 100);
}

TEST_CASE("A stormy run accounts for every frame and repeats with any quantum", "[switch]") {
  const fabric::FabricConfig config{
      .switches = {.buffer_bytes = 20'000,
                   .ecn_min_bytes = 2000,
                   .ecn_max_bytes = 15'000,
                   .npm = true,
                   .npm_threshold_bytes = 2000},
      .trip_faults = {
          .loss_rate = 0.02, .burst_rate = 0.01, .corruption_rate = 0.02, .reorder_rate = 0.1}};
  FabricRig in_step(fabric::fat_tree(16, 4, {}, {}), config);
  FabricRig ahead(fabric::fat_tree(16, 4, {}, {}), config);
  ahead.calendar.set_quantum(sim::kMicrosecond);
  for (std::uint32_t host = 0; host < 16; ++host) {
    in_step.stream(host, (host + 1) % 3 * 5, 300);
    ahead.stream(host, (host + 1) % 3 * 5, 300);
  }
  sc_core::sc_start();

  const auto same = [](const Arrival& one, const Arrival& other) {
    return one.time_ps == other.time_ps && one.frame.label == other.frame.label &&
           one.frame.headers == other.frame.headers && one.frame.payload == other.frame.payload;
  };
  CHECK(std::ranges::equal(in_step.arrivals, ahead.arrivals, same));
  CHECK(std::ranges::equal(in_step.reports, ahead.reports, same));
  CHECK_FALSE(ahead.reports.empty());

  std::uint64_t sent = std::uint64_t{16} * 300;
  for (const auto& port : ahead.fabric.counters()) sent += port.npm_reports;
  CHECK(ahead.arrivals.size() + ahead.reports.size() + ahead.lost() ==
        sent + ahead.lost(fabric::LossCause::kCorrupted));  // those are also delivered
}

}  // namespace uenic::test
