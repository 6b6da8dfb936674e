#include "testbench/ethtool/ethtool_command.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "testbench/ethtool/cc_parameters.hpp"
#include "testbench/support/shell_quote.hpp"
#include "tlm/config/input_error.hpp"
#include "tlm/config/quantity.hpp"
#include "tlm/config/text.hpp"

namespace uenic::testbench {
namespace {

constexpr std::string_view kForms =
    "use --set-cc DEV NAME VALUE, --set-cc DEV table FILE.csv, --show-cc DEV [table] or -S DEV";

std::uint32_t parse_device(std::string_view word) {
  if (const auto host = number_after("eth", word)) return *host;
  throw InputError(
      fmt::format("{} is not a device; write eth0 for the NIC of host 0", in_quotes(word)));
}

std::size_t parameter_named(std::string_view word) {
  const std::string name = lower_case(word);
  const auto* const found = std::ranges::find(kCcParameterNames, name);
  if (found != kCcParameterNames.end()) {
    return static_cast<std::size_t>(found - kCcParameterNames.begin());
  }
  if (name == "table") {
    throw InputError("table goes alone; give the other values in a command of their own");
  }
  if (name.find('=') != std::string::npos) {
    throw InputError(
        fmt::format("{} is not a name; write NAME VALUE, with a space", in_quotes(word)));
  }
  std::vector<std::string_view> names(kCcParameterNames.begin(), kCcParameterNames.end());
  names.emplace_back("table");
  throw InputError(
      fmt::format("--set-cc has no {}; did you mean {}?", in_quotes(word), nearest(name, names)));
}

void parse_changes(std::span<const std::string> words, EthtoolCommand& command) {
  if (words.empty()) {
    throw InputError("--set-cc has nothing to set; add NAME VALUE, such as decrease_factor 2");
  }
  command.kind = UENIC_SET_CC;
  for (std::size_t i = 0; i < words.size(); i += 2) {
    if (i != 0 && config::is_time_or_size_unit(words[i])) {
      throw InputError(fmt::format("{} stands apart from its number; join them, as in 5us",
                                   in_quotes(words[i])));
    }
    const std::size_t parameter = parameter_named(words[i]);
    const std::string_view name = kCcParameterNames[parameter];
    if (i + 1 == words.size()) throw InputError(fmt::format("{} has no value; add one", name));
    if ((command.change.mask >> parameter & 1) != 0) {
      throw InputError(fmt::format("{} is given twice; keep one", name));
    }
    const std::uint32_t value = parse_cc_value(parameter, words[i + 1]);
    command.change.mask |= 1U << parameter;
    command.change.values[parameter] = value;
    command.words.emplace_back(name);
    command.words.push_back(format_cc_value(parameter, value));
  }
}

void parse_table_load(std::span<const std::string> words, const TableReader& read_table,
                      EthtoolCommand& command) {
  if (words.empty() || words[0].empty()) {
    throw InputError("table has no file; add the name of a CSV file");
  }
  if (words.size() > 1) {
    throw InputError(fmt::format(
        "table goes alone, but {} follows its file; give other values in a command of their own, "
        "and a name with spaces as one word",
        in_quotes(words[1])));
  }
  command.kind = UENIC_LOAD_TABLE;
  command.table = std::make_shared<uenic_rate_table>(read_table(words[0]));
  command.words.insert(command.words.end(), {"table", words[0]});
}

}  // namespace

std::string EthtoolCommand::text() const {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + shell_quote(word);
  return line;
}

EthtoolCommand parse_ethtool(std::span<const std::string> words, const TableReader& read_table) {
  if (words.empty()) throw InputError(fmt::format("ethtool has no command; {}", kForms));
  const std::string& action = words[0];
  if (action != "--set-cc" && action != "--show-cc" && action != "-S") {
    throw InputError(fmt::format("ethtool has no command {}; {}", in_quotes(action), kForms));
  }
  if (words.size() < 2) {
    throw InputError(fmt::format("{0} has no device; write {0} eth0 for host 0", action));
  }
  EthtoolCommand command{.host = parse_device(words[1])};
  command.words = {action, fmt::format("eth{}", command.host)};
  std::span<const std::string> rest = words.subspan(2);
  const bool names_table = !rest.empty() && lower_case(rest[0]) == "table";

  if (action == "--set-cc") {
    names_table ? parse_table_load(rest.subspan(1), read_table, command)
                : parse_changes(rest, command);
    return command;
  }
  command.kind = action == "-S" ? UENIC_STATISTICS : UENIC_SHOW_CC;
  if (command.kind == UENIC_SHOW_CC && names_table) {
    command.kind = UENIC_SHOW_TABLE;
    command.words.emplace_back("table");
    rest = rest.subspan(1);
  }
  if (!rest.empty()) {
    throw InputError(fmt::format("{} does not expect {}; {}", action, in_quotes(rest[0]), kForms));
  }
  return command;
}

void check_device(const EthtoolCommand& command, std::uint32_t hosts) {
  if (command.host < hosts) return;
  throw InputError(
      fmt::format("there is no eth{} in this run; use eth0 to eth{}", command.host, hosts - 1));
}

}  // namespace uenic::testbench
