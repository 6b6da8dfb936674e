#include "app/report/distribution.hpp"

#include <algorithm>
#include <cmath>

namespace uenic::app {

Distribution distribution_of(std::vector<double> times_us) {
  constexpr std::size_t kBodyPoints = 1000;
  constexpr std::size_t kTailPoints = 1000;

  std::erase_if(times_us, [](double time_us) { return !std::isfinite(time_us); });
  if (times_us.empty()) return {};
  std::ranges::sort(times_us);
  const std::size_t count = times_us.size();
  const auto percentile = [&](std::size_t percent) {
    return times_us[(count * percent + 99) / 100 - 1];
  };

  Distribution result{count, percentile(50), percentile(99), times_us.back()};
  const std::size_t stride = (count + kBodyPoints - 1) / kBodyPoints;
  for (std::size_t i = 0; i < count; ++i) {
    if (i % stride != 0 && i + kTailPoints < count) continue;
    result.percent_done.push_back(
        {times_us[i], 100 * static_cast<double>(i + 1) / static_cast<double>(count)});
  }
  return result;
}

}  // namespace uenic::app
