#include "tlm/config/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "tlm/config/input_error.hpp"
#include "tlm/config/quantity.hpp"
#include "tlm/config/text.hpp"

namespace uenic::config {
namespace {

constexpr std::uint32_t kMillisecondNs = 1'000'000;
constexpr std::uint32_t kSecondNs = 1'000'000'000;
constexpr std::uint64_t kSecondPs = 1000ULL * kSecondNs;

/// With `auto`, the time is the least that the NIC will use.
Field time_or_auto(std::string_view key, std::uint32_t& member, bool& is_auto, std::uint32_t min_ns,
                   std::uint32_t auto_ns) {
  return or_auto(whole_field(key, member, kAsTimeNs, min_ns, kSecondNs), member, is_auto, auto_ns);
}

Field power_of_two(std::string_view key, std::uint32_t& member, std::uint32_t min,
                   std::uint32_t max) {
  return {key,
          [=, &member](std::string_view text) {
            const std::uint64_t value = parse_within(key, text, kAsInteger, min, max);
            if (!std::has_single_bit(value)) {
              refuse_value(
                  key, text, "is not a power of two",
                  fmt::format("use {} or {}", std::bit_floor(value), std::bit_ceil(value)));
            }
            member = static_cast<std::uint32_t>(value);
          },
          [&member] { return format_integer(member); }};
}

Field factor(std::string_view key, double& member, double max) {
  return {key,
          [=, &member](std::string_view text) {
            const double value = parse_real(text, key);
            if (value < 1 || value > max) {
              refuse_value(key, text, "is out of range", fmt::format("use 1 to {}", max));
            }
            member = value;
          },
          [&member] { return fmt::format("{}", member); }};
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
            const auto hz = parse_within(key, text, kAsFrequency, 10'000'000, 10'000'000'000);
            period_ps = static_cast<std::uint32_t>(divide_rounded(kSecondPs, hz));
          },
          [&period_ps] { return format_frequency_hz(roundest_frequency_hz(period_ps)); }};
}

Field ip_protocol(std::string_view key, std::uint32_t& member) {
  return {key,
          [key, &member](std::string_view text) {
            constexpr std::uint64_t kUdp = 17;
            constexpr auto kIpv6Extensions =
                std::to_array<std::uint64_t>({0, 43, 44, 50, 51, 60, 135, 139, 140});
            const std::uint64_t number = parse_within(key, text, kAsInteger, 0, 255);
            if (number == kUdp) refuse_value(key, text, "is UDP", "set wire.udp_port instead");
            if (std::count(kIpv6Extensions.begin(), kIpv6Extensions.end(), number) != 0) {
              refuse_value(key, text, "is an IPv6 extension header",
                           "use another number, such as 253");
            }
            member = static_cast<std::uint32_t>(number);
          },
          [&member] { return format_integer(member); }};
}

bool is_scenario_key(std::string_view key) {
  return key.starts_with("fabric.") || key.starts_with("topology.") || key.starts_with("roce.") ||
         key.starts_with("dcqcn.") || key.starts_with("connection.") || key == "check.payload" ||
         key == "seed" || key == "until";
}

}  // namespace

