#include "testbench/scenario/htsim/cm_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <limits>
#include <map>
#include <optional>
#include <unordered_map>

#include "testbench/scenario/htsim/triggers.hpp"
#include "testbench/scenario/htsim/word_file.hpp"
#include "testbench/scenario/limits.hpp"
#include "tlm/config/text.hpp"

namespace uenic::testbench {
namespace {

constexpr SourceKind kCmSource{"a .cm file", "start from the example in docs/guides/htsim.md",
                               "split the traffic over several runs"};
constexpr std::string_view kArrow = "->";
constexpr std::uint32_t kLargestId = std::numeric_limits<std::uint32_t>::max();

/// The words of a line after its first: keys in any order, most with a value.
class Attributes {
 public:
  /// `bare` keys need no value, and take a number if one follows.
  Attributes(WordFile::Words words, WordFile::Words keys, WordFile::Words bare = {})
      : keys_(keys), values_(keys.size()) {
    while (!words.empty()) {
      const std::size_t index = keyword_index(words[0], keys);
      if (index == keys.size()) refuse_keyword(words[0], keys);
      const std::string_view key = keys[index];
      if (values_[index]) throw InputError(fmt::format("{} is here twice; give it once", key));
      const bool is_bare = std::ranges::count(bare, key) != 0;
      const bool has_value =
          words.size() > 1 && (is_bare ? std::isdigit(static_cast<unsigned char>(words[1][0])) != 0
                                       : keyword_index(words[1], keys) == keys.size());
      if (!has_value && !is_bare) throw InputError(fmt::format("{} has no value; add one", key));
      values_[index] = has_value ? words[1] : "";
      words = words.subspan(has_value ? 2 : 1);
    }
  }

  [[nodiscard]] bool has(std::string_view key) const {
    return values_[keyword_index(key, keys_)].has_value();
  }
  [[nodiscard]] std::string_view text(std::string_view key) const {
    if (const auto& value = values_[keyword_index(key, keys_)]) return *value;
    throw InputError(fmt::format("this line has no {}; add it, with its value", key));
  }
  [[nodiscard]] std::uint32_t number(std::string_view key, std::uint32_t min) const {
    return static_cast<std::uint32_t>(
        config::parse_within(key, text(key), config::kAsInteger, min, kLargestId));
  }
  /// 0 if it is absent.
  [[nodiscard]] std::uint32_t id(std::string_view key) const {
    return has(key) ? number(key, 1) : 0;
  }

 private:
  WordFile::Words keys_;
  std::vector<std::optional<std::string_view>> values_;
};

// htsim reads microseconds, and several of its forks picoseconds.
sim::Picos parse_start(std::string_view text, std::optional<sim::Picos> unit_ps) {
  if (const double number = config::parse_real(text, "start"); !unit_ps && number >= 1e6) {
    config::refuse_value(
        "start", text,
        fmt::format(
            "is {:g} s in microseconds, and {:g} us in picoseconds, which forks of htsim write",
            number / 1e6, number / 1e6),
        "say which with --start-unit us or --start-unit ps");
  }
  // Scripts that draw their starts write fractions of a picosecond.
  if (unit_ps == 1 && text.find_first_of("eE") == std::string_view::npos) {
    text = text.starts_with('.') ? "0" : text.substr(0, text.find('.'));
  }
  return parse_scaled("start", text, unit_ps.value_or(sim::kMicrosecond), 0, limits::kTimePs);
}

bool uses_triggers(const Flow& flow) {
  return flow.trigger != Flow::kNoTrigger || flow.send_done_trigger != Flow::kNoTrigger ||
         flow.recv_done_trigger != Flow::kNoTrigger;
}

class CmReader {
 public:
  CmReader(const std::filesystem::path& path, std::optional<sim::Picos> start_unit_ps)
      : file_(path, kCmSource), start_unit_ps_(start_unit_ps) {}

  ConnectionMatrix read() && {
    file_.read([this](std::uint32_t line, WordFile::Words words) { read_line(line, words); });
    check_counts();
    link_triggers();
    check_that_all_start();
    matrix_.hosts = static_cast<std::uint32_t>(header_[kNodes].value);
    matrix_.hosts_place = file_.place_of(header_[kNodes].line);
    matrix_.warnings = file_.warnings();
    return std::move(matrix_);
  }

