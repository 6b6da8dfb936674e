#include "app/sweep/choice.hpp"

#include <catch2/catch.hpp>

namespace uenic::app {
namespace {

TEST_CASE("An estimate has Student's interval, and none from one sample", "[sweep]") {
  // The variance of 1 to 5 is 2.5, and the tables give t = 2.776 for 4 degrees of freedom.
  const Estimate five = estimate_of(std::array{1.0, 2.0, 3.0, 4.0, 5.0});
  CHECK(five.mean == 3);
  CHECK(five.ci95.value_or(0) == Approx(2.776 * std::sqrt(2.5 / 5)).margin(0.001));
  CHECK(estimate_of(std::array{9.0, 11.0}).ci95.value_or(0) == Approx(12.706));
  CHECK(!estimate_of(std::array{7.0}).ci95);
}

/// Four designs, each without and with loss.
struct FourDesigns {
  FourDesigns() {
    plan.axes = {{"design", {{"", "a"}, {"", "b"}, {"", "c"}, {"", "d"}}},
                 {"loss", {{"", "0"}, {"", "1%"}}, true}};
    plan.objectives = {{"luts", false}, {"goodput", true}};
    plan.picks = {{"smallest", {"luts", false}, {{"goodput", true, 300}}}};
    const std::array luts = {10.0, 20.0, 30.0, 40.0};
    const std::array goodput = {390.0, 100.0, 390.0, 310.0, 390.0, 305.0, 390.0, 380.0};
    for (std::size_t at = 0; at < goodput.size(); ++at) {
      points.push_back({.choices = {at / 2, at % 2},
                        .is_in_pick = {true},
                        .estimates = {{"luts", {luts[at / 2]}}, {"goodput", {goodput[at]}}}});
    }
  }

  std::string front() {
    mark_front(plan, points);
    std::string numbers;
    for (std::size_t at = 0; at < points.size(); ++at) {
      if (points[at].is_on_front) numbers += std::to_string(at);
    }
    return numbers;
  }
  std::string picked() {
    const std::optional<std::size_t> at = picked_point(plan, points, 0);
    return at ? plan.axes[0].values[points[*at].choices[0]].text : "none";
  }

  SweepPlan plan;
  std::vector<SweepPoint> points;
};

TEST_CASE_METHOD(FourDesigns, "A point is beaten only under its own conditions", "[sweep]") {
  SECTION("without loss a is enough, and with it only c is beaten") { CHECK(front() == "0137"); }
  SECTION("with no conditions, a without loss beats all") {
    plan.axes[1].is_condition = false;
    CHECK(front() == "0");
  }
  SECTION("a failed point beats none") {
    points[3].failure = "a flow failed";
    CHECK(front() == "0157");
  }
  SECTION("equals are both kept") {
    points[2].estimates = points[0].estimates;
    CHECK(front() == "01237");
  }
}

TEST_CASE_METHOD(FourDesigns, "A pick keeps its bounds in every point that it is about",
                 "[sweep]") {
  SECTION("under all conditions") { CHECK(picked() == "b"); }
  SECTION("only without loss") {
    for (SweepPoint& point : points) point.is_in_pick = {point.choices[1] == 0};
    CHECK(picked() == "a");
  }
  SECTION("over the whole interval") {
    points[3].estimates["goodput"].ci95 = 11;
    points[5].estimates["goodput"].ci95 = 5;
    CHECK(picked() == "c");
  }
  SECTION("and with no failure") {
    points[2].failure = "a flow failed";
    CHECK(picked() == "c");
  }
  SECTION("a design counts by its worst point") {
    plan.picks = {{"fastest", {"goodput", true}, {{"luts", false, 30}}}};
    CHECK(picked() == "b");
  }
  SECTION("or there is none") {
    plan.picks[0].bounds[0].limit = 381;
    CHECK(picked() == "none");
  }
}

}  // namespace
}  // namespace uenic::app
