#include "app/sweep/estimate.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>

namespace uenic::app {

Estimate estimate_of(std::span<const double> samples) {
  const auto rounded = [](double number) { return std::round(number * 1000) / 1000; };
  if (samples.size() == 1) return {rounded(samples.front())};
  const auto count = static_cast<double>(samples.size());
  const auto [mean, variance] =
      boost::math::statistics::mean_and_sample_variance(samples.begin(), samples.end());
  const double factor = quantile(boost::math::students_t(count - 1), 0.975);
  return {rounded(mean), rounded(factor * std::sqrt(variance / count))};
}

}  // namespace uenic::app
