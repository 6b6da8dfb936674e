#include "testbench/scenario/faults.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <set>
#include <tuple>
#include <utility>

#include "testbench/scenario/cables.hpp"
#include "testbench/scenario/entry.hpp"
#include "testbench/scenario/limits.hpp"

namespace uenic::testbench {
namespace {

constexpr std::uint32_t kMaxRepeats = std::numeric_limits<std::uint32_t>::max();

/// A [[link]] has the keys of [fabric], without the section's name.
std::vector<config::Field> fault_fields(fabric::Faults& f, bool with_section) {
  const auto key = [with_section](std::string_view full) {
    return with_section ? full : full.substr(full.find('.') + 1);
  };
  return {
      config::fraction_field(key("fabric.loss_rate"), f.loss_rate),
      config::fraction_field(key("fabric.burst_rate"), f.burst_rate),
      config::whole_field(key("fabric.burst_frames"), f.burst_frames, config::kAsInteger, 1,
                          kMaxRepeats),
      config::fraction_field(key("fabric.corruption_rate"), f.corruption_rate),
      config::fraction_field(key("fabric.duplication_rate"), f.duplication_rate),
      config::fraction_field(key("fabric.reorder_rate"), f.reorder_rate),
      config::whole_field(key("fabric.reorder_delay"), f.reorder_delay_ps, config::kAsTimePs, 1,
                          limits::kTimePs),
  };
}

config::Field node_field(std::string_view key, fabric::NodeId& member,
                         const fabric::Topology& topology) {
  return {key,
          [key, &member, &topology](std::string_view text) {
            member = parse_node(key, text, topology);
          },
          [&member, &topology] { return topology.name_of(member); }};
}

class LinkReader {
 public:
  explicit LinkReader(Scenario& scenario)
      : topology_(scenario.topology),
        config_(scenario.fabric),
        warnings_(scenario.warnings),
        cables_(topology_) {}

  void read(const Entry& entry) {
    fabric::Faults faults;
    fabric::Outage outage;
    fabric::LinkSpec spec;
    LinkEnds ends;
    bool both_ways = true;
    std::vector<config::Field> fields = fault_fields(faults, /*with_section=*/false);
    const bool has_faults = std::ranges::any_of(
        fields, [&](const config::Field& field) { return entry.has(field.key); });
    fields.insert(
        fields.end(),
        {node_field("from", ends.first, topology_), node_field("to", ends.second, topology_),
         host_field("host", ends.first, topology_.hosts),
         config::boolean_field("both_ways", both_ways),
         config::whole_field("rate", spec.rate_mbps, config::kAsRate, 1,
                             config::Settings::kMaxRateMbps),
         config::whole_field("latency", spec.latency_ps, config::kAsTimePs, 0, limits::kLatencyPs),
         config::whole_field("down", outage.down_ps, config::kAsTimePs, 0, limits::kTimePs),
         config::whole_field("up", outage.up_ps, config::kAsTimePs, 0, limits::kTimePs)});
    entry.read(fields);
    complete_ends(entry, ends);
    if (entry.has("up")) entry.require("down", "\"0us\"");
    if (outage.up_ps <= outage.down_ps) {
      entry.fail("up", fmt::format("up ({}) is not after down ({}); make it later",
                                   config::format_time_ps(outage.up_ps),
                                   config::format_time_ps(outage.down_ps)));
    }
    if (!has_faults && !entry.has("down") && !entry.has("rate") && !entry.has("latency")) {
      entry.fail("", "this [[link]] changes nothing; add a key such as loss_rate or down");
    }
    change_cables(entry, "rate", ends, both_ways, &fabric::LinkSpec::rate_mbps, spec.rate_mbps);
    change_cables(entry, "latency", ends, both_ways, &fabric::LinkSpec::latency_ps,
                  spec.latency_ps);

    const auto add = [&](fabric::NodeId from, fabric::NodeId to) {
      if (entry.has("down")) config_.outages.push_back({from, to, outage.down_ps, outage.up_ps});
      if (has_faults) add_faults(entry, {from, to, faults});
    };
    add(ends.first, ends.second);
    if (both_ways) add(ends.second, ends.first);
  }

 private:
  void complete_ends(const Entry& entry, LinkEnds& ends) const {
    if (entry.has("host")) {
      if (entry.has("from") || entry.has("to")) {
        entry.fail("host", "this [[link]] names its cable twice; give either host, or from and to");
      }
      ends.second = topology_.cables[ends.first].upper;
      return;
    }
    entry.require("from", "\"host0\"");
    entry.require("to", fmt::format("\"{}\"", topology_.name_of(cables_.neighbour_of(ends.first))));
    entry.document().at(*entry.find("to"), [&] { return cables_.between(ends); });
  }