 private:
  enum Opening : std::uint8_t { kNodes, kConnections, kTriggers, kFailures, kTrigger, kFailure };
  static constexpr auto kOpenings = std::to_array<std::string_view>(
      {"Nodes", "Connections", "Triggers", "Failures", "trigger", "failure"});

  enum class TriggerKind : std::uint8_t { kOneshot, kMultishot, kBarrier };
  struct Trigger {
    TriggerKind kind;
    std::uint32_t count;  // the firing that starts its flows, but for a multishot
    std::uint32_t line;
    std::uint32_t waiting = 0;
    std::uint32_t fired_by_line = 0;
  };
  struct NamedFlow {
    std::uint32_t flow;
    bool has_messages;
    std::uint64_t last_message_number;
  };

  void read_line(std::uint32_t line, WordFile::Words words) {
    const std::size_t opening = keyword_index(words[0], kOpenings);
    const bool is_flow = words[0].find(kArrow) != std::string_view::npos ||
                         (words.size() > 1 && words[1].starts_with(kArrow));
    if (is_flow) {
      read_flow(line, words);
    } else if (opening == kTrigger) {
      read_trigger(line, words.subspan(1));
    } else if (opening == kFailure) {
      read_failure(line, words.subspan(1));
    } else if (opening < header_.size()) {
      const bool is_nodes = opening == kNodes;
      header_[opening].value =
          config::parse_within(words[0], header_[opening].take(line, words), config::kAsInteger,
                               is_nodes ? 2 : 0, is_nodes ? limits::kHosts : limits::kFlows);
    } else if (std::isdigit(static_cast<unsigned char>(words[0][0])) != 0) {
      throw InputError(
          fmt::format("{} does not begin a flow; write SRC->DST", in_quotes(words[0])));
    } else if (flow_lines_ == 0 && triggers_.empty() && matrix_.failures.empty()) {
      file_.warn_of_header_line(line, words[0], std::span(kOpenings).first(header_.size()));
    } else {
      refuse_keyword(words[0], kOpenings);
    }
  }

  [[nodiscard]] std::uint32_t parse_end(std::string_view key, std::string_view text) const {
    if (header_[kNodes].line == 0) {
      throw InputError("no Nodes line comes before this flow; add one, with the number of hosts");
    }
    const std::uint64_t host = config::parse_integer(text, key);
    const std::uint64_t hosts = header_[kNodes].value;
    if (host >= hosts) {
      config::refuse_value(key, text, fmt::format("is not a host, as Nodes is {}", hosts),
                           fmt::format("use 0 to {}", hosts - 1));
    }
    return static_cast<std::uint32_t>(host);
  }

  /// Returns the words after `SRC->DST`, which may have spaces round its arrow.
  WordFile::Words read_ends(WordFile::Words words, Flow& flow) const {
    std::string ends;
    for (; !words.empty() && (ends.find(kArrow) == std::string::npos || ends.ends_with(kArrow));
         words = words.subspan(1)) {
      ends += words[0];
    }
    const std::size_t arrow = ends.find(kArrow);
    flow.src = parse_end("source", ends.substr(0, arrow));
    flow.dst = parse_end("destination", ends.substr(arrow + kArrow.size()));
    if (flow.src == flow.dst) {
      throw InputError(fmt::format("host {} sends to itself; change one end", flow.src));
    }
    return words;
  }

  // The limit on the file's size keeps these below the limit on flows.
  void read_flow(std::uint32_t line, WordFile::Words words) {
    static constexpr auto kKeys =
        std::to_array<std::string_view>({"id", "start", "size", "trigger", "send_done_trigger",
                                         "recv_done_trigger", "prio", "msg"});
    ++flow_lines_;
    Flow flow{.connection = FlowConnection::kOwn};
    const Attributes given(read_ends(words, flow), kKeys, std::span(kKeys).last(1));
    if (given.has("start") == given.has("trigger")) {
      throw InputError(given.has("start")
                           ? "this flow has both start and trigger; keep one"
                           : "this flow has neither start nor trigger; add one, such as start 0");
    }
    flow.bytes =
        config::parse_within("size", given.text("size"), config::kAsSize, 0, limits::kFlowBytes);
    if (given.has("start")) flow.start_ps = parse_start(given.text("start"), start_unit_ps_);
    flow.trigger = given.id("trigger");
    flow.send_done_trigger = given.id("send_done_trigger");
    flow.recv_done_trigger = given.id("recv_done_trigger");
    if (given.has("prio")) file_.warn(line, "prio has no effect, as in htsim; flows take turns");

    if (given.has("id")) {
      const bool is_message = given.has("msg");
      const std::uint32_t number = is_message && !given.text("msg").empty() ? given.id("msg") : 0;
      const NamedFlow named{static_cast<std::uint32_t>(lines_.size()), is_message, number};
      const auto [entry, is_new] = named_flows_.try_emplace(given.id("id"), named);
      if (!is_new) return add_message(entry->second, named, flow);
    }
    matrix_.flows.push_back(flow);
    lines_.push_back(line);
  }

