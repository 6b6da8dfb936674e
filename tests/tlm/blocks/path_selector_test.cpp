#include "tlm/blocks/congestion/path_selector.hpp"

#include <catch2/catch.hpp>
#include <set>

namespace uenic::test {
namespace {

class Sprayer {
 public:
  explicit Sprayer(bool recycles) {
    config.spray_mask = 63;
    config.spray_recycle = recycles;
    config.spray_freeze_ns = 1000;
    run({.ev = {.kind = model::EventKind::kOpen, .psn = 0x12345678}});
  }

  int send(std::uint8_t resends = 0, bool in_order = false) {
    return run({.ev = {.kind = model::EventKind::kSend, .scheduled = true},
                .sack = {.in_order = in_order},
                .pool = {.resends = resends}})
        .value;
  }
  std::vector<int> send_many(std::size_t count) {
    std::vector<int> values(count);
    for (int& value : values) value = send();
    return values;
  }
  void ack(int path, bool marked = false) {
    run({.ev = {.kind = model::EventKind::kAck, .c_flag = marked, .path = std::uint8_t(path)}});
  }
  void trim(int path, bool last_hop) {
    run({.ev = {.kind = model::EventKind::kNack,
                .trimmed = true,
                .last_hop = last_hop,
                .path = std::uint8_t(path)}});
  }
  void time_out(std::uint8_t retries) {
    run({.ev = {.kind = model::EventKind::kResend},
         .timer = {.expired = true, .retries = retries}});
  }

  model::Config config;
  std::uint32_t now_ns = 0;

 private:
  model::PathResult run(model::Txn txn) {
    txn.ev.now_ns = now_ns;
    txn.sack.verdict = model::Verdict::kAccepted;
    selector_.process(txn);
    return txn.path;
  }

  model::PathSelector selector_{{}, config};
};

std::set<int> distinct(const std::vector<int>& values) { return {values.begin(), values.end()}; }

}  // namespace

TEST_CASE("Oblivious spraying uses each entropy once a cycle, whatever comes back", "[spray]") {
  Sprayer sprayer(false);
  const std::vector<int> first = sprayer.send_many(64);
  for (int count = 0; count < 8; ++count) sprayer.ack(5);
  const std::vector<int> second = sprayer.send_many(64);
  CHECK(distinct(first).size() == 64);
  CHECK(distinct(second) == distinct(first));
  CHECK(second != first);
}

TEST_CASE("REPS uses the last eight good entropies once each, oldest first", "[spray]") {
  Sprayer sprayer(true);
  for (int path = 1; path <= 9; ++path) sprayer.ack(path);
  sprayer.ack(20, /*marked=*/true);
  sprayer.trim(21, /*last_hop=*/false);
  sprayer.trim(22, /*last_hop=*/true);
  CHECK(sprayer.send_many(8) == std::vector{3, 4, 5, 6, 7, 8, 9, 22});
  CHECK(distinct(sprayer.send_many(500)).size() == 64);
}

TEST_CASE("After a timeout REPS keeps to good entropies, until they fail or time is up",
          "[spray]") {
  Sprayer sprayer(true);
  for (const int path : {7, 8, 9}) sprayer.ack(path);
  sprayer.time_out(1);
  sprayer.now_ns = 999;
  CHECK(distinct(sprayer.send_many(50)) == std::set{7, 8, 9});
  SECTION("time is up") { sprayer.now_ns = 1000; }
  SECTION("they fail") { sprayer.time_out(3); }
  CHECK(distinct(sprayer.send_many(50)).size() > 20);
}

TEST_CASE("A second resend takes the newest good entropy", "[spray]") {
  Sprayer sprayer(GENERATE(false, true));
  for (const int path : {7, 8, 9}) sprayer.ack(path);
  for (int count = 0; count < 5; ++count) CHECK(sprayer.send(2) == 9);
}

TEST_CASE("An ordered connection keeps to one entropy until it times out", "[spray]") {
  Sprayer sprayer(true);
  const int first = sprayer.send(0, true);
  sprayer.ack(first ^ 1);
  CHECK(sprayer.send(0, true) == first);
  sprayer.time_out(1);
  CHECK(sprayer.send(0, true) != first);
}

}  // namespace uenic::test
