#include "tests/app/report/report_check.hpp"

#include <boost/json/serialize.hpp>

namespace uenic::test {
namespace {

// What should be drawn comes from the page's data, so a chart that was never made is missed too.
// Axes and grid are grey: only data leaves saturated pixels.
constexpr std::string_view kInspectCharts = R"({
  const data = JSON.parse(document.getElementById('report').textContent);
  const titles = data.panels.filter((panel) => panel.series.some((s) => s.points.length > 0))
      .map((panel) => panel.title).concat(data.completion.count > 0 ? ['Completion time'] : [])
      .concat(data.charts.map((chart) => chart.title));
  const canvases = document.querySelectorAll('canvas');
  const hasColour = (canvas) => {
    if (!canvas || canvas.width * canvas.height === 0) return false;
    const rgba = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data;
    for (let i = 0; i < rgba.length; i += 4) {
      const [r, g, b] = [rgba[i], rgba[i + 1], rgba[i + 2]];
      if (rgba[i + 3] > 64 && Math.max(r, g, b) - Math.min(r, g, b) > 70) return true;
    }
    return false;
  };
  titles.map((title, i) => ({title, drew: hasColour(canvases[i])}));
})";

// The distinct ones, as [from, to, left, right].
constexpr std::string_view kTimeAxes = R"({
  const axes = [...document.querySelectorAll('.timeline canvas')].map((canvas) => {
    const {min, max, left, right} = Chart.getChart(canvas).scales.x;
    const origin = canvas.getBoundingClientRect().left;
    return String([min, max, origin + left, origin + right]);
  });
  [...new Set(axes)];
})";

void check_time_axis(Browser& browser, std::vector<std::string>& problems) {
  const boost::json::value whole = browser.evaluate(kTimeAxes);
  if (whole.as_array().empty()) return;
  if (whole.as_array().size() != 1) problems.push_back("time axes differ: " + serialize(whole));

  browser.drag(".timeline canvas", 0.4, 0.6);
  const boost::json::value zoomed = browser.evaluate(kTimeAxes);
  if (zoomed == whole || zoomed.as_array().size() != 1) {
    problems.push_back("zoom is not shared: " + serialize(zoomed));
  }
  browser.click(".reset");
  if (browser.evaluate(kTimeAxes) != whole) problems.emplace_back("zoom is not reset");
}

}  // namespace

ReportCheck check_report(Browser& browser, const std::filesystem::path& page, int width_px) {
  browser.open(page, width_px);
  ReportCheck check;
  check.text = browser.evaluate("document.body.innerText").as_string();
  const boost::json::value charts = browser.evaluate(kInspectCharts);
  for (const boost::json::value& chart : charts.as_array()) {
    const std::string title(chart.at("title").as_string());
    if (chart.at("drew").as_bool()) {
      check.charts.push_back(title);
    } else {
      check.problems.push_back("not drawn: " + title);
    }
  }
  if (check.problems.empty()) check_time_axis(browser, check.problems);
  if (browser.evaluate("document.documentElement.scrollWidth > innerWidth").as_bool()) {
    check.problems.emplace_back("the page is wider than the window");
  }
  check.problems.insert(check.problems.end(), browser.problems().begin(), browser.problems().end());
  return check;
}

}  // namespace uenic::test
