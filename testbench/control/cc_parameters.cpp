#include "testbench/control/cc_parameters.hpp"

#include <fmt/core.h>

#include <cmath>

#include "testbench/config/settings.hpp"

namespace uenic::bench {
namespace {

constexpr std::uint32_t kUnitFactor = 1 << 16;

Field cc_field(Settings& settings, std::size_t parameter) {
  return *find_field(fields_of(settings), fmt::format("cc.{}", kCcParameterNames.at(parameter)));
}

}  // namespace

std::uint32_t parse_cc_value(std::size_t parameter, std::string_view text) {
  Settings settings;
  try {
    cc_field(settings, parameter).set(text);
  } catch (const InputError& error) {
    const std::string_view message = error.what();  // it starts with the setting's key
    throw InputError(std::string(message.substr(message.starts_with("cc.") ? 3 : 0)));
  }
  const Settings::CongestionControl& cc = settings.cc;
  const std::array<std::uint32_t, UENIC_CC_PARAMETERS> values = {
      cc.enabled ? 1U : 0U,
      cc.rtt_target_is_auto ? 0 : cc.rtt_target_ns,
      static_cast<std::uint32_t>(std::lround(cc.decrease_factor * kUnitFactor)),
      cc.weight_cflag,
      cc.weight_rtt,
      cc.weight_npm,
      cc.increase_mbps,
      cc.min_rate_mbps};
  return values[parameter];
}

std::string format_cc_value(std::size_t parameter, std::uint32_t value) {
  switch (parameter) {
    case UENIC_CC_ALGORITHM:
      return value != 0 ? "uec" : "none";
    case UENIC_CC_RTT_TARGET:
      return value == 0 ? "auto" : format_time_ns(value);
    case UENIC_CC_DECREASE_FACTOR:
      return format_fixed_point(value, kUnitFactor);
    case UENIC_CC_INCREASE:
    case UENIC_CC_MIN_RATE:
      return format_rate_mbps(value);
    default:
      return format_integer(value);
  }
}

std::string format_fixed_point(std::uint32_t value, std::uint32_t one) {
  const double exact = static_cast<double>(value) / one;
  for (int digits = 0;; ++digits) {
    std::string text = fmt::format("{:.{}f}", exact, digits);
    if (std::llround(parse_real(text, "") * one) == value) return text;
  }
}

}  // namespace uenic::bench
