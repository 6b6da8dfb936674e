#include <catch2/catch.hpp>
#include <map>
#include <random>
#include <string>

#include "tests/tlm/fabric/fabric_rig.hpp"

namespace uenic::test {
namespace {

/// Parts that set alarms for themselves and write to each other, each from dice of its own.
class Parts {
 public:
  static constexpr sim::Picos kDelay = 1000;

  explicit Parts(sim::Picos lookahead) {
    calendar_.set_lookahead(lookahead);
    calendar_.set_quantum(7 * kDelay + 1);
    for (unsigned index = 0; index < 12; ++index) {
      parts_.push_back({this, &calendar_.add_lane(0), std::mt19937(index)});
    }
    for (Part& part : parts_) {
      for (int count = 0; count < 80; ++count) send(part, part, 0);
    }
    for (sim::Picos time = 0; time < 100 * kDelay; time += 3300) {
      calendar_.first_at<&Parts::count_calls>(time, *this);
    }
  }

  /// The time of each call, and the part that entered it.
  using Diary = std::vector<std::pair<sim::Picos, std::ptrdiff_t>>;

  [[nodiscard]] std::vector<Diary> diaries() const {
    std::vector<Diary> all;
    all.reserve(parts_.size());
    for (const Part& part : parts_) all.push_back(part.diary);
    return all;
  }

  std::map<sim::Picos, std::size_t> calls_before;  ///< as a call in no lane finds them

 private:
  struct Part {
    Parts* all;
    sim::Lane* lane;
    std::mt19937 random;
    Diary diary;

    void call(const Part* caller) {
      const sim::Picos now = all->calendar_.now();
      diary.emplace_back(now, caller - all->parts_.data());
      if (diary.size() > 2000) return;
      // Coarse, so that many calls share a time; now and then long enough to park the lane.
      const sim::Picos wait = random() % 8 * (random() % 50 == 0 ? 20'000 : 100);
      if (random() % 3 == 0) return all->calendar_.at<&Part::call>(now + wait, *this, this);
      all->send(*this, all->parts_[random() % all->parts_.size()], now + kDelay + wait);
    }
  };

  void send(Part& from, Part& to, sim::Picos time) {
    calendar_.in_lane<&Part::call>(*to.lane, time, to, &from);
  }
  void count_calls() {
    for (const Part& part : parts_) calls_before[calendar_.now()] += part.diary.size();
  }

  sim::Calendar calendar_{sc_core::sc_gen_unique_name("calendar")};
  std::vector<Part> parts_;
};

struct Hasty {
  void call(const int* /*unused*/) {
    calendar.in_lane<&Hasty::call>(*lane, calendar.now() + 99, *this, &seed);
  }

  sim::Calendar calendar{"calendar"};
  sim::Lane* lane = nullptr;
  int seed = 0;
};

/// Calls of one time, entered in about the opposite of the order in which they must come.
struct Meeting {
  static constexpr sim::Picos kTime = 5000;

  explicit Meeting(sim::Picos lookahead) {
    calendar.set_lookahead(lookahead);
    calendar.set_quantum(2 * kTime);
    calendar.in_lane<&Meeting::invite>(high, 100, *this, "cd");
    calendar.in_lane<&Meeting::invite>(low, 200, *this, "ab");
    calendar.in_lane<&Meeting::arrive>(place, kTime, *this, "O");
    calendar.at<&Meeting::arrive>(kTime, *this, "N");
    calendar.first_at<&Meeting::arrive>(kTime, *this, "F");
  }

  void invite(const char* guests) {
    for (; *guests != 0; ++guests) calendar.in_lane<&Meeting::arrive>(place, kTime, *this, guests);
  }
  void arrive(const char* guest) { order += *guest; }

  sim::Calendar calendar{sc_core::sc_gen_unique_name("calendar")};
  sim::Lane& low = calendar.add_lane(0);
  sim::Lane& high = calendar.add_lane(0);
  sim::Lane& place = calendar.add_lane(0);
  std::string order;
};

}  // namespace

TEST_CASE("Calls of one time go by rank, by origin and in sequence", "[lanes]") {
  Meeting on_wheel(0);
  Meeting in_lanes(1000);
  sc_core::sc_start();
  CHECK(on_wheel.order == "FNOabcd");
  CHECK(in_lanes.order == "FNOabcd");
}

TEST_CASE("No call can tell whether the lanes run ahead, or how far", "[lanes]") {
  Parts on_wheel(0);
  Parts in_step(1);
  Parts ahead(Parts::kDelay);
  Parts between(370);
  sc_core::sc_start();
  const auto diaries = on_wheel.diaries();
  CHECK((in_step.diaries() == diaries));
  CHECK((ahead.diaries() == diaries));
  CHECK((between.diaries() == diaries));
  for (const Parts::Diary& diary : diaries) {
    CHECK(diary.size() > 1000);
    CHECK(std::ranges::is_sorted(diary, {}, &Parts::Diary::value_type::first));
  }
  REQUIRE(ahead.calls_before.size() == 31);
  CHECK(on_wheel.calls_before == ahead.calls_before);
  for (const auto& [time, calls] : ahead.calls_before) {
    std::size_t earlier = 0;
    for (const Parts::Diary& diary : diaries) {
      for (const auto& call : diary) earlier += call.first < time ? 1 : 0;
    }
    CHECK(calls == earlier);
  }
}

TEST_CASE("A call that reaches a lane too soon stops the simulation", "[lanes]") {
  Hasty hasty;
  hasty.calendar.set_lookahead(100);
  hasty.calendar.set_quantum(1000);
  hasty.lane = &hasty.calendar.add_lane(0);
  hasty.calendar.in_lane<&Hasty::call>(*hasty.lane, 0, hasty, &hasty.seed);
  CHECK_THROWS_WITH(sc_core::sc_start(), Catch::Contains("lookahead"));
}

}  // namespace uenic::test
