#include <catch2/catch.hpp>
#include <cmath>

#include "app/report/distribution.hpp"
#include "app/report/json_text.hpp"
#include "app/report/report.hpp"
#include "tests/app/report/points.hpp"
#include "tests/support/files.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::app {
namespace {

TEST_CASE("Text becomes JSON that cannot end its script element", "[report]") {
  CHECK(json_text("</script>\"\\\n") == R"("\u003c/script\u003e\u0022\u005c\u000a")");
  CHECK(json_text("µs → \U0001F600") == "\"µs → \U0001F600\"");
  CHECK(json_text("\xE2\"") == R"("\ufffd\u0022")");              // cut short
  CHECK(json_text("\xC0\xBC") == R"("\ufffd\ufffd")");            // an overlong '<'
  CHECK(json_text("\xED\xA0\x80") == R"("\ufffd\ufffd\ufffd")");  // a surrogate
  CHECK(json_text("a\xF0\x9F") == R"("a\ufffd\ufffd")");
}

TEST_CASE("Percentiles are by nearest rank", "[report]") {
  const Distribution few = distribution_of({40, 10, NAN, 30, 20});
  CHECK(few.count == 4);
  CHECK(few.median_us == 20);
  CHECK(few.p99_us == 40);
  CHECK(test::pairs(few.percent_done) == test::Pairs{{10, 25}, {20, 50}, {30, 75}, {40, 100}});

  std::vector<double> times_us;
  for (int us = 100'000; us > 0; --us) times_us.push_back(us);
  const Distribution many = distribution_of(times_us);
  CHECK(many.median_us == 50'000);
  CHECK(many.p99_us == 99'000);
  CHECK(many.max_us == 100'000);
  CHECK(many.percent_done.size() == 990 + 1000);
  CHECK(many.percent_done.back().value == 100);
}

TEST_CASE("A report is the same every time, and keeps the chart library's notice", "[report]") {
  const test::TempDir folder;
  const Report report{.title = "a", .completion_us = {2, 1}};
  write_report(report, folder / "a.html");
  write_report(report, folder / "b.html");
  const std::string page = test::read_file(folder / "a.html");
  CHECK((page == test::read_file(folder / "b.html")));
  CHECK(page.find("Chart.js Contributors\n * Released under the MIT License") != std::string::npos);
  CHECK_THROWS_AS(write_report(report, folder / "absent/a.html"), InputError);
}

}  // namespace
}  // namespace uenic::app
