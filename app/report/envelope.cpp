#include "app/report/envelope.hpp"

#include <algorithm>
#include <utility>

#include "app/report/notes.hpp"

namespace uenic::app {
namespace {

constexpr std::size_t kBucketsPerPanel = 12288;

double in_us(sim::Picos time) { return static_cast<double>(time) / sim::kMicrosecond; }

/// Keeps the changes of value, and one point where the last step ends.
void close_steps(std::vector<Point>& points, double until_us) {
  const Point end{std::max(until_us, points.back().time_us), points.back().value};
  const auto same_value = [](const Point& a, const Point& b) { return a.value == b.value; };
  points.erase(std::unique(points.begin(), points.end(), same_value), points.end());
  if (end.time_us > points.back().time_us) points.push_back(end);
}

}  // namespace

Envelope::Thinned Envelope::thinned(std::size_t max_buckets, double per_unit) const {
  TimeBuckets<Extremes> fewer = buckets_;
  fewer.shrink_to(max_buckets);

  Thinned result;
  const auto keep = [&](const Sample& sample) {
    result.points.push_back({in_us(sample.time), static_cast<double>(sample.value) / per_unit});
  };
  std::uint64_t samples = 0;
  for (const auto& bucket : fewer.buckets()) {
    Extremes extremes = bucket.summary;
    if (extremes.high.time < extremes.low.time) std::swap(extremes.low, extremes.high);
    if (extremes.low != extremes.last) keep(extremes.low);
    if (extremes.high != extremes.last && extremes.high != extremes.low) keep(extremes.high);
    keep(extremes.last);
    samples += extremes.samples;
  }
  result.lost_samples = fewer.width() > 1 && samples > result.points.size();
  return result;
}

Panel with_envelopes(Panel panel, std::span<const EnvelopeSeries> all, double per_unit) {
  const auto has_samples = [](const EnvelopeSeries& series) { return !series.samples->empty(); };
  const auto count = static_cast<std::size_t>(std::ranges::count_if(all, has_samples));
  bool any_lost = false;
  for (const EnvelopeSeries& series : all) {
    if (!has_samples(series)) continue;
    auto [points, lost] = series.samples->thinned(kBucketsPerPanel / count, per_unit);
    std::erase_if(points, [&](const Point& point) { return point.time_us > in_us(series.cut); });
    if (points.empty()) continue;
    any_lost |= lost;
    if (series.style == SeriesStyle::kSteps) close_steps(points, in_us(series.until));
    panel.series.push_back({.name = series.name,
                            .style = series.style,
                            .points = std::move(points),
                            .colour_of = series.colour_of});
  }
  if (any_lost) add_sentence(panel.note, "Samples are thinned; highs and lows are kept.");
  return panel;
}

}  // namespace uenic::app
