#include <fmt/core.h>

#include <boost/json/serialize.hpp>
#include <catch2/catch.hpp>
#include <cmath>

#include "app/report/report.hpp"
#include "tests/app/report/report_check.hpp"

namespace uenic::app {
namespace {

using Texts = std::vector<std::string>;

Report sample_report() {
  return {.title = "sample",
          .duration_us = 100,
          .panels = {{"Rate",
                      "Gb/s",
                      "",
                      {{"a", SeriesStyle::kSteps, {{0, 400}, {30, 200}, {100, 200}}},
                       {"b", SeriesStyle::kLine, {{0, 1}, {50, 2.5}, {70, NAN}, {90, 7}}}}},
                     {"Packets",
                      "PSN",
                      "",
                      {{"b", SeriesStyle::kDots, {{5, 0}, {95, 3e9}}},
                       {"resend", SeriesStyle::kCrosses, {{20, 1}}}}},
                     {"Drops", "packets", "", {{"c", SeriesStyle::kBars, {{40, 3}}, 20}}},
                     {"Marks", "packets"}},
          .markers = {{25, "link down"}},
          .completion_us = {10, 20, 95},
          .tables = {{"Flows",
                      "",
                      {"size", "host"},
                      {{"2 MB", "host10"}, {"", "host1"}, {"900 KB", "host9"}}}}};
}

struct PageFixture {
  test::TempDir folder;
  std::filesystem::path page = folder / "a #report.html";
  test::Browser browser;

  test::ReportCheck check(const Report& report, int width_px = 1280) {
    write_report(report, page);
    return check_report(browser, page, width_px);
  }

  /// The problems of the sample page with one piece of it replaced.
  std::string problems_after(std::string_view piece, std::string_view replacement) {
    remove(page);  // an edited page is not replaced
    write_report(sample_report(), page);
    std::string html = test::read_file(page);
    test::write_file(page, html.replace(html.rfind(piece), piece.size(), replacement));
    std::string all;
    for (const std::string& problem : check_report(browser, page).problems) all += problem + '\n';
    return all;
  }

  Texts each(std::string_view selector, std::string_view property = "textContent") {
    const boost::json::value values = browser.evaluate(fmt::format(
        "[...document.querySelectorAll('{}')].map((node) => node.{})", selector, property));
    Texts texts;
    for (const boost::json::value& value : values.as_array()) texts.emplace_back(value.as_string());
    return texts;
  }
};

TEST_CASE_METHOD(PageFixture, "Every chart draws, wide or narrow, and an empty report loads",
                 "[page]") {
  for (const int width_px : {1280, 360}) {
    const test::ReportCheck result = check(sample_report(), width_px);
    CHECK(result.problems == test::kNoProblems);
    CHECK(result.charts == Texts{"Rate", "Packets", "Drops", "Completion time"});
  }
  CHECK(each(".empty p") == Texts{"None in this run."});
  CHECK(each(".distribution .value") == Texts{"3", "20 µs", "95 µs", "95 µs"});
  CHECK(check(Report{}).problems == test::kNoProblems);
}

TEST_CASE_METHOD(PageFixture, "Cursor, legend and tables answer the mouse", "[page]") {
  check(sample_report());
  const Texts colours = each(".swatch", "style.color");
  CHECK(colours.at(1) == colours.at(2));
  CHECK(colours.at(0) != colours.at(1));

  browser.hover("canvas", 0.5);  // a little before 50 us
  CHECK(each(".timeline .value") == Texts{"200", "2.500", "", "", "3"});
  CHECK(each(".cursor:not([hidden])").size() == 3);

  browser.click(".legend button");
  CHECK(browser.evaluate("Chart.getChart(document.querySelector('canvas')).scales.y.max <= 10") ==
        true);

  browser.click("th");
  CHECK(each("td.number") == Texts{"900 KB", "2 MB", ""});
  browser.click("th");
  CHECK(each("td.number") == Texts{"2 MB", "900 KB", ""});
  browser.click("th:last-child");
  CHECK(each("td:last-child") == Texts{"host1", "host9", "host10"});
  CHECK(browser.problems() == test::kNoProblems);
}

TEST_CASE_METHOD(PageFixture, "Users' text stays text", "[page]") {
  const std::string markup =
      R"(</script><!--<script><img src=x onerror="throw 1">'\&lt;{{report}})";
  const std::string text = markup + "\xFF";
  const std::string shown = markup + "\uFFFD";
  const Report report{
      .title = text,
      .alerts = {text},
      .headline = {{text, text}},
      .panels = {{text, text, text, {{text, SeriesStyle::kLine, {{0, 1}, {9, 2}}}}}},
      .markers = {{1, text}},
      .tables = {{text, text, {text}, {{text}}}}};
  CHECK(check(report).problems == test::kNoProblems);
  CHECK(each("title, h1, .alerts li, dt, dd, h2, .panel .unit, .heading .note, .name, th, td") ==
        Texts(13, shown));
  CHECK_THAT(each(".markers li").at(0), Catch::Contains(shown));
  CHECK(each("img").empty());
}

TEST_CASE_METHOD(PageFixture, "Long lists are cut, and the page says so", "[page]") {
  Report report = sample_report();
  report.alerts.assign(53, "failed");
  report.markers.assign(107, {50, "change"});
  report.tables[0].rows.resize(100'000, {"1"});
  const test::ReportCheck result = check(report);
  CHECK(result.problems == test::kNoProblems);
  CHECK_THAT(result.text, Catch::Contains("and 3 more") && Catch::Contains("and 7 more") &&
                              Catch::Contains("the first 2,000 of 100,000 rows"));
  CHECK(file_size(page) < 400'000);
}

TEST_CASE_METHOD(PageFixture, "The page check finds each kind of fault", "[page]") {
  using Catch::Contains;
  CHECK_THAT(problems_after("return new Chart(canvas", "return new Absent(canvas"),
             Contains("script error") && Contains("not drawn: Rate"));
  CHECK(problems_after("this.isHidden = false", "this.isHidden = this.style === 'bars'") ==
        "not drawn: Drops\n");
  CHECK_THAT(
      problems_after("this.views.forEach((view) => view.redraw())", "this.views[0].redraw()"),
      Contains("zoom is not shared"));
  CHECK_THAT(problems_after("width: AXIS_WIDTH_PX,", ""), Contains("time axes differ"));
  CHECK_THAT(problems_after("<main>", "<img src=beside.png><main>"), Contains("beside.png"));
  CHECK_THAT(problems_after("<meta http-equiv=", "<script src=beside.js></script><meta name="),
             Contains("request: ") && Contains("beside.js"));
}

}  // namespace
}  // namespace uenic::app
