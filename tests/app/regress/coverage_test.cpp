#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "app/regress/rtl_coverage.hpp"
#include "tests/support/files.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::test {
namespace {

using app::CoverKind;
using app::CoverPoint;

std::string record(const char* page, int line, const char* what, const char* instance, int count) {
  return fmt::format("C '\1f\2rtl/fifo.sv\1l\2{}\1n\2{}\1page\2{}\1o\2{}\1h\2{}' {}\n", line, 5,
                     page, what, instance, count);
}

std::string listed(const std::vector<CoverPoint>& points) {
  std::string text;
  for (const CoverPoint& point : points) {
    text += fmt::format("{} {} {}\n", point.place(), point.name, point.is_hit ? "hit" : "missed");
  }
  return text;
}

}  // namespace

TEST_CASE("Coverage merges over runs, and a toggle needs both edges in one instance",
          "[coverage]") {
  const TempDir work;
  const std::string head = "# SystemC::Coverage-3\n";
  write_file(work / "1", head + record("v_toggle/fifo__D4", 1, "q[0]", "top.a", 1) +
                             record("v_toggle/fifo__D4", 1, "q[0]", "top.b", 1) +
                             record("v_toggle/fifo__D4", 1, "q[1]", "top.a", 0) +
                             record("v_branch/fifo__D4", 2, "if", "top.a", 1) +
                             record("v_branch/fifo__D4", 2, "else", "top.a", 0));
  write_file(work / "2", head + record("v_toggle/fifo__D8", 1, "q[0]", "top.a", 1) +
                             record("v_toggle/fifo__D8", 1, "q[1]", "top.a", 2) +
                             record("v_branch/fifo__D8", 2, "if", "top.a", 0));
  app::RtlCoverage coverage(
      {.listed = {{"rtl/fifo.sv", "", "logic q;\n  if (x)   y = 1;  // z\n"}}});
  coverage.add(work / "1");
  coverage.add(work / "2");
  CHECK(listed(coverage.points(CoverKind::kToggle)) ==
        "fifo.sv:1 fifo: q[0] missed\nfifo.sv:1 fifo: q[1] hit\n");
  CHECK(listed(coverage.points(CoverKind::kLine)) ==
        "fifo.sv:2 fifo: if (x) y = 1; (else) missed\nfifo.sv:2 fifo: if (x) y = 1; (if) hit\n");

  write_file(work / "empty", "");
  CHECK_THROWS_AS(coverage.add(work / "empty"), InputError);
}

TEST_CASE("An exclusion takes out only missed points of its kind", "[coverage]") {
  const std::vector<app::Exclusion> exclusions{{CoverKind::kToggle, {"a: q[1?]", "a: gone"}, "why"},
                                               {CoverKind::kLine, {"*"}, "other"}};
  const app::CoverageScore score = score_coverage(
      CoverKind::kToggle,
      {{"a: q[10]", true}, {"a: q[11]", false}, {"a: q[1]", false}, {"a: q[2]", true}}, exclusions);
  CHECK(score.tally.excluded == 1);
  CHECK(score.points[1].excuse == "why");
  CHECK(score.tally.text() == "66.6%, 2 of 3");
  CHECK(score.unused_exclusions == app::Patterns{"a: gone"});
  CHECK(app::CoverTally{.hit = 99'999, .missed = 1}.text() == "99.9%, 99999 of 100000");
}

}  // namespace uenic::test