  /// A flow is cut into messages of one size, which are all posted at its start.
  void add_message(NamedFlow& earlier, const NamedFlow& later, const Flow& message) {
    Flow& flow = matrix_.flows[earlier.flow];
    const std::uint32_t line = lines_[earlier.flow];
    if (!earlier.has_messages || !later.has_messages) {
      throw InputError(fmt::format(
          "line {} has this id too; give each flow its own, or add msg to both lines", line));
    }
    const auto require = [line](bool holds, std::string_view kind) {
      if (holds) return;
      throw InputError(
          fmt::format("msg lines {} are not modelled, and this one shares its id with "
                      "line {}; give it an id of its own",
                      kind, line));
    };
    require(message.src == flow.src && message.dst == flow.dst, "between different hosts");
    require(!uses_triggers(flow) && !uses_triggers(message), "with triggers");
    require(message.start_ps == flow.start_ps, "with different starts");
    require(
        later.last_message_number == 0 || later.last_message_number > earlier.last_message_number,
        "whose numbers do not rise");
    earlier.last_message_number = later.last_message_number;
    require(flow.bytes > 0 && message.bytes > 0, "of size 0");
    flow.message_bytes =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(flow.message_bytes, flow.bytes));
    require(flow.bytes % flow.message_bytes == 0 && message.bytes <= flow.message_bytes,
            "of different sizes, but for a shorter last one, or of 4 GiB");
    require(message.bytes <= limits::kFlowBytes - flow.bytes, "of over 1 PB in all");
    flow.bytes += message.bytes;
  }

  void read_trigger(std::uint32_t line, WordFile::Words words) {
    static constexpr auto kKeys =
        std::to_array<std::string_view>({"oneshot", "multishot", "barrier", "id", "count"});
    const auto kinds = std::span(kKeys).first(3);
    const Attributes given(words, kKeys, kinds);
    const auto is_given = [&](std::string_view kind) { return given.has(kind); };
    if (std::ranges::count_if(kinds, is_given) != 1) {
      throw InputError("a trigger has one kind; write oneshot, multishot or barrier");
    }
    const auto kind = std::ranges::find_if(kinds, is_given);
    if (!given.text(*kind).empty()) {
      config::refuse_value(*kind, given.text(*kind), "has no key", "write id or count before it");
    }
    Trigger trigger{static_cast<TriggerKind>(kind - kinds.begin()), 1, line};
    if (trigger.kind == TriggerKind::kBarrier) {
      trigger.count = given.number("count", 1);
    } else if (given.has("count")) {
      file_.warn(line, "count has no effect but on a barrier, as in htsim; remove it");
    }
    const auto [entry, is_new] = triggers_.try_emplace(given.number("id", 1), trigger);
    if (!is_new) {
      throw InputError(fmt::format("trigger {} is defined on line {} too; give each its own id",
                                   entry->first, entry->second.line));
    }
  }

  void read_failure(std::uint32_t line, WordFile::Words words) {
    static constexpr auto kKeys =
        std::to_array<std::string_view>({"switch_type", "switch_id", "link_id"});
    static constexpr auto kTypes = std::to_array<std::string_view>({"agg", "tor", "core"});
    const Attributes given(words, kKeys);
    const std::string_view type = given.text("switch_type");
    if (keyword_index(type, kTypes) != 0) {
      config::refuse_value(
          "failure switch_type", type,
          keyword_index(type, kTypes) < kTypes.size() ? "is not modelled" : "is unknown",
          "use AGG, or --set topology.dead_link=NODE-NODE");
    }
    matrix_.failures.push_back(
        {given.number("switch_id", 0), given.number("link_id", 0), file_.place_of(line)});
  }

