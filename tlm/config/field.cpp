#include "tlm/config/field.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "tlm/config/text.hpp"

namespace uenic::config {
namespace {

std::string_view without_quotes(std::string_view text) {
  const bool quoted =
      text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

constexpr std::uint64_t kSecondPs = 1'000'000'000'000;

std::uint64_t divide_rounded(std::uint64_t dividend, std::uint64_t divisor) {
  return (dividend + divisor / 2) / divisor;
}

/// Periods are whole picoseconds, so many frequencies share one. This is the shortest to write.
std::uint64_t roundest_frequency_hz(std::uint64_t period_ps) {
  const std::uint64_t exact_hz = divide_rounded(kSecondPs, period_ps);
  for (std::uint64_t step_hz = 1'000'000'000; step_hz > 1; step_hz /= 10) {
    const std::uint64_t hz = divide_rounded(exact_hz, step_hz) * step_hz;
    if (hz != 0 && divide_rounded(kSecondPs, hz) == period_ps) return hz;
  }
  return exact_hz;
}

}  // namespace

void refuse_value(std::string_view key, std::string_view text, std::string_view cause,
                  std::string_view remedy) {
  throw InputError(concat(key, ": ", in_quotes(text), " ", cause, "; ", remedy));
}

std::uint64_t parse_within(std::string_view key, std::string_view text, Notation notation,
                           std::uint64_t min, std::uint64_t max) {
  const std::uint64_t value = notation.parse(text, key);
  if (value < min || value > max) {
    refuse_value(key, text, "is out of range",
                 concat("use ", notation.format(min), " to ", notation.format(max)));
  }
  return value;
}

std::size_t parse_choice(std::string_view key, std::string_view text,
                         std::span<const std::string_view> names) {
  const std::string name = lower_case(trim(text));
  const auto found = std::find(names.begin(), names.end(), name);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());

  std::string remedy = concat("use ", names[0]);
  for (std::size_t i = 1; i < names.size(); ++i) {
    remedy += concat(i + 1 < names.size() ? ", " : " or ", names[i]);
  }
  refuse_value(key, text, "is unknown", remedy);
}

Field or_auto(const Field& given, std::uint32_t& value, bool& is_auto, std::uint32_t auto_value) {
  return {given.key,
          [=, &value, &is_auto](std::string_view text) {
            const bool wants_auto = lower_case(trim(text)) == "auto";
            if (wants_auto) {
              value = auto_value;
            } else {
              given.set(text);
            }
            is_auto = wants_auto;
          },
          [=, &is_auto] { return is_auto ? "auto" : given.get(); }};
}

Field automatic_field(std::string_view key, Automatic& member, Notation notation, std::uint64_t min,
                      std::uint64_t max) {
  return or_auto(whole_field(key, member.value, notation, min, max), member.value, member.is_auto,
                 member.value);
}

Field boolean_field(std::string_view key, bool& member) {
  return {key, [key, &member](std::string_view text) { member = parse_boolean(text, key); },
          [&member] { return member ? "true" : "false"; }};
}

Field fraction_field(std::string_view key, double& member) {
  return {key, [key, &member](std::string_view text) { member = parse_fraction(text, key); },
          [&member] { return decimal(member); }};
}

Field power_of_two_field(std::string_view key, std::uint32_t& member, std::uint32_t min,
                         std::uint32_t max) {
  return {key,
          [=, &member](std::string_view text) {
            const std::uint64_t value = parse_within(key, text, kAsInteger, min, max);
            if (!std::has_single_bit(value)) {
              refuse_value(key, text, "is not a power of two",
                           concat("use ", std::bit_floor(value), " or ", std::bit_ceil(value)));
            }
            member = static_cast<std::uint32_t>(value);
          },
          [&member] { return format_integer(member); }};
}

Field factor_field(std::string_view key, double& member, double min, double max) {
  return {key,
          [=, &member](std::string_view text) {
            const double value = parse_real(text, key);
            if (value < min || value > max) {
              refuse_value(key, text, "is out of range",
                           concat("use ", decimal(min), " to ", decimal(max)));
            }
            member = value;
          },
          [&member] { return decimal(member); }};
}

std::string format_clock_period_ps(std::uint32_t period_ps) {
  return format_frequency_hz(roundest_frequency_hz(period_ps));
}

Field clock_field(std::string_view key, std::uint32_t& period_ps, std::uint64_t min_hz,
                  std::uint64_t max_hz) {
  return {key,
          [=, &period_ps](std::string_view text) {
            const auto hz = parse_within(key, text, kAsFrequency, min_hz, max_hz);
            period_ps = static_cast<std::uint32_t>(divide_rounded(kSecondPs, hz));
          },
          [&period_ps] { return format_clock_period_ps(period_ps); }};
}

Field ip_protocol_field(std::string_view key, std::uint32_t& member, std::uint32_t min,
                        std::uint32_t max) {
  return {key,
          [=, &member](std::string_view text) {
            constexpr std::uint64_t kUdp = 17;
            constexpr auto kIpv6Extensions =
                std::to_array<std::uint64_t>({0, 43, 44, 50, 51, 60, 135, 139, 140});
            const std::uint64_t number = parse_within(key, text, kAsInteger, min, max);
            if (number == kUdp) refuse_value(key, text, "is UDP", "set wire.udp_port instead");
            if (std::count(kIpv6Extensions.begin(), kIpv6Extensions.end(), number) != 0) {
              refuse_value(key, text, "is an IPv6 extension header",
                           "use another number, such as 253");
            }
            member = static_cast<std::uint32_t>(number);
          },
          [&member] { return format_integer(member); }};
}

const Field* find_field(std::span<const Field> fields, std::string_view key) {
  const auto found = std::find_if(fields.begin(), fields.end(),
                                  [key](const Field& field) { return field.key == key; });
  return found == fields.end() ? nullptr : &*found;
}

std::string_view nearest_key(std::string_view key, std::span<const Field> fields) {
  const auto name_alone = [](std::string_view full) { return full.substr(full.rfind('.') + 1); };
  const std::string wanted = lower_case(key);
  std::vector<std::string_view> names;
  names.reserve(2 * fields.size());
  for (const Field& field : fields) {
    if (name_alone(field.key) == name_alone(wanted)) return field.key;  // in the wrong section
    names.push_back(field.key);
    names.push_back(name_alone(field.key));
  }
  for (const Field& field : fields) {
    if (field.key.starts_with(wanted + '_')) return field.key;  // cut short
  }
  const auto best = std::find(names.begin(), names.end(), nearest(wanted, names)) - names.begin();
  return fields[static_cast<std::size_t>(best) / 2].key;
}

SettingText split_assignment(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  const std::string key = lower_case(trim(assignment.substr(0, equals)));
  if (equals == std::string_view::npos || key.empty()) {
    throw InputError(concat(in_quotes(assignment),
                            " is not a setting; write KEY=VALUE, such as retransmit.timeout=20us"));
  }
  return {key, std::string(without_quotes(trim(assignment.substr(equals + 1))))};
}

std::vector<SettingText> list_fields(std::span<const Field> fields) {
  std::vector<SettingText> list;
  for (const Field& field : fields) list.push_back({std::string(field.key), field.get()});
  return list;
}

}  // namespace uenic::config
