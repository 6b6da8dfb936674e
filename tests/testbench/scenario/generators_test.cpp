#include <fmt/core.h>
#include <algorithm>
#include <catch2/catch.hpp>
#include <map>
#include <set>

#include "tests/support/scenario_text.hpp"

namespace uenic::testbench {
namespace {

std::vector<Flow> generated(const std::string& keys, std::uint32_t hosts = 4,
                            std::uint64_t seed = 1) {
  return test::read_text(test::kFourHosts + "[[generator]]\n" + keys,
                         {fmt::format("topology.hosts={}", hosts)}, seed)
      .flows;
}

std::string pairs_of(const std::vector<Flow>& flows) {
  std::string pairs;
  for (const Flow& flow : flows) pairs += fmt::format("{}>{} ", flow.src, flow.dst);
  return pairs;
}

TEST_CASE("Incast and all-to-all join the hosts that they are given", "[generator]") {
  const auto [keys, pairs] = GENERATE(table<std::string, std::string>({
      {"kind = 'incast'", "1>0 2>0 3>0 "},
      {"kind = 'incast'\ndst = 1\nsenders = 2", "0>1 2>1 "},
      {"kind = 'incast'\ndst = 'host2'\nsenders = [3, 'host0']", "3>2 0>2 "},
      {"kind = 'incast'\nhosts = [3, 1, 2]", "1>3 2>3 "},
      {"kind = 'all_to_all'\nhosts = [0, 1, 3]", "0>1 0>3 1>3 1>0 3>0 3>1 "},
  }));
  const auto flows = generated(
      keys + "\nsize = 7\nstart = 5\noperation = 'send'\ndelivery = 'rod'\nmessage_size = 3");
  CHECK(pairs_of(flows) == pairs);
  CHECK(std::ranges::all_of(flows, [](const Flow& flow) {
    return flow.bytes == 7 && flow.start_ps == 5000 && flow.operation == FlowOperation::kSend &&
           flow.in_order && flow.message_bytes == 3;
  }));
}

TEST_CASE("A ring passes on each chunk after it has arrived", "[generator]") {
  // The listed flow is number 0, though it comes later in the file.
  const auto flows =
      generated("kind = 'ring_allreduce'\nhosts = [3, 0, 2]\nsize = 31\n" + test::kOneFlow);
  std::string text;
  for (const Flow& flow : flows) {
    text += fmt::format("{}>{}:{}", flow.src, flow.dst, flow.bytes);
    for (const std::uint32_t earlier : flow.after) text += fmt::format("@{}", earlier);
    text += ' ';
  }
  CHECK(text ==
        "1>0:10000 "
        "3>0:11 0>2:10 2>3:10 3>0:10@3 0>2:11@1 2>3:10@2 "
        "3>0:10@6 0>2:10@4 2>3:11@5 3>0:11@9 0>2:10@7 2>3:10@8 ");
}

TEST_CASE("In a permutation each host sends and receives once, never to itself", "[generator]") {
  const std::uint32_t hosts = GENERATE(2U, 3U, 17U, 1000U);
  const std::uint64_t seed = GENERATE(range(0U, 5U));
  const auto flows = generated("kind = 'permutation'\nsize = 1", hosts, seed);
  std::set<std::uint32_t> senders;
  std::set<std::uint32_t> receivers;
  for (const Flow& flow : flows) {
    if (flow.src == flow.dst || flow.src >= hosts || flow.dst >= hosts) continue;
    senders.insert(flow.src);
    receivers.insert(flow.dst);
  }
  CHECK(flows.size() == hosts);
  CHECK(senders.size() == hosts);
  CHECK(receivers.size() == hosts);
}

TEST_CASE("Seeds reach all nine permutations of four hosts", "[generator]") {
  std::set<std::string> seen;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    seen.insert(pairs_of(generated("kind = 'permutation'\nsize = 1", 4, seed)));
  }
  CHECK(seen.size() == 9);
}

TEST_CASE("Random flows depend on the seed and on the generator's place", "[generator]") {
  const std::string keys =
      GENERATE("kind = 'permutation'\nsize = 1\n",
               "kind = 'poisson'\nsize = '1MB'\nload = 1\nduration = '20us'\n");
  const std::string once = pairs_of(generated(keys, 64));
  CHECK(pairs_of(generated(keys, 64)) == once);
  CHECK(pairs_of(generated(keys, 64, 2)) != once);
  const std::string twice = pairs_of(generated(keys + "[[generator]]\n" + keys, 64));
  CHECK(twice.starts_with(once));
  CHECK(twice != once + once);
}

TEST_CASE("Poisson arrivals have the load, gaps and sizes asked for", "[generator]") {
  // The mean size is 0.5 * 1 KB + 0.25 * 2 KB + 0.25 * 16 KB = 5 KB. Three hosts at a quarter of
  // 50 GB/s start 7.5 flows a microsecond. The margins are about four standard deviations.
  const auto flows = generated(
      "kind = 'poisson'\nhosts = [0, 2, 3]\nload = '25%'\nstart = '1ms'\nduration = '4ms'\n"
      "sizes = [['1KB', 0.5], ['3KB', 0.75], ['16KB', 0.75], ['16KB', 1]]",
      4, GENERATE(1U, 2U, 3U));
  const auto count = static_cast<double>(flows.size());
  REQUIRE(count == Approx(30'000).margin(700));
  CHECK(std::ranges::is_sorted(flows, {}, &Flow::start_ps));
  CHECK(flows.front().start_ps >= 1'000'000'000);
  CHECK(flows.back().start_ps < 5'000'000'000);

  const auto share = [&](const auto& test) {
    return static_cast<double>(std::ranges::count_if(flows, test)) / count;
  };
  CHECK(share([](const Flow& flow) { return flow.bytes == 1000; }) == Approx(0.5).margin(0.012));
  CHECK(share([](const Flow& flow) { return flow.bytes <= 2000; }) == Approx(0.625).margin(0.012));
  CHECK(share([](const Flow& flow) { return flow.bytes == 16'000; }) == Approx(0.25).margin(0.012));

  std::map<std::string, double> pairs;
  double over_half_the_mean = 0;
  double over_twice_the_mean = 0;
  for (std::size_t i = 1; i < flows.size(); ++i) {
    ++pairs[pairs_of({flows[i]})];
    const sim::Picos gap_ps = flows[i].start_ps - flows[i - 1].start_ps;
    if (gap_ps > 66'667) ++over_half_the_mean;
    if (gap_ps > 266'667) ++over_twice_the_mean;
  }
  CHECK(over_half_the_mean / count == Approx(0.6065).margin(0.012));   // exp(-1/2)
  CHECK(over_twice_the_mean / count == Approx(0.1353).margin(0.008));  // exp(-2)
  for (const char* pair : {"0>2 ", "0>3 ", "2>0 ", "2>3 ", "3>0 ", "3>2 "}) {
    CHECK(pairs[pair] / count == Approx(1.0 / 6).margin(0.009));
  }
  CHECK(pairs.size() == 6);
}

}  // namespace
}  // namespace uenic::testbench