  void check_counts() const {
    const auto check = [this](Opening key, std::size_t count, std::string_view kind) {
      const auto [declared, line] = header_[key];
      if (declared == count) return;
      const std::string says = line == 0 ? "missing" : std::to_string(declared);
      file_.fail(line, fmt::format("{0} is {1}, but the file has {2} {3} lines; check that it is "
                                   "whole, and write {0} {2}",
                                   kOpenings[key], says, count, kind));
    };
    check(kConnections, flow_lines_, "flow");
    check(kTriggers, triggers_.size(), "trigger");
    check(kFailures, matrix_.failures.size(), "failure");
    if (flow_lines_ == 0) {
      file_.fail(1, "the file has no flow; add a line such as 1->0 start 0 size 2000000");
    }
  }

  Trigger& trigger_at(std::uint32_t line, std::uint32_t id) {
    const auto entry = triggers_.find(id);
    if (entry != triggers_.end()) return entry->second;
    file_.fail(line, fmt::format("trigger {0} is not defined; add a line such as trigger id {0} "
                                 "oneshot",
                                 id));
  }

  void link_triggers() {
    for (std::size_t index = 0; index < lines_.size(); ++index) {
      Flow& flow = matrix_.flows[index];
      const std::uint32_t line = lines_[index];
      if (flow.trigger != Flow::kNoTrigger) {
        Trigger& trigger = trigger_at(line, flow.trigger);
        ++trigger.waiting;
        flow.firing = trigger.kind == TriggerKind::kMultishot ? trigger.waiting : trigger.count;
      }
      for (const std::uint32_t id : {flow.send_done_trigger, flow.recv_done_trigger}) {
        if (id == Flow::kNoTrigger) continue;
        Trigger& trigger = trigger_at(line, id);
        if (trigger.kind == TriggerKind::kOneshot && trigger.fired_by_line != 0) {
          file_.fail(line, fmt::format("trigger {} is a oneshot, and line {} fires it too; make it "
                                       "a barrier or a multishot",
                                       id, trigger.fired_by_line));
        }
        trigger.fired_by_line = line;
      }
    }
    for (const auto& [id, trigger] : triggers_) {
      if (trigger.waiting == 0) file_.warn(trigger.line, "no flow waits for this trigger");
    }
  }

  /// The order in which flows end does not change which of them start, so any order will do.
  void check_that_all_start() const {
    const std::vector<Flow>& flows = matrix_.flows;
    Triggers triggers(flows);
    std::vector<std::uint32_t> started;
    for (std::uint32_t flow = 0; flow < flows.size(); ++flow) {
      if (flows[flow].trigger == Flow::kNoTrigger) started.push_back(flow);
    }
    for (std::size_t next = 0; next < started.size(); ++next) {
      const Flow& flow = flows[started[next]];
      for (const std::uint32_t id : {flow.send_done_trigger, flow.recv_done_trigger}) {
        for (const std::uint32_t follower : triggers.fire(id)) started.push_back(follower);
      }
    }
    for (std::size_t index = 0; index < flows.size(); ++index) {
      const Flow& flow = flows[index];
      if (flow.trigger == Flow::kNoTrigger || triggers.firings(flow.trigger) >= flow.firing)
        continue;
      file_.fail(lines_[index],
                 fmt::format("flow {}->{} can never start: it waits for firing {} of trigger {}, "
                             "which the flows that can start fire {} times; add a "
                             "send_done_trigger to one of them, or give this one a start",
                             flow.src, flow.dst, flow.firing, flow.trigger,
                             triggers.firings(flow.trigger)));
    }
  }

  WordFile file_;
  std::optional<sim::Picos> start_unit_ps_;
  ConnectionMatrix matrix_;
  std::array<LineValue, kTrigger> header_;
  std::size_t flow_lines_ = 0;
  std::vector<std::uint32_t> lines_;  // the first of each flow
  std::unordered_map<std::uint32_t, NamedFlow> named_flows_;
  std::map<std::uint32_t, Trigger> triggers_;
};

}  // namespace

ConnectionMatrix read_cm_file(const std::filesystem::path& path,
                              std::optional<sim::Picos> start_unit_ps) {
  return CmReader(path, start_unit_ps).read();
}

}  // namespace uenic::testbench
