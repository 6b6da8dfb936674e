#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <map>

#include "app/diagnose/counters_csv.hpp"
#include "app/diagnose/diagnosis.hpp"
#include "tests/support/scenario_run.hpp"
#include "tlm/sim/hash.hpp"

// Fabrics are drawn, given one fault or none, and simulated; diagnose gets counters.csv alone.
namespace uenic::test {
namespace {

class RandomFabric {
 public:
  explicit RandomFabric(std::uint64_t seed) : state_(seed), is_borderline_(seed % 3 == 0) {
    add("format_version = 1\nseed = {}\ncheck.payload = false", seed);
    add("nic.line_rate = '{}Gbps'\ntopology.link_latency = '{}ns'", gbps_, between(200, 1000));
    add("roce.ack_timeout = '2ms'");
    constexpr std::array kPlanters = {&RandomFabric::plant_nothing, &RandomFabric::plant_no_ecn,
                                      &RandomFabric::plant_storm, &RandomFabric::plant_overload,
                                      &RandomFabric::plant_collisions};
    (this->*kPlanters[seed % kPlanters.size()])();
  }

  [[nodiscard]] const std::string& scenario() const { return text_; }

  /// Whether ECMP's hash made flows collide shows in their times, which diagnose does not see.
  [[nodiscard]] std::string cause(const ScenarioRun& run) const {
    const bool was_lucky = uncontended_us_ != 0 && run.number("max_fct_us") < 1.5 * uncontended_us_;
    return was_lucky ? "healthy" : cause_;
  }

 private:
  unsigned between(unsigned low, unsigned high) {
    return low + static_cast<unsigned>((state_ = sim::scramble(state_)) % (high - low + 1));
  }
  bool one_in(unsigned chances) { return between(1, chances) == 1; }

  template <typename... Values>
  void add(fmt::format_string<Values...> format, Values&&... values) {
    text_ += fmt::format(format, std::forward<Values>(values)...) + '\n';
  }

  void leaf_spine(unsigned leaves, unsigned hosts_per_leaf, unsigned spines) {
    hosts_ = leaves * hosts_per_leaf;
    add("topology.kind = 'leaf_spine'\ntopology.hosts = {}\ntopology.hosts_per_leaf = {}\n"
        "topology.spines = {}",
        hosts_, hosts_per_leaf, spines);
  }

  void any_nonblocking_topology() {
    if (one_in(2)) {
      const unsigned width = between(3, 6);
      return leaf_spine(between(2, 4), width, width);
    }
    const bool is_star = one_in(2);
    hosts_ = is_star ? between(6, 16) : 16;
    add("topology.kind = '{}'\ntopology.hosts = {}", is_star ? "star" : "fat_tree", hosts_);
  }

  void lossless_roce() {
    add("transport = 'roce'\nfabric.pfc = true\nfabric.xoff = '{}KB'", between(200, 500));
  }
  void uet(bool sprays) {
    add("cc.algorithm = '{}'", sprays || one_in(2) ? "nscc" : "uec");
    if (sprays) add("fabric.load_balancing = '{}'", one_in(2) ? "spray" : "reps");
  }

  void incast(unsigned senders, unsigned kilobytes) {
    add("[[generator]]\nkind = 'incast'\ndst = {}\nsenders = {}\nsize = '{}KB'", hosts_ - 1,
        senders, kilobytes / senders);
  }
  /// Each host offers so many kilobytes in all.
  void poisson(unsigned percent, unsigned kilobytes, unsigned flow_kilobytes) {
    add("[[generator]]\nkind = 'poisson'\nload = '{}%'\nduration = '{}us'\nsize = '{}KB'", percent,
        800 * kilobytes / percent / gbps_, flow_kilobytes);
  }

