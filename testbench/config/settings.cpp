#include "testbench/config/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <functional>

#include "testbench/config/quantity.hpp"
#include "testbench/support/input_error.hpp"
#include "testbench/support/text.hpp"

namespace uenic::bench {
namespace {

constexpr std::uint32_t kMaxRateMbps = 2'000'000;
constexpr std::uint32_t kSecondNs = 1'000'000'000;
constexpr std::uint64_t kSecondPs = 1000ULL * kSecondNs;

/// One key, bound to the member that it stands for.
struct Field {
  std::string_view key;
  std::function<void(std::string_view)> set;
  std::function<std::string()> get;
};

/// How a whole quantity is read and written.
struct Notation {
  std::uint64_t (*parse)(std::string_view text, std::string_view what);
  std::string (*format)(std::uint64_t value);
};

std::string format_plain(std::uint64_t value) { return std::to_string(value); }

constexpr Notation kInteger{parse_integer, format_plain};
constexpr Notation kSize{parse_size_bytes, format_plain};
constexpr Notation kTime{parse_time_ns, format_time_ns};
constexpr Notation kRate{parse_rate_mbps, format_rate_mbps};
constexpr Notation kFrequency{parse_frequency_hz, format_frequency_hz};

[[noreturn]] void refuse(std::string_view key, std::string_view text, std::string_view cause,
                         std::string_view remedy) {
  throw InputError(fmt::format("{}: {} {}; {}", key, in_quotes(text), cause, remedy));
}

constexpr std::string_view kUnavailable = "is not available in replay or decode";

std::uint64_t parse_within(std::string_view key, std::string_view text, Notation notation,
                           std::uint64_t min, std::uint64_t max) {
  const std::uint64_t value = notation.parse(text, key);
  if (value < min || value > max) {
    refuse(key, text, "is out of range",
           fmt::format("use {} to {}", notation.format(min), notation.format(max)));
  }
  return value;
}

Field whole(std::string_view key, std::uint32_t& member, Notation notation, std::uint32_t min,
            std::uint32_t max) {
  return {key,
          [=, &member](std::string_view text) {
            member = static_cast<std::uint32_t>(parse_within(key, text, notation, min, max));
          },
          [=, &member] { return notation.format(member); }};
}

/// With `auto`, the time is the least that the NIC will use.
Field time_or_auto(std::string_view key, std::uint32_t& member, bool& is_auto, std::uint32_t min_ns,
                   std::uint32_t auto_ns) {
  const Field time = whole(key, member, kTime, min_ns, kSecondNs);
  return {key,
          [=, &member, &is_auto](std::string_view text) {
            const bool wants_auto = lower_case(text) == "auto";
            if (wants_auto) {
              member = auto_ns;
            } else {
              time.set(text);
            }
            is_auto = wants_auto;
          },
          [=, &is_auto] { return is_auto ? "auto" : time.get(); }};
}

Field power_of_two(std::string_view key, std::uint32_t& member, std::uint32_t min,
                   std::uint32_t max) {
  return {key,
          [=, &member](std::string_view text) {
            const std::uint64_t value = parse_within(key, text, kInteger, min, max);
            if (!std::has_single_bit(value)) {
              refuse(key, text, "is not a power of two",
                     fmt::format("use {} or {}", std::bit_floor(value), std::bit_ceil(value)));
            }
            member = static_cast<std::uint32_t>(value);
          },
          [&member] { return format_plain(member); }};
}

Field factor(std::string_view key, double& member, double max) {
  return {key,
          [=, &member](std::string_view text) {
            const double value = parse_real(text, key);
            if (value < 1 || value > max) {
              refuse(key, text, "is out of range", fmt::format("use 1 to {}", max));
            }
            member = value;
          },
          [&member] { return fmt::format("{}", member); }};
}

Field boolean(std::string_view key, bool& member) {
  return {key, [key, &member](std::string_view text) { member = parse_boolean(text, key); },
          [&member] { return member ? "true" : "false"; }};
}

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

Field clock_frequency(std::string_view key, std::uint32_t& period_ps) {
  return {key,
          [key, &period_ps](std::string_view text) {
            const auto hz = parse_within(key, text, kFrequency, 10'000'000, 10'000'000'000);
            period_ps = static_cast<std::uint32_t>(divide_rounded(kSecondPs, hz));
          },
          [&period_ps] { return format_frequency_hz(roundest_frequency_hz(period_ps)); }};
}

Field transport(std::string_view key) {
  return {key,
          [key](std::string_view text) {
            const std::string name = lower_case(text);
            if (name == "roce") refuse(key, text, kUnavailable, "use uet");
            if (name != "uet") refuse(key, text, "is not a transport", "use uet");
          },
          [] { return "uet"; }};
}

Field algorithm(std::string_view key, bool& enabled) {
  return {key,
          [key, &enabled](std::string_view text) {
            constexpr std::string_view kRemedy = "use uec or none";
            const std::string name = lower_case(text);
            if (name == "nscc" || name == "dcqcn") refuse(key, text, kUnavailable, kRemedy);
            if (name != "uec" && name != "none") refuse(key, text, "is not an algorithm", kRemedy);
            enabled = name == "uec";
          },
          [&enabled] { return enabled ? "uec" : "none"; }};
}

Field ip_protocol(std::string_view key, std::uint32_t& member) {
  return {key,
          [key, &member](std::string_view text) {
            constexpr std::uint64_t kUdp = 17;
            constexpr auto kIpv6Extensions =
                std::to_array<std::uint64_t>({0, 43, 44, 50, 51, 60, 135, 139, 140});
            const std::uint64_t number = parse_within(key, text, kInteger, 0, 255);
            if (number == kUdp) refuse(key, text, "is UDP", "set wire.udp_port instead");
            if (std::count(kIpv6Extensions.begin(), kIpv6Extensions.end(), number) != 0) {
              refuse(key, text, "is an IPv6 extension header", "use another number, such as 253");
            }
            member = static_cast<std::uint32_t>(number);
          },
          [&member] { return format_plain(member); }};
}

std::vector<Field> fields_of(Settings& s) {
  return {
      transport("transport"),
      whole("nic.line_rate", s.nic.line_rate_mbps, kRate, 1, kMaxRateMbps),
      whole("nic.mtu", s.nic.mtu_bytes, kSize, 256, 16'384),
      clock_frequency("nic.clock", s.nic.clock_period_ps),
      power_of_two("hw.connections", s.hw.connections, 4, 16'384),
      power_of_two("hw.window", s.hw.window, 64, 2048),
      power_of_two("hw.data_width", s.hw.data_width, 256, 1024),
      power_of_two("hw.packet_pool", s.hw.packet_pool, 32, 131'072),
      power_of_two("hw.rate_stages", s.hw.rate_stages, 1, 2),
      algorithm("cc.algorithm", s.cc.enabled),
      time_or_auto("cc.rtt_target", s.cc.rtt_target_ns, s.cc.rtt_target_is_auto, 1,
                   Settings().cc.rtt_target_ns),
      factor("cc.decrease_factor", s.cc.decrease_factor, 64),
      whole("cc.min_rate", s.cc.min_rate_mbps, kRate, 1, kMaxRateMbps),
      whole("cc.weight_cflag", s.cc.weight_cflag, kInteger, 0, 255),
      whole("cc.weight_rtt", s.cc.weight_rtt, kInteger, 0, 255),
      whole("cc.weight_npm", s.cc.weight_npm, kInteger, 0, 255),
      whole("cc.increase", s.cc.increase_mbps, kRate, 0, 65'535),
      whole("cc.npm_low", s.cc.npm_low_bytes, kSize, 0, 1'000'000'000),
      whole("cc.npm_high", s.cc.npm_high_bytes, kSize, 0, 1'000'000'000),
      whole("cc.npm_max_age", s.cc.npm_max_age_ns, kTime, 0, kSecondNs),
      time_or_auto("retransmit.timeout", s.retransmit.timeout_ns, s.retransmit.timeout_is_auto, 100,
                   Settings().retransmit.timeout_ns),
      whole("retransmit.tick", s.retransmit.tick_ns, kTime, 10, kSecondNs / 10),
      whole("retransmit.max_retries", s.retransmit.max_retries, kInteger, 0, 255),
      factor("retransmit.backoff", s.retransmit.backoff, 16),
      boolean("retransmit.fast", s.retransmit.fast),
      whole("ack.every", s.ack.every_pkts, kInteger, 1, 4095),
      whole("ack.flush", s.ack.flush_ns, kTime, 0, 1'000'000),
      boolean("ack.on_mark", s.ack.on_mark),
      boolean("ack.mid_stream", s.ack.mid_stream),
      whole("ack.linger", s.ack.linger_ns, kTime, 0, kSecondNs / 2),
      whole("wire.udp_port", s.wire.udp_port, kInteger, 1, 65'535),
      whole("wire.npm_port", s.wire.npm_port, kInteger, 1, 65'535),
      boolean("wire.extension", s.wire.extension),
      ip_protocol("wire.ip_protocol", s.wire.ip_protocol),
      boolean("wire.crc", s.wire.crc),
  };
}

[[noreturn]] void refuse_key(std::string_view key, const std::vector<Field>& fields) {
  if (key.starts_with("fabric.") || key.starts_with("roce.") || key == "check.payload") {
    throw InputError(fmt::format("the setting {} {}; leave it out", in_quotes(key), kUnavailable));
  }
  // A key with no section is compared with the names alone: `mtu` is nearest to `nic.mtu`.
  const bool has_section = key.find('.') != std::string_view::npos;
  std::vector<std::string_view> names;
  names.reserve(fields.size());
  for (const Field& field : fields) {
    names.push_back(has_section ? field.key : field.key.substr(field.key.find('.') + 1));
  }
  const auto best = std::find(names.begin(), names.end(), nearest(key, names)) - names.begin();
  throw InputError(fmt::format("unknown setting {}; did you mean {}?", in_quotes(key),
                               fields[static_cast<std::size_t>(best)].key));
}

std::string_view without_quotes(std::string_view text) {
  const bool quoted =
      text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

}  // namespace

void apply_setting(Settings& settings, std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  const std::string key = lower_case(trim(assignment.substr(0, equals)));
  if (equals == std::string_view::npos || key.empty()) {
    throw InputError(
        fmt::format("{} is not a setting; write KEY=VALUE, such as retransmit.timeout=20us",
                    in_quotes(assignment)));
  }
  const std::vector<Field> fields = fields_of(settings);
  const auto field = std::find_if(fields.begin(), fields.end(),
                                  [&](const Field& known) { return known.key == key; });
  if (field == fields.end()) refuse_key(key, fields);
  field->set(without_quotes(trim(assignment.substr(equals + 1))));
}

void validate(const Settings& settings) {
  if (settings.cc.min_rate_mbps > settings.nic.line_rate_mbps) {
    throw InputError(fmt::format("cc.min_rate ({}) is above nic.line_rate ({}); lower cc.min_rate",
                                 format_rate_mbps(settings.cc.min_rate_mbps),
                                 format_rate_mbps(settings.nic.line_rate_mbps)));
  }
  if (settings.cc.weight_cflag == 0 && settings.cc.weight_rtt == 0) {
    throw InputError(
        "cc.weight_cflag and cc.weight_rtt are both 0, so no ACK could lower the rate; "
        "raise one, or set cc.algorithm=none");
  }
  const std::uint32_t shortest_tick_ns = (8 * settings.nic.clock_period_ps + 999) / 1000;
  if (settings.retransmit.tick_ns < shortest_tick_ns) {
    throw InputError(fmt::format(
        "retransmit.tick ({}) is under the 8 cycles of nic.clock that the timer wheel needs; raise "
        "it to {} or more",
        format_time_ns(settings.retransmit.tick_ns), format_time_ns(shortest_tick_ns)));
  }
}

std::vector<SettingText> list_settings(const Settings& settings) {
  Settings copy = settings;  // fields bind to members that they can also write
  std::vector<SettingText> list;
  for (const Field& field : fields_of(copy)) list.push_back({std::string(field.key), field.get()});
  return list;
}

}  // namespace uenic::bench