std::vector<Field> fields_of(Settings& s) {
  return {
      choice_field("transport", s.transport, {"uet", "roce"}),
      whole_field("nic.line_rate", s.nic.line_rate_mbps, kAsRate, 1, Settings::kMaxRateMbps),
      whole_field("nic.mtu", s.nic.mtu_bytes, kAsSize, 256, 16'384),
      clock_frequency("nic.clock", s.nic.clock_period_ps),
      automatic_field("nic.latency", s.nic.latency_ns, kAsTimeNs, 0, kMillisecondNs),
      power_of_two("hw.connections", s.hw.connections, 4, Settings::kMaxConnections),
      power_of_two("hw.window", s.hw.window, 64, Settings::kMaxWindow),
      power_of_two("hw.data_width", s.hw.data_width, 256, 1024),
      power_of_two("hw.packet_pool", s.hw.packet_pool, 32, Settings::kMaxPacketPool),
      power_of_two("hw.rate_stages", s.hw.rate_stages, 1, 2),
      choice_field("cc.algorithm", s.cc.algorithm,
                   {"none", "uec", "nscc", "rccc", "nscc+rccc", "dcqcn"}),
      time_or_auto("cc.rtt_target", s.cc.rtt_target_ns, s.cc.rtt_target_is_auto, 1,
                   Settings().cc.rtt_target_ns),
      factor("cc.decrease_factor", s.cc.decrease_factor, 64),
      whole_field("cc.min_rate", s.cc.min_rate_mbps, kAsRate, 1, Settings::kMaxRateMbps),
      whole_field("cc.weight_cflag", s.cc.weight_cflag, kAsInteger, 0, 255),
      whole_field("cc.weight_rtt", s.cc.weight_rtt, kAsInteger, 0, 255),
      whole_field("cc.weight_npm", s.cc.weight_npm, kAsInteger, 0, 255),
      whole_field("cc.increase", s.cc.increase_mbps, kAsRate, 0, Settings::kMaxIncreaseMbps),
      boolean_field("cc.limit_step", s.cc.limit_step),
      whole_field("cc.npm_low", s.cc.npm_low_bytes, kAsSize, 0, 1'000'000'000),
      whole_field("cc.npm_high", s.cc.npm_high_bytes, kAsSize, 0, 1'000'000'000),
      whole_field("cc.npm_max_age", s.cc.npm_max_age_ns, kAsTimeNs, 0, kSecondNs),
      automatic_field("cc.base_rtt", s.cc.base_rtt_ns, kAsTimeNs, 1, Settings::kMaxNsccTimeNs),
      automatic_field("cc.target_delay", s.cc.target_delay_ns, kAsTimeNs, 1,
                      Settings::kMaxNsccTimeNs),
      power_of_two("spray.entropies", s.spray.entropies, 1, 256),
      automatic_field("spray.freeze", s.spray.freeze_ns, kAsTimeNs, 0, kSecondNs),
      time_or_auto("retransmit.timeout", s.retransmit.timeout_ns, s.retransmit.timeout_is_auto, 100,
                   Settings().retransmit.timeout_ns),
      whole_field("retransmit.tick", s.retransmit.tick_ns, kAsTimeNs, 10, kSecondNs / 10),
      whole_field("retransmit.max_retries", s.retransmit.max_retries, kAsInteger, 0, 255),
      factor("retransmit.backoff", s.retransmit.backoff, 16),
      boolean_field("retransmit.spread", s.retransmit.spread),
      boolean_field("retransmit.fast", s.retransmit.fast),
      boolean_field("retransmit.by_firmware", s.retransmit.by_firmware),
      automatic_field("retransmit.probe", s.retransmit.probe_ns, kAsTimeNs, 0,
                      Settings::kMaxWaitNs),
      automatic_field("retransmit.reorder_min", s.retransmit.reorder_min_ns, kAsTimeNs, 0,
                      Settings::kMaxWaitNs),
      automatic_field("retransmit.reorder_max", s.retransmit.reorder_max_ns, kAsTimeNs, 0,
                      Settings::kMaxWaitNs),
      clock_frequency("firmware.clock", s.firmware.clock_period_ps),
      whole_field("ack.every", s.ack.every_pkts, kAsInteger, 1, 4095),
      whole_field("ack.flush", s.ack.flush_ns, kAsTimeNs, 0, kMillisecondNs),
      boolean_field("ack.on_mark", s.ack.on_mark),
      boolean_field("ack.on_syn", s.ack.on_syn),
      boolean_field("ack.mid_stream", s.ack.mid_stream),
      automatic_field("ack.linger", s.ack.linger_ns, kAsTimeNs, 0, Settings::kMaxLingerNs),
      whole_field("wire.udp_port", s.wire.udp_port, kAsInteger, 1, 65'535),
      whole_field("wire.npm_port", s.wire.npm_port, kAsInteger, 1, 65'535),
      boolean_field("wire.extension", s.wire.extension),
      ip_protocol("wire.ip_protocol", s.wire.ip_protocol),
      boolean_field("wire.crc", s.wire.crc),
      choice_field("wire.encapsulation", s.wire.encapsulation, {"udp", "ip"}),
      automatic_field("wire.header_bytes", s.wire.header_bytes, kAsSize, 1, 160),
  };
}

Field preset_field(bool& is_standard) {
  return choice_field("preset", is_standard, {"default", "standard"});
}

void apply_settings(Settings& settings, std::span<const std::string> assignments) {
  bool is_standard = false;
  const Field preset = preset_field(is_standard);
  for (const std::string& assignment : assignments) {
    if (const auto [key, value] = split_assignment(assignment); key == preset.key)
      preset.set(value);
  }
  for (const std::string_view assignment : kStandardPreset) {
    if (is_standard && !is_scenario_key(assignment)) apply_setting(settings, assignment);
  }
  for (const std::string& assignment : assignments) {
    if (const auto [key, value] = split_assignment(assignment); key != preset.key)
      apply_setting(settings, assignment);
  }
}

void apply_setting(Settings& settings, std::string_view assignment) {
  const auto [key, value] = split_assignment(assignment);
  if (is_scenario_key(key)) {
    throw InputError(fmt::format("the setting {} is not available outside a scenario; leave it out",
                                 in_quotes(key)));
  }
  const std::vector<Field> fields = fields_of(settings);
  const Field* field = find_field(fields, key);
  if (field == nullptr) {
    throw InputError(fmt::format("unknown setting {}; did you mean {}?", in_quotes(key),
                                 nearest_key(key, fields)));
  }
  field->set(value);
}

void refuse_contradictions(const Settings& settings) {
  if (settings.cc.min_rate_mbps > settings.nic.line_rate_mbps) {
    throw Contradiction(
        {"cc.min_rate", "nic.line_rate"},
        fmt::format("cc.min_rate ({}) is above nic.line_rate ({}); lower cc.min_rate",
                    format_rate_mbps(settings.cc.min_rate_mbps),
                    format_rate_mbps(settings.nic.line_rate_mbps)));
  }
  if (settings.cc.weight_cflag == 0 && settings.cc.weight_rtt == 0) {
    throw Contradiction(
        {"cc.weight_cflag", "cc.weight_rtt"},
        "cc.weight_cflag and cc.weight_rtt are both 0, so no ACK could lower the rate; "
        "raise one, or set cc.algorithm=none");
  }
  if (settings.cc.npm_low_bytes > settings.cc.npm_high_bytes) {
    throw Contradiction(
        {"cc.npm_low", "cc.npm_high"},
        fmt::format("cc.npm_low ({}) is above cc.npm_high ({}); lower the one or raise the other",
                    format_size_bytes(settings.cc.npm_low_bytes),
                    format_size_bytes(settings.cc.npm_high_bytes)));
  }
  const std::uint32_t shortest_ns = shortest_tick_ns(settings.nic.clock_period_ps);
  if (settings.retransmit.tick_ns < shortest_ns) {
    throw Contradiction(
        {"retransmit.tick", "nic.clock"},
        fmt::format("retransmit.tick ({}) is under the 8 cycles of nic.clock that the timer wheel "
                    "needs; raise it to {} or more",
                    format_time_ns(settings.retransmit.tick_ns), format_time_ns(shortest_ns)));
  }
  if (settings.wire.npm_port == settings.wire.udp_port) {
    throw Contradiction(
        {"wire.npm_port", "wire.udp_port"},
        fmt::format("wire.npm_port and wire.udp_port are both {}; give telemetry another port",
                    settings.wire.npm_port));
  }
}

void validate(const Settings& settings) {
  if (settings.cc.rtt_target_is_auto) {
    refuse_value("cc.rtt_target", "auto", "needs a scenario's topology",
                 "give a time, such as 5us");
  }
  if (settings.uses_roce()) refuse_value("transport", "roce", "runs in a scenario only", "use uet");
  if (settings.cc.algorithm == Algorithm::kDcqcn) {
    refuse_value("cc.algorithm", "dcqcn", "runs in a scenario only", "use uec, nscc or none");
  }
  if (settings.cc.uses_credit()) {
    refuse_value("cc.algorithm", "rccc", "needs a scenario's receivers", "use uec, nscc or none");
  }
  if (settings.nic.line_rate_mbps > Settings::kMaxRtlRateMbps) {
    refuse_value("nic.line_rate", format_rate_mbps(settings.nic.line_rate_mbps),
                 "is for a scenario's model only",
                 "use at most " + format_rate_mbps(Settings::kMaxRtlRateMbps));
  }
  if (!settings.nic.latency_ns.is_auto) {
    refuse_value("nic.latency", format_time_ns(settings.nic.latency_ns.value),
                 "applies to a scenario only", "use auto");
  }
  refuse_contradictions(settings);
}

std::vector<SettingText> list_settings(const Settings& settings) {
  Settings copy = settings;  // fields bind to members that they can also write
  return list_fields(fields_of(copy));
}

std::vector<std::string> changed_settings(const Settings& settings) {
  const std::vector<SettingText> defaults = list_settings({});
  std::vector<std::string> changed;
  for (std::size_t i = 0; const auto& [key, value] : list_settings(settings)) {
    if (value != defaults[i++].value) changed.push_back(fmt::format("{}={}", key, value));
  }
  return changed;
}

}  // namespace uenic::config
