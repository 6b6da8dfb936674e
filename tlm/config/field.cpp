#include "tlm/config/field.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tlm/config/text.hpp"

namespace uenic::config {
namespace {

std::string_view without_quotes(std::string_view text) {
  const bool quoted =
      text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

}  // namespace

void refuse_value(std::string_view key, std::string_view text, std::string_view cause,
                  std::string_view remedy) {
  throw InputError(fmt::format("{}: {} {}; {}", key, in_quotes(text), cause, remedy));
}

std::uint64_t parse_within(std::string_view key, std::string_view text, Notation notation,
                           std::uint64_t min, std::uint64_t max) {
  const std::uint64_t value = notation.parse(text, key);
  if (value < min || value > max) {
    refuse_value(key, text, "is out of range",
                 fmt::format("use {} to {}", notation.format(min), notation.format(max)));
  }
  return value;
}

std::size_t parse_choice(std::string_view key, std::string_view text,
                         std::span<const std::string_view> names) {
  const std::string name = lower_case(trim(text));
  const auto found = std::find(names.begin(), names.end(), name);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());

  std::string remedy = fmt::format("use {}", names[0]);
  for (std::size_t i = 1; i < names.size(); ++i) {
    remedy += fmt::format("{}{}", i + 1 < names.size() ? ", " : " or ", names[i]);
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
          [&member] { return fmt::format("{}", member); }};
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
    throw InputError(
        fmt::format("{} is not a setting; write KEY=VALUE, such as retransmit.timeout=20us",
                    in_quotes(assignment)));
  }
  return {key, std::string(without_quotes(trim(assignment.substr(equals + 1))))};
}

std::vector<SettingText> list_fields(std::span<const Field> fields) {
  std::vector<SettingText> list;
  for (const Field& field : fields) list.push_back({std::string(field.key), field.get()});
  return list;
}

}  // namespace uenic::config
