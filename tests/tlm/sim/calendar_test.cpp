#include "tlm/sim/calendar.hpp"

#include <malloc.h>

#include <algorithm>
#include <array>
#include <catch2/catch.hpp>
#include <deque>
#include <random>
#include <utility>
#include <vector>

namespace uenic::sim {
namespace {

/// Enters calls at random, also from within calls, and notes what it asked for and what it got.
class RandomCaller {
 public:
  using Stamp = std::pair<Picos, std::size_t>;  // the time, and the place in the order of entry

  RandomCaller(std::uint64_t seed, Picos quantum) : random_(seed), quantum_(quantum) {
    calendar.set_quantum(quantum);
  }

  void enter_at(Picos time) {
    calendar.at<&RandomCaller::call>(time, *this, &asked.emplace_back(time, asked.size()));
  }

  void enter_some(std::uint64_t count) {
    // Now, within a slot, within the wheel, about one turn of it (2^24 ps), and many turns.
    constexpr std::array<Picos, 6> kSpans{1, 1000, 100'000, 1 << 24, 1 << 25, 1 << 30};
    for (; count != 0; --count) {
      Picos delay = random_() % kSpans.at(random_() % kSpans.size());
      if (random_() % 8 == 0) delay = (1 << 24) - 2048 + random_() % 4096;
      if (random_() % 4 == 0) delay -= delay % 1024;
      enter_at(calendar.now() + delay);
    }
  }

  Calendar calendar{sc_core::sc_gen_unique_name("calendar")};
  std::deque<Stamp> asked;
  std::deque<Stamp> got;
  bool kept_to_quantum = true;

 private:
  void call(const Stamp* stamp) {
    got.emplace_back(calendar.now(), stamp->second);
    kept_to_quantum &=
        calendar.now() >= kernel_time() && calendar.now() - kernel_time() <= quantum_;
    if (asked.size() < 10'000) enter_some(random_() % 4);
  }

  std::mt19937_64 random_;
  Picos quantum_;
};

struct Bell {
  void ring() { rung.push_back(calendar.now()); }
  void stop() { calendar.halt(); }
  void ring_in_the_past() { calendar.at<&Bell::ring>(0, *this); }

  Calendar calendar{"calendar"};
  Alarm<Bell, &Bell::ring> alarm{calendar, *this};
  std::vector<Picos> rung;
};

}  // namespace

TEST_CASE("Calls come in order of time and then of entry", "[calendar]") {
  std::deque<RandomCaller> callers;
  for (const Picos quantum : {Picos{0}, Picos{700}, kMicrosecond, 50 * kMicrosecond, kNever}) {
    for (const unsigned seed : {1U, 2U}) callers.emplace_back(seed, quantum).enter_some(20);
  }
  for (int round = 0; round < 50; ++round) {
    sc_core::sc_start(3333, sc_core::SC_NS);
    for (RandomCaller& caller : callers) caller.enter_some(5);
  }
  sc_core::sc_start();

  for (RandomCaller& caller : callers) {
    std::ranges::sort(caller.asked);
    CHECK(caller.asked.size() >= 10'000);
    CHECK((caller.got == caller.asked));
    CHECK(caller.kept_to_quantum);
    CHECK(caller.calendar.size() == 0);
  }
}

TEST_CASE("A crowded slot keeps the order of near and distant entries", "[calendar]") {
  RandomCaller caller(1, 0);
  std::mt19937_64 random(7);
  for (int round = 0; round < 3; ++round) {  // 40, 25 and 10 us ahead; the wheel turns in 16.8
    for (int count = 0; count < 4000; ++count) caller.enter_at(40'000'000 + random() % 3000);
    sc_core::sc_start(15, sc_core::SC_US);
  }
  sc_core::sc_start();
  std::ranges::sort(caller.asked);
  CHECK((caller.got == caller.asked));
}

TEST_CASE("A time in the past means now and halt ends the calls", "[calendar]") {
  Bell bell;
  bell.calendar.at<&Bell::ring_in_the_past>(5000, bell);
  bell.calendar.at<&Bell::stop>(6000, bell);
  bell.calendar.at<&Bell::ring>(6000, bell);
  sc_core::sc_start();
  CHECK(bell.rung == std::vector<Picos>{5000});
}

TEST_CASE("An alarm rings once at its earliest setting", "[calendar]") {
  Bell bell;
  for (const Picos time : {900U, 300U, 600U}) bell.alarm.set(time);
  sc_core::sc_start(500, sc_core::SC_PS);
  bell.alarm.set(1200);
  sc_core::sc_start();
  CHECK(bell.rung == std::vector<Picos>{300, 1200});
}

TEST_CASE("A far alarm costs no memory for the steps before it", "[calendar]") {
  const auto heap_bytes = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  constexpr Picos kFar = 1'000'000 * kMicrosecond;
  Bell bell;
  bell.alarm.set(kFar);
  sc_core::sc_event edge;
  const std::size_t before = heap_bytes();
  for (int step = 0; step < 50'000; ++step) {
    bell.calendar.wake(edge, kernel_time() + 500);
    sc_core::sc_start(1000, sc_core::SC_PS);
  }
  CHECK(heap_bytes() < before + 200'000);  // the kernel takes 24 bytes for each that it keeps
  sc_core::sc_start();
  CHECK(bell.rung == std::vector<Picos>{kFar});
}

TEST_CASE("An alarm rings when it is set from a kernel that lags the calendar", "[calendar]") {
  Bell bell;
  bell.calendar.set_quantum(kMicrosecond);
  bell.alarm.set(900);
  sc_core::sc_start(950, sc_core::SC_PS);
  bell.calendar.at<&Bell::ring>(1000, bell);
  bell.calendar.at<&Bell::ring>(8000, bell);
  sc_core::sc_start(100, sc_core::SC_PS);
  bell.alarm.set(2000);
  sc_core::sc_start();
  CHECK(bell.rung == std::vector<Picos>{900, 1000, 8000, 8000});
}

}  // namespace uenic::sim
