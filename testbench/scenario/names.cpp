#include "testbench/scenario/names.hpp"

#include <fmt/core.h>

#include <boost/locale/encoding_utf.hpp>

#include "testbench/scenario/entry.hpp"
#include "testbench/scenario/limits.hpp"
#include "tlm/config/text.hpp"

namespace uenic::testbench {
namespace {

std::string name_among(const Names::ByNumber& names, std::uint32_t number) {
  const auto found = names.find(number);
  return found == names.end() ? "" : found->second;
}

std::string with_name(const std::string& label, const std::string& name) {
  return name.empty() ? label : fmt::format("{} '{}'", label, name);
}

/// These would steer a terminal, or break a line.
bool is_control_character(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0x2028 || code == 0x2029;
}

std::string parse_name(const std::string& text) {
  using boost::locale::conv::utf_to_utf;
  for (const char32_t code : utf_to_utf<char32_t>(text)) {
    if (!is_control_character(code)) continue;
    throw InputError(fmt::format("name has the control character U+{:04X}; remove it",
                                 static_cast<std::uint32_t>(code)));
  }
  std::string name(trim(text));
  if (name.empty()) throw InputError("name is empty; write one, or leave it out");
  if (const std::size_t length = utf_to_utf<char32_t>(name).size();
      length > limits::kNameCharacters) {
    config::refuse_value("name", name, fmt::format("has {} characters", length),
                         fmt::format("use at most {}", limits::kNameCharacters));
  }
  return name;
}

/// The names of the hosts, or those of the flows.
class NameList {
 public:
  void add(const Entry& entry, std::uint32_t number) {
    const TomlValue* value = entry.find("name");
    if (value == nullptr) return;
    entry.document().at(*value, [&] {
      const auto [known, is_new] =
          lines_.try_emplace(parse_name(value->scalar("name")), value->line);
      if (!is_new) {
        config::refuse_value("name", known->first, fmt::format("is on line {} too", known->second),
                             "change one of them");
      }
      by_number[number] = known->first;
    });
  }

  Names::ByNumber by_number;

 private:
  std::map<std::string, std::uint32_t> lines_;
};

}  // namespace

std::string Names::of_host(std::uint32_t host) const { return name_among(hosts, host); }

std::string Names::of_flow(std::uint32_t flow) const { return name_among(flows, flow); }

std::string Names::host_label(std::uint32_t host) const {
  return with_name(fmt::format("host{}", host), of_host(host));
}

std::string Names::flow_label(std::uint32_t flow) const {
  return with_name(fmt::format("flow {}", flow), of_flow(flow));
}

Names read_names(const Document& document, std::uint32_t hosts) {
  NameList host_names;
  for (const Entry& entry : entries_of(document, "host")) {
    std::uint32_t host = 0;
    entry.read(std::array{host_field("host", host, hosts)},
               std::to_array<std::string_view>({"name"}));
    entry.require("host", "0");
    entry.require("name", "\"storage\"");
    if (host_names.by_number.contains(host)) {
      entry.fail("host", fmt::format("an earlier [[host]] has host {}; keep one", host));
    }
    host_names.add(entry, host);
  }
  NameList flow_names;
  std::uint32_t flow = 0;  // listed flows are numbered first
  for (const Entry& entry : entries_of(document, "flow")) flow_names.add(entry, flow++);
  return {std::move(host_names.by_number), std::move(flow_names.by_number)};
}

}  // namespace uenic::testbench
