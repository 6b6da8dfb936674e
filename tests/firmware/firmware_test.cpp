// What the firmware writes to the registers, with no NIC behind them.
#include <algorithm>
#include <array>
#include <catch2/catch.hpp>
#include <functional>
#include <map>
#include <numeric>
#include <random>
#include <vector>

#include "firmware/boot.h"
#include "firmware/connections.h"
#include "firmware/uenic_regs.h"

namespace {

using Word = std::uint32_t;

constexpr Word kOne = 65536;
constexpr uenic_rate_policy kPolicy = {.decrease_factor_q16 = 2 * kOne,
                                       .increase_mbps = 4000,
                                       .weight_cflag = 1,
                                       .weight_rtt = 3,
                                       .weight_npm = 2};

struct Registers {
  std::map<Word, Word> last;
  std::vector<Word> order;
  std::function<void(Word, Word)> on_write = [](Word, Word) {};
  uenic_bus bus{this, [](void*, Word) { return Word{0}; },
                [](void* context, Word address, Word data) {
                  auto& self = *static_cast<Registers*>(context);
                  self.last[address] = data;
                  self.order.push_back(address);
                  self.on_write(address, data);
                }};
};

/// Delta buckets: 0 no sample, 1 below -500 ns, then up to 0, 1, 2, 4 and 8 us, and 7 above.
Word cell(const uenic_rate_policy& policy, Word ce_quarters, Word delta_bucket) {
  return uenic_rate_cell(&policy, (ce_quarters != 0 ? 64 : 0) + 8 * ce_quarters + delta_bucket);
}

std::vector<Word> timeouts(Word timeout_ns, Word backoff_q16) {
  Registers registers;
  const uenic_retransmit_policy policy{timeout_ns, backoff_q16, 7, true, false};
  uenic_set_retransmit(&registers.bus, &policy);
  std::vector<Word> table;
  for (Word n = 0; n < UENIC_TIMEOUT_COUNT; ++n)
    table.push_back(registers.last.at(UENIC_TIMEOUT(n)));
  return table;
}

std::vector<Word> rtt_shifts(Word backoff_q16, bool follows_rtt) {
  Registers registers;
  const uenic_retransmit_policy policy{10'000, backoff_q16, 7, true, follows_rtt};
  uenic_set_retransmit(&registers.bus, &policy);
  std::vector<Word> table;
  for (Word n = 0; n < UENIC_TIMEOUT_SHIFT_COUNT; ++n)
    table.push_back(registers.last.at(UENIC_TIMEOUT_SHIFT(n)));
  return table;
}

/// The hardware's look-up tables, which must find every open id whenever a frame arrives.
class Lookup {
 public:
  explicit Lookup(Word rows) : table_(4 * std::size_t{rows}), copy_(table_) {
    connections_ = {&registers.bus, rows, copy_.data()};
    registers.on_write = [this](Word address, Word data) {
      if (address < UENIC_LOOKUP_ENTRY(0)) return;
      // Only the id that a write replaces, and the one that it brings, can change their answers.
      const Word old = std::exchange(table_.at((address - UENIC_LOOKUP_ENTRY(0)) / 4), data);
      for (const Word entry : {old, data}) {
        const auto known = slots.find(static_cast<std::uint16_t>(entry));
        if (known != slots.end()) REQUIRE(find(known->first) == known->second);
      }
    };
  }

  bool open(std::uint16_t id, std::uint16_t slot) {
    if (!uenic_open(&connections_, id, slot, 0, 0)) return false;
    REQUIRE(find(id) == slot);
    slots[id] = slot;
    return true;
  }

  void close(std::uint16_t id) {
    slots.erase(id);
    uenic_close(&connections_, id);
    REQUIRE(find(id) == -1);
  }

  Registers registers;
  std::map<std::uint16_t, std::uint16_t> slots;

 private:
  [[nodiscard]] int find(Word id) const {
    static constexpr std::array<Word, 64> kHash = UENIC_LOOKUP_HASH;
    Word hash = 0;
    for (Word nibble = 0; nibble < 4; ++nibble)
      hash ^= kHash[16 * nibble + (id >> 4 * nibble & 15)];
    for (Word place = 0; place < 4; ++place) {
      const Word row = (place < 2 ? hash : hash >> 16) % connections_.rows;
      const Word entry = table_[4 * row + place];
      if (entry >> 31 != 0 && (entry & 0xFFFF) == id) return static_cast<int>(entry >> 16 & 0x3FFF);
    }
    return -1;
  }

  std::vector<Word> table_;
  std::vector<Word> copy_;
  uenic_connections connections_{};
};

std::vector<std::uint16_t> shuffled_ids() {
  std::vector<std::uint16_t> ids(65536);
  std::iota(ids.begin(), ids.end(), 0);
  std::shuffle(ids.begin(), ids.end(), std::mt19937(1));
  return ids;
}

}  // namespace

TEST_CASE("A cell with a signal s multiplies by 1 - s / 2, and adds nothing", "[firmware][rate]") {
  CHECK(cell(kPolicy, 4, 7) == 16384);  // s = 1
  CHECK(cell(kPolicy, 4, 1) == 28672);  // s = 1/4
  CHECK(cell(kPolicy, 1, 2) == 31744);  // s = 1/16
  CHECK(cell(kPolicy, 0, 3) == 32000);  // s = 3/4 x 1/16
  CHECK(cell(kPolicy, 0, 4) == 31232);  // s = 3/4 x 1/8
  CHECK(cell(kPolicy, 2, 5) == 27648);  // s = 1/8 + 3/4 x 1/4
  CHECK(cell(kPolicy, 3, 6) == 23552);  // s = 3/16 + 3/4 x 1/2
  CHECK(cell(kPolicy, 0, 7) == 20480);  // s = 3/4
}

TEST_CASE("A cell with no signal adds, after x 9/8 well below the target", "[firmware][rate]") {
  CHECK(cell(kPolicy, 0, 1) == (4000U << 16 | 36864));
  CHECK(cell(kPolicy, 0, 2) == (4000U << 16 | 32768));
}

TEST_CASE("Weights are shared among the inputs that a cell has", "[firmware][rate]") {
  CHECK(cell(kPolicy, 4, 0) == 16384);  // no sample, so s = c
  CHECK(cell(kPolicy, 2, 0) == 24576);
  CHECK(uenic_rate_cell(&kPolicy, 3 * 128 + 64 + 4 * 8 + 7) == 16384);
  CHECK(uenic_rate_cell(&kPolicy, 3 * 128 + 2) == Approx(32768 * (1 - 2.0 / 6 / 2)).margin(1));
  uenic_rate_policy delay_only = kPolicy;
  delay_only.weight_cflag = 0;
  CHECK(cell(delay_only, 4, 6) == 24576);
  CHECK((cell(delay_only, 4, 0) & 0xFFFF) == 32768);  // nothing with a weight is present
}

TEST_CASE("An NPM report's own cell cuts by its bucket alone", "[firmware][rate]") {
  const auto report = [](const uenic_rate_policy& policy, Word npm, Word ce) {
    return uenic_rate_cell(&policy, 128 * npm + 8 * ce);
  };
  CHECK(report(kPolicy, 1, 7) == 32768);
  CHECK(report(kPolicy, 2, 7) == 24576);
  CHECK(report(kPolicy, 3, 7) == 16384);
  CHECK(report(kPolicy, 3, 6) == 21846);  // from 3/4 to 1/2, and never below
  uenic_rate_policy deaf = kPolicy;
  deaf.weight_npm = 0;
  CHECK(report(deaf, 3, 7) == 32768);
}

TEST_CASE("No cell cuts by more than the decrease factor", "[firmware][rate]") {
  for (const double factor : {1.0, 1.25, 3.0, 64.0}) {
    CAPTURE(factor);
    const uenic_rate_policy policy = {static_cast<Word>(factor * kOne), 65535, 255, 255, 255};
    Word least = 0xFFFF;
    for (Word n = 0; n < UENIC_RATE_CELL_COUNT; ++n) {
      least = std::min(least, uenic_rate_cell(&policy, n) & 0xFFFF);
    }
    CHECK(least == Approx(32768 / factor).margin(0.99));
    CHECK(cell(policy, 4, 7) == least);
  }
}

TEST_CASE("A table is swapped in only after all of it is written", "[firmware][rate]") {
  Registers registers;
  uenic_load_rate_table(&registers.bus, &kPolicy);
  CHECK(registers.order.back() == UENIC_RATE_SWAP);
  CHECK(std::count(registers.order.begin(), registers.order.end(), UENIC_RATE_SWAP) == 1);
  CHECK(registers.last.size() == 512 + 4 + 6 + 2);  // cells, edges, the timeout's cut, the swap
  CHECK(registers.last.at(UENIC_RATE_TIMEOUT_CUT) == 16384);
  const std::array<int, 6> edges = {-501, 0, 1000, 2000, 4000, 8000};  // -500 is not below -500
  for (Word n = 0; n < 6; ++n) {
    CHECK(static_cast<int>(registers.last.at(UENIC_RATE_DELTA_EDGE(n))) == edges[n]);
  }
  for (Word n = 0; n < 4; ++n) CHECK(registers.last.at(UENIC_RATE_CE_EDGE(n)) == 4 * n);
}

TEST_CASE("Timeouts grow by the backoff, and stop at the register's top", "[firmware][timers]") {
  CHECK(timeouts(10'000, kOne) == std::vector<Word>(16, 10'000));
  const std::vector<Word> doubled = timeouts(10'000, 2 * kOne);
  for (Word n = 0; n < 16; ++n) CHECK(doubled[n] == 10'000U << n);
  CHECK(timeouts(10'000, kOne * 3 / 2)[4] == 50'625);
  std::vector<Word> saturated(16, 0x3FFFFFFF);
  saturated[0] = 1'000'000'000;
  CHECK(timeouts(1'000'000'000, 16 * kOne) == saturated);
}

TEST_CASE("An automatic timeout starts at two RTTs, and backs off in powers of two",
          "[firmware][timers]") {
  CHECK(rtt_shifts(2 * kOne, false) == std::vector<Word>(16, 0));
  CHECK(rtt_shifts(kOne, true) == std::vector<Word>(16, 1));
  const std::vector<Word> doubled = rtt_shifts(2 * kOne, true);
  for (Word n = 0; n < 16; ++n) CHECK(doubled[n] == n + 1);
  const std::vector<Word> tripled = rtt_shifts(3 * kOne, true);  // 2, 6, 18 and 54 RTTs
  CHECK(std::vector(tripled.begin(), tripled.begin() + 4) == std::vector<Word>{1, 2, 4, 5});
  const std::vector<Word> steepest = rtt_shifts(16 * kOne, true);
  CHECK(std::is_sorted(steepest.begin(), steepest.end()));
  CHECK(steepest.back() <= 31);
}

TEST_CASE("Every open id is found after every write, at full load and under churn",
          "[firmware][lookup]") {
  const std::vector<std::uint16_t> ids = shuffled_ids();
  Lookup lookup(512);
  for (std::size_t i = 0; i < 20'000; ++i) {
    if (i >= 1024) lookup.close(ids[i - 1024]);
    REQUIRE(lookup.open(ids[i], static_cast<std::uint16_t>(i % 1024)));
  }
}

TEST_CASE("Ids in any run of ten bits fill all 1024 slots", "[firmware][lookup]") {
  for (int shift = 0; shift <= 6; ++shift) {
    CAPTURE(shift);
    Lookup lookup(512);
    for (std::uint16_t slot = 0; slot < 1024; ++slot) {
      REQUIRE(lookup.open(static_cast<std::uint16_t>(slot << shift), slot));
    }
  }
}

TEST_CASE("An id that finds no room changes nothing", "[firmware][lookup]") {
  const std::vector<std::uint16_t> ids = shuffled_ids();
  Lookup lookup(64);
  for (std::uint16_t i = 0; i < 300; ++i) {  // more than the 256 entries
    lookup.registers.order.clear();
    if (!lookup.open(ids[i], i)) CHECK(lookup.registers.order.empty());
  }
  CHECK(lookup.slots.size() > 128);
  lookup.registers.order.clear();
  lookup.close(ids[300]);
  CHECK(lookup.registers.order.empty());
}

TEST_CASE("An id that is opened twice is gone after one close", "[firmware][lookup]") {
  Lookup lookup(64);
  REQUIRE(lookup.open(0, 5));
  REQUIRE(lookup.open(0, 5));
  lookup.close(0);
  CHECK(lookup.registers.last.at(UENIC_CONN_CLOSE) == 5);
}