  /// `key` is rate or latency, which a cable has once for both its links.
  template <typename Value>
  void change_cables(const Entry& entry, std::string_view key, const LinkEnds& ends, bool both_ways,
                     Value fabric::LinkSpec::*member, Value value) {
    if (!entry.has(key)) return;
    if (!both_ways) {
      entry.fail(key, fmt::format("a cable has one {} for both directions; move it to a [[link]] "
                                  "without both_ways = false",
                                  key));
    }
    const std::vector<std::uint32_t> places = cables_.between(ends);
    if (!changed_.emplace(places.front(), key).second) {
      entry.fail(key, fmt::format("an earlier [[link]] has set this cable's {}; keep one", key));
    }
    for (const std::uint32_t place : places) topology_.cables[place].spec.*member = value;
    if (key == "rate" && places.front() < topology_.hosts) {
      warnings_.push_back(fmt::format(
          "{}: host{} still sends at nic.line_rate; this rate holds only for the link towards it",
          entry.document().place_of(*entry.find(key)), places.front()));
    }
  }

  void add_faults(const Entry& entry, const fabric::LinkFaults& link) {
    if (!faulty_.emplace(link.from, link.to).second) {
      entry.fail("",
                 fmt::format("an earlier [[link]] has set the faults from {} to {}; merge the two",
                             topology_.name_of(link.from), topology_.name_of(link.to)));
    }
    config_.link_faults.push_back(link);
  }

  fabric::Topology& topology_;
  fabric::FabricConfig& config_;
  std::vector<std::string>& warnings_;
  CableIndex cables_;
  std::set<std::pair<std::uint32_t, std::string_view>> changed_;  // a cable and its key
  std::set<LinkEnds> faulty_;
};

std::uint64_t packets_of(const Flow& flow, std::uint32_t mtu_bytes) {
  const auto packets = [mtu_bytes](std::uint64_t bytes) {
    return (bytes + mtu_bytes - 1) / mtu_bytes;
  };
  if (flow.bytes == 0) return 1;
  return flow.bytes / flow.message_bytes * packets(flow.message_bytes) +
         packets(flow.bytes % flow.message_bytes);
}

}  // namespace

std::vector<config::Field> trip_fault_fields(fabric::Faults& faults) {
  return fault_fields(faults, /*with_section=*/true);
}

void read_links(const Document& document, Scenario& scenario) {
  const std::vector<Entry> entries = entries_of(document, "link");
  if (entries.empty()) return;
  LinkReader reader(scenario);
  for (const Entry& entry : entries) reader.read(entry);
}

void read_drops(const Document& document, Scenario& scenario) {
  std::set<std::tuple<std::uint32_t, std::uint64_t, bool>> seen;
  for (const Entry& entry : entries_of(document, "drop")) {
    fabric::ScriptedDrop drop;
    entry.read(
        std::array{config::whole_field("flow", drop.flow, config::kAsInteger, 0, limits::kFlows),
                   config::whole_field("packet", drop.packet, config::kAsInteger, 0,
                                       std::numeric_limits<std::uint64_t>::max()),
                   config::whole_field("times", drop.times, config::kAsInteger, 1, kMaxRepeats),
                   config::boolean_field("ack", drop.ack)});
    entry.require("flow", "0");
    entry.require("packet", "0");
    if (drop.flow >= scenario.flows.size()) {
      entry.fail("flow", fmt::format("there is no flow {}; flows count from 0, and the last is {}",
                                     drop.flow, scenario.flows.size() - 1));
    }
    const std::uint64_t packets =
        packets_of(scenario.flows[drop.flow], scenario.settings.nic.mtu_bytes);
    if (drop.packet >= packets) {
      entry.fail("packet", fmt::format("flow {} has no packet {}; use 0 to {}", drop.flow,
                                       drop.packet, packets - 1));
    }
    if (!seen.emplace(drop.flow, drop.packet, drop.ack).second) {
      entry.fail(
          "packet",
          fmt::format("an earlier [[drop]] has packet {} of flow {}; keep one, and raise its times",
                      drop.packet, drop.flow));
    }
    scenario.fabric.drops.push_back(drop);
  }
}

}  // namespace uenic::testbench
