#include "app/report/tally.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace uenic::app {
namespace {

// Packets count whole, so a mean over 1 us at 400 Gb/s jumps by 8%, and above the line rate.
std::uint64_t smoothing_us(sim::Picos end) {
  constexpr std::uint64_t kLeastIntervals = 25;
  constexpr std::uint64_t kSmoothEnoughUs = 8;
  return std::bit_floor(
      std::clamp<std::uint64_t>(end / sim::kMicrosecond / kLeastIntervals, 1, kSmoothEnoughUs));
}

}  // namespace

std::vector<Point> Tally::sums(std::uint64_t width_us) const {
  TimeBuckets<Sum> wide = buckets_;
  wide.widen_to(width_us);
  std::vector<Point> points;
  for (const auto& [index, sum] : wide.buckets()) {
    if (sum.amount == 0) continue;
    points.push_back({static_cast<double>(index * width_us), static_cast<double>(sum.amount)});
  }
  return points;
}

Panel packet_count_panel(std::string title, std::span<const TallySeries> all) {
  std::uint64_t width_us = 1;
  for (const TallySeries& series : all) width_us = std::max(width_us, series.events->interval_us());

  Panel panel{.title = std::move(title), .unit = fmt::format("packets per {} µs", width_us)};
  for (const TallySeries& series : all) {
    std::vector<Point> points = series.events->sums(width_us);
    if (points.empty()) continue;
    panel.series.push_back({.name = series.name,
                            .style = SeriesStyle::kBars,
                            .points = std::move(points),
                            .bar_width_us = static_cast<double>(width_us)});
  }
  return panel;
}

Panel throughput_panel(std::string title, const TallySeries& bytes, sim::Picos end) {
  Panel panel{.title = std::move(title), .unit = "Gb/s"};
  const std::uint64_t interval_us = std::max(bytes.events->interval_us(), smoothing_us(end));
  const std::vector<Point> sums = bytes.events->sums(interval_us);
  if (sums.empty()) return panel;

  const auto width_us = static_cast<double>(interval_us);
  std::vector<Point> steps;
  double covered_us = 0;
  for (const Point& sum : sums) {
    if (sum.time_us > covered_us) steps.push_back({covered_us, 0});
    steps.push_back({sum.time_us, sum.value * 8 / (width_us * 1000)});
    covered_us = sum.time_us + width_us;
  }
  const double end_us = static_cast<double>(end) / sim::kMicrosecond;
  if (end_us > covered_us) steps.push_back({covered_us, 0});
  if (end_us > steps.back().time_us) steps.push_back({end_us, steps.back().value});

  panel.note = fmt::format("Whole packets, averaged over each {} µs.", interval_us);
  panel.series.push_back({bytes.name, SeriesStyle::kSteps, std::move(steps)});
  return panel;
}

}  // namespace uenic::app
