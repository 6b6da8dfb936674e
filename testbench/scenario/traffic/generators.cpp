#include "testbench/scenario/traffic/generators.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "testbench/scenario/entry.hpp"
#include "testbench/scenario/limits.hpp"
#include "testbench/scenario/traffic/flows.hpp"
#include "testbench/scenario/traffic/patterns.hpp"
#include "tlm/sim/hash.hpp"

namespace uenic::testbench {
namespace {

/// Keeps these draws apart from the fabric's, which hash the same seed.
constexpr std::uint64_t kTrafficSalt = 0x7472'6166'6669'63;

constexpr auto kIncastKeys = std::to_array<std::string_view>({"dst", "senders"});
constexpr auto kPoissonKeys = std::to_array<std::string_view>({"load", "duration", "sizes"});
constexpr auto kOtherKeys =
    std::to_array<std::string_view>({"hosts", "dst", "senders", "load", "duration", "sizes"});

/// All hosts, if the key is absent.
std::vector<std::uint32_t> read_hosts(const Entry& entry, std::string_view key,
                                      std::uint32_t hosts) {
  std::vector<std::uint32_t> list;
  const TomlValue* value = entry.find(key);
  if (value == nullptr) {
    list.resize(hosts);
    std::iota(list.begin(), list.end(), 0);
    return list;
  }
  if (value->kind != TomlValue::Kind::kList || value->items.empty()) {
    entry.fail(key,
               fmt::format("{0} is not a list of hosts; write one such as {0} = [1, 2, 3]", key));
  }
  const std::string what = fmt::format("an item of {}", key);
  std::unordered_set<std::uint32_t> seen;
  for (const TomlValue& item : value->items) {
    entry.document().at(item, [&] {
      list.push_back(parse_host(key, item.scalar(what), hosts));
      if (!seen.insert(list.back()).second)
        config::refuse_value(key, item.text, "is there twice", "name each host once");
    });
  }
  return list;
}

/// Narrows the pattern's hosts down to the senders.
void read_incast(const Entry& entry, std::uint32_t hosts, Pattern& pattern) {
  std::uint32_t& dst = pattern.model.dst;
  dst = pattern.hosts[0];
  entry.read(host_field("dst", dst, hosts));

  const TomlValue* senders = entry.find("senders");
  if (senders != nullptr && senders->kind == TomlValue::Kind::kList) {
    if (entry.has("hosts"))
      entry.fail("hosts", "senders is already a list of hosts; leave hosts out");
    pattern.hosts = read_hosts(entry, "senders", hosts);
    if (std::ranges::count(pattern.hosts, dst) != 0) {
      entry.fail("senders",
                 fmt::format("host {} is both a sender and dst; change one of them", dst));
    }
    return;
  }
  std::erase(pattern.hosts, dst);
  std::size_t count = pattern.hosts.size();
  entry.read(config::whole_field("senders", count, config::kAsInteger, 1, limits::kHosts));
  if (count > pattern.hosts.size()) {
    entry.fail(
        "senders",
        fmt::format("senders ({}) is more than the {} hosts besides dst; lower it, or add hosts",
                    count, pattern.hosts.size()));
  }
  pattern.hosts.resize(count);
  pattern.hosts.shrink_to_fit();
}

SizePoint parse_size_point(const TomlValue& pair) {
  if (pair.kind != TomlValue::Kind::kList || pair.items.size() != 2) {
    throw InputError(
        "sizes must hold pairs of a size and its cumulative probability; write them as in "
        R"(sizes = [["1KB", 0], ["1MB", 1]])");
  }
  return {config::parse_within("sizes", pair.items[0].scalar("a size"), config::kAsSize, 0,
                               limits::kFlowBytes),
          config::parse_fraction(pair.items[1].scalar("a probability"), "sizes")};
}

std::vector<SizePoint> read_sizes(const Entry& entry) {
  std::vector<SizePoint> sizes;
  for (const TomlValue& pair : entry.list("sizes")) {
    const SizePoint point = entry.document().at(pair, [&] { return parse_size_point(pair); });
    if (!sizes.empty() &&
        (point.bytes < sizes.back().bytes || point.probability < sizes.back().probability)) {
      entry.document().fail(
          pair,
          fmt::format(
              "sizes falls at {}; list sizes in rising order, each with its cumulative probability",
              config::format_size_bytes(point.bytes)));
    }
    sizes.push_back(point);
  }
  if (sizes.empty() || sizes.back().probability != 1) {
    entry.fail(
        "sizes",
        "sizes does not reach a cumulative probability of 1; end it with the largest size and 1");
  }
  return sizes;
}

void read_poisson(const Entry& entry, std::uint32_t line_rate_mbps, Pattern& pattern) {
  entry.require("load", "0.5");
  entry.require("duration", "\"100us\"");
  double load = 0;
  entry.read(config::fraction_field("load", load));
  if (load == 0) entry.fail("load", "a load of 0 starts no flow; raise it");
  pattern.offered_mbps = load * line_rate_mbps;
  entry.read(
      config::whole_field("duration", pattern.duration_ps, config::kAsTimePs, 1, limits::kTimePs));
  if (pattern.model.start_ps + pattern.duration_ps > limits::kTimePs) {
    entry.fail("duration", "start and duration add up to more than an hour; lower one of them");
  }

  const bool varies = entry.has("sizes");
  if (varies && entry.has("size")) entry.fail("size", "both size and sizes are given; keep one");
  pattern.sizes = varies ? read_sizes(entry) : std::vector<SizePoint>{{pattern.model.bytes, 1}};
  if (std::ranges::find(pattern.sizes, 1.0, &SizePoint::probability)->bytes == 0) {
    entry.fail(varies ? "sizes" : "size", "empty flows cannot make up a load; give a size above 0");
  }
}

Pattern read_pattern(const Entry& entry, std::uint32_t hosts, std::uint32_t line_rate_mbps) {
  Pattern pattern;
  const config::Field kind = config::choice_field(
      "kind", pattern.kind, {"incast", "permutation", "ring_allreduce", "all_to_all", "poisson"});
  std::vector<config::Field> fields = shared_flow_fields(pattern.model);
  fields.push_back(kind);
  entry.read(fields, kOtherKeys);
  entry.require("kind", "\"incast\"");

  const auto refuse_keys = [&](std::span<const std::string_view> keys) {
    for (const std::string_view key : keys) {
      if (!entry.has(key)) continue;
      entry.fail(key, fmt::format("{} does not apply to {}; leave it out or change kind", key,
                                  kind.get()));
    }
  };
  if (pattern.kind != Pattern::Kind::kIncast) refuse_keys(kIncastKeys);
  if (pattern.kind != Pattern::Kind::kPoisson) refuse_keys(kPoissonKeys);
  if (!entry.has("sizes")) entry.require("size", "\"2MB\"");

  pattern.hosts = read_hosts(entry, "hosts", hosts);
  if (pattern.hosts.size() < 2) entry.fail("hosts", "hosts has only one host; list two or more");
  if (pattern.kind == Pattern::Kind::kIncast) read_incast(entry, hosts, pattern);
  if (pattern.kind == Pattern::Kind::kPoisson) read_poisson(entry, line_rate_mbps, pattern);
  return pattern;
}

void check_flow_count(const Entry& entry, double flows) {
  if (flows <= limits::kFlows) return;
  entry.fail("", fmt::format(
                     "this [[generator]] brings the scenario to {:.0f} flows, and the limit is {}; "
                     "give it fewer hosts{}",
                     flows, limits::kFlows, entry.has("duration") ? " or a shorter duration" : ""));
}

}  // namespace

void add_generated_flows(const Document& document, std::uint32_t hosts, Scenario& scenario) {
  const std::vector<Entry> entries = entries_of(document, "generator");
  std::vector<Pattern> patterns;
  auto expected = static_cast<double>(scenario.flows.size());
  for (const Entry& entry : entries) {
    patterns.push_back(read_pattern(entry, hosts, scenario.settings.nic.line_rate_mbps));
    patterns.back().seed = sim::hash_of(scenario.fabric.seed, kTrafficSalt, patterns.size());
    expected += expected_flows(patterns.back());
    check_flow_count(entry, expected);
  }
  for (std::size_t i = 0; i < patterns.size(); ++i) {
    expand(patterns[i], scenario.flows);
    // Poisson arrivals can be somewhat more than expected.
    check_flow_count(entries[i], static_cast<double>(scenario.flows.size()));
  }
  if (scenario.flows.empty() && !entries.empty()) {
    entries[0].fail("duration", "no flow arrives in this duration; raise it or the load");
  }
}

}  // namespace uenic::testbench
