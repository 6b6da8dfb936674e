#include <catch2/catch.hpp>

#include "tests/tlm/fabric/fabric_rig.hpp"

namespace uenic::test {
namespace {

// Data takes 20 ns and an ACK 2 ns on an edge link; on a trunk 80 ns and 8 ns.
constexpr fabric::LinkSpec kEdge{400'000, 1000 * kNs};
constexpr fabric::LinkSpec kTrunk{100'000, 500 * kNs};

std::vector<std::uint32_t> ports_of(const fabric::Topology& topology, const char* name,
                                    std::uint32_t host) {
  const fabric::Routes routes(topology);
  const auto ports = routes.ports_towards(topology.find(name).value_or(0), host);
  return {ports.begin(), ports.end()};
}

/// Sends one frame between each two hosts, alone, and checks its time and the computed RTT.
void check_all_pairs(fabric::Topology topology, std::uint32_t hosts_per_leaf,
                     std::uint32_t hosts_per_pod) {
  topology.switch_latencies_ps.assign(topology.switches(), 100 * kNs);
  FabricRig rig(topology);
  for (std::uint32_t src = 0; src < topology.hosts; ++src) {
    for (std::uint32_t dst = 0; dst < topology.hosts; ++dst) {
      CAPTURE(src, dst);
      const sim::Picos trunks = (src / hosts_per_leaf == dst / hosts_per_leaf ? 0U : 2U) +
                                (src / hosts_per_pod == dst / hosts_per_pod ? 0U : 2U);
      const sim::Picos data_ns = 2 * 1020 + 100 + trunks * (580 + 100);
      const sim::Picos ack_ns = 2 * 1002 + 100 + trunks * (508 + 100);
      REQUIRE(rig.fabric.routes().unloaded_rtt(src, dst, 1000, 100) == (data_ns + ack_ns) * kNs);

      const sim::Picos start_ps = sim::kernel_time();
      rig.arrivals.clear();
      rig.send(start_ps + 20 * kNs, data_frame(src, dst));
      sc_core::sc_start();
      REQUIRE(rig.times_ps() == std::vector{start_ps + data_ns * kNs});
      REQUIRE(rig.arrivals[0].host == dst);
    }
  }
}

}  // namespace

TEST_CASE("All pairs of a star meet in their time", "[topology]") {
  check_all_pairs(fabric::star(5, kEdge), 5, 5);
}

TEST_CASE("All pairs of a full leaf-spine meet in their time", "[topology]") {
  check_all_pairs(fabric::leaf_spine(12, 4, 3, kEdge, kTrunk), 4, 12);
}

TEST_CASE("All pairs of a part-filled leaf-spine meet in their time", "[topology]") {
  check_all_pairs(fabric::leaf_spine(9, 4, 2, kEdge, kTrunk), 4, 9);
}

TEST_CASE("All pairs of a full fat tree meet in their time", "[topology]") {
  check_all_pairs(fabric::fat_tree(16, 4, kEdge, kTrunk), 2, 4);
}

TEST_CASE("All pairs of a part-filled fat tree meet in their time", "[topology]") {
  check_all_pairs(fabric::fat_tree(22, 6, kEdge, kTrunk), 3, 9);
}

TEST_CASE("A fat tree has the textbook's switches and choices", "[topology]") {
  const auto tree = fabric::fat_tree(16, 4, kEdge, kTrunk);
  CHECK(tree.switches() == 8 + 8 + 4);
  CHECK(tree.cables.size() == 3 * std::size_t{16});
  using Ports = std::vector<std::uint32_t>;
  CHECK(ports_of(tree, "leaf0", 1) == Ports{1});
  CHECK(ports_of(tree, "leaf0", 2) == Ports{2, 3});
  CHECK(ports_of(tree, "agg1", 2) == Ports{1});
  CHECK(ports_of(tree, "agg1", 4) == Ports{2, 3});
  CHECK(ports_of(tree, "core3", 9) == Ports{2});
  CHECK(fabric::fat_tree(5, 4, kEdge, kTrunk).switches() == 3 + 4 + 4);
}

TEST_CASE("Nodes are found by their exact names", "[topology]") {
  const auto topology = fabric::leaf_spine(4, 2, 2, kEdge, kTrunk);
  CHECK(topology.name_of(3) == "host3");
  CHECK(topology.name_of(4) == "leaf0");
  CHECK(topology.find("host3") == 3U);
  CHECK(topology.find("spine1") == 7U);
  for (const char* name : {"", "host", "host4", "host03", "host1x", "host-1", "spine2"}) {
    CHECK_FALSE(topology.find(name));
  }
}

TEST_CASE("The unloaded RTT takes the slowest path for each size", "[topology]") {
  auto topology = fabric::leaf_spine(2, 1, 2, kEdge, kEdge);
  topology.cables[2].spec = {10'000, 500 * kNs};  // leaf0 to spine0: data 1300 ns, an ACK 580
  CHECK(fabric::Routes(topology).unloaded_rtt(0, 1, 1000, 100) ==
        (3 * 1020 + 1300 + 4 * 1002) * kNs);
}

TEST_CASE("An impossible topology is refused", "[topology]") {
  CHECK_THROWS_AS(fabric::star(0, kEdge), std::invalid_argument);
  CHECK_THROWS_AS(fabric::leaf_spine(4, 0, 1, kEdge, kTrunk), std::invalid_argument);
  CHECK_THROWS_AS(fabric::leaf_spine(4, 2, 0, kEdge, kTrunk), std::invalid_argument);
  CHECK_THROWS_AS(fabric::fat_tree(4, 5, kEdge, kTrunk), std::invalid_argument);
  CHECK_THROWS_WITH(fabric::fat_tree(17, 4, kEdge, kTrunk), Catch::Contains("16 hosts"));
  CHECK_THROWS_AS(fabric::Routes(fabric::star(2, {0, 0})), std::invalid_argument);
  auto cut = fabric::leaf_spine(2, 1, 1, kEdge, kTrunk);
  cut.cables.pop_back();
  CHECK_THROWS_AS(fabric::Routes(cut), std::invalid_argument);
}

}  // namespace uenic::test