  void plant_nothing() {
    cause_ = "healthy";
    any_nonblocking_topology();
    const bool is_roce = one_in(2);
    is_roce ? lossless_roce() : uet(/*sprays=*/true);
    if (is_borderline_ && !is_roce && one_in(2)) add("fabric.loss_rate = 2e-5");
    if (one_in(2)) {
      const unsigned percent = is_borderline_ ? between(35, is_roce ? 45 : 65) : between(5, 30);
      return poisson(percent, is_borderline_ ? 3000 : 1000, between(32, 256));
    }
    // Congestion that ECN copes with, as it marks in earnest before PFC pauses. Under ECMP the two
    // flows meet at the last hop only.
    if (is_roce) {
      add("fabric.ecn_max = '400KB'\nfabric.ecn_pmax = '{}%'", between(10, 100));
      add("flow = [{{ src = 1, dst = 0, size = '{0}MB' }}, {{ src = 2, dst = 0, size = '{0}MB' }}]",
          between(5, 15));
      return;
    }
    add("fabric.trim = true");
    incast(between(2, 5), 20'000);
  }

  void plant_no_ecn() {
    cause_ = "ecn_not_configured";
    any_nonblocking_topology();
    one_in(2) ? add("transport = 'roce'") : uet(one_in(2));
    one_in(2) ? add("fabric.ecn = false") : add("fabric.ecn_priorities = 4");
    add("fabric.buffer = '{}KB'\nuntil = '1ms'",
        (is_borderline_ ? between(200, 500) : between(60, 200)) * gbps_ / 400);
    incast(between(3, 5), 15'000);
  }

  void plant_storm() {
    cause_ = "pause_storm";
    any_nonblocking_topology();
    lossless_roce();
    const unsigned fault = between(0, 2);
    if (fault == 0) add("fabric.ecn = false");
    if (fault == 1) add("fabric.ecn_priorities = 4");
    if (fault == 2)
      add("stall = [{{ host = {}, duration = '{}us' }}]", hosts_ - 1,
          (is_borderline_ ? 100'000 : 600'000) / gbps_);
    incast(is_borderline_ ? 2 : between(2, 5), 25'000);
  }

  // Hosts send half their bytes to the other leaf, which is 1.1 to 2.5 times what its uplinks
  // carry.
  void plant_overload() {
    cause_ = "undersized";
    const unsigned width = between(4, 6);
    const unsigned spines = between(1, 2);
    leaf_spine(2, width, spines);
    const unsigned percent = between(50, 70);
    add("topology.uplink_rate = '{}Gbps'",
        gbps_ * width * percent / 2 / spines /
            (is_borderline_ ? between(110, 150) : between(150, 250)));
    if (one_in(2)) {
      lossless_roce();
      if (one_in(2)) add("fabric.shared_headroom = '{}KB'", between(10, 40));
    } else {
      uet(one_in(2));
      add("fabric.trim = {}\nfabric.buffer = '{}KB'", one_in(2), between(200, 400));
    }
    add("until = '{}us'", 800 * 12'000 / percent / gbps_);
    poisson(percent, 12'000, between(100, 400));
  }

  void plant_collisions() {
    cause_ = "load_imbalance";
    const unsigned width = between(3, 6);
    leaf_spine(between(2, 3), width, width);
    one_in(2) ? lossless_roce() : uet(/*sprays=*/false);
    const unsigned kilobytes = is_borderline_ ? between(3000, 6000) : between(6000, 10'000);
    uncontended_us_ = 8.0 * kilobytes / gbps_;
    for (unsigned host = 0; host < width; ++host) {
      add("[[flow]]\nsrc = {}\ndst = {}\nsize = '{}KB'", host, width + host, kilobytes);
    }
  }

  std::uint64_t state_;
  bool is_borderline_;  // its fault is mild, or it has none but looks busy or loses a stray frame
  unsigned gbps_ = 100U << between(0, 2);
  unsigned hosts_ = 0;
  std::string text_;
  std::string cause_;
  double uncontended_us_ = 0;
};

/// The verdict on counters.csv with each of its columns from `peer` on left out in turn.
std::map<std::string, std::string> verdicts_without_a_column(const ScenarioRun& run) {
  const std::vector<testbench::CsvRow> rows =
      testbench::split_csv(read_file(run.folder() / "counters.csv"), "", {"switch"});
  std::map<std::string, std::string> verdicts;
  for (std::size_t column = 2; column < rows[0].cells.size(); ++column) {
    std::string text;
    for (testbench::CsvRow row : rows) {
      row.cells.erase(row.cells.begin() + static_cast<std::ptrdiff_t>(column));
      text += testbench::csv_line(row.cells);
    }
    verdicts[rows[0].cells[column]] = name_of(
        app::diagnose(app::parse_counters(testbench::split_csv(text, "", {"switch"}), "").ports)
            .verdict);
  }
  return verdicts;
}

void check_diagnoses(std::uint64_t first_seed, unsigned count) {
  std::map<std::string, unsigned> causes;
  std::vector<std::string> misses;
  std::map<std::string, unsigned> misses_without;
  std::map<std::string, unsigned> open_without;
  for (std::uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
    const RandomFabric fabric(seed);
    const ScenarioRun run(ScenarioFile(fabric.scenario()).path, {"--no-report"});
    CAPTURE(fabric.scenario(), run.err);
    REQUIRE(run.status <= 1);
    const std::string cause = fabric.cause(run);
    ++causes[cause];
    for (const auto& [column, verdict] : verdicts_without_a_column(run)) {
      open_without[column] += verdict == "inconclusive" ? 1 : 0;
      misses_without[column] += verdict != cause && verdict != "inconclusive" ? 1 : 0;
    }
    if (const std::string verdict = run.verdict(); verdict != cause) {
      misses.push_back(fmt::format("{} was taken for {}:\n{}", cause, verdict, fabric.scenario()));
    }
  }
  fmt::print("{}{} of {} right\n", fmt::join(misses, "\n"), count - misses.size(), count);
  CHECK(misses.size() <= count / 20);
  for (const auto& [column, wrong] : misses_without) {
    fmt::print("without {}: {} wrong, {} inconclusive\n", column, wrong, open_without[column]);
    CHECK(wrong <= count / 20);
  }
  CHECK(open_without["speed_gbps"] < count / 4);  // it does not just give up
  REQUIRE(causes.size() == 5);
  for (const auto& [cause, fabrics] : causes) CHECK(fabrics >= count / 10);
}

TEST_CASE("diagnose is right on 95 of 100 random fabrics", "[diagnose]") {
  check_diagnoses(0, 100);
}

TEST_CASE("diagnose is right on 950 of 1000 other random fabrics", "[.][thousand_fabrics]") {
  check_diagnoses(5000, 1000);
}

}  // namespace
}  // namespace uenic::test
