#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

namespace uenic::app {

/// Both numbers are rounded to three decimals, so that what is compared is what is shown.
struct Estimate {
  double mean = 0;
  std::optional<double> ci95;  ///< half the width of Student's interval; none from one sample

  [[nodiscard]] double low() const { return mean - ci95.value_or(0); }
  [[nodiscard]] double high() const { return mean + ci95.value_or(0); }
};

/// By the measure's key.
using Estimates = std::map<std::string, Estimate, std::less<>>;

/// `samples` is not empty.
[[nodiscard]] Estimate estimate_of(std::span<const double> samples);

}  // namespace uenic::app
