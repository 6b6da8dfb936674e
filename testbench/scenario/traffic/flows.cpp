#include "testbench/scenario/traffic/flows.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "testbench/scenario/entry.hpp"
#include "testbench/scenario/limits.hpp"

namespace uenic::testbench {
namespace {

config::Field delivery_field(std::string_view key, bool& in_order) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"rud", "rod", "unordered", "ordered"});
  return {key,
          [key, &in_order](std::string_view text) {
            in_order = config::parse_choice(key, text, kNames) % 2 == 1;
          },
          [&in_order] { return in_order ? "rod" : "rud"; }};
}

/// Only earlier flows may be named, so no flow can come to wait for itself.
std::vector<std::uint32_t> read_after(const Entry& entry, std::size_t own_number) {
  std::vector<std::uint32_t> after;
  for (const TomlValue& item : entry.list("after")) {
    entry.document().at(item, [&] {
      const std::uint64_t number = config::parse_integer(item.scalar("an item of after"), "after");
      if (number >= own_number) {
        config::refuse_value(
            "after", item.text, "is not an earlier flow",
            fmt::format("name only flows above this one, which is number {}", own_number));
      }
      after.push_back(static_cast<std::uint32_t>(number));
    });
  }
  std::ranges::sort(after);
  after.erase(std::unique(after.begin(), after.end()), after.end());
  return after;
}

}  // namespace

std::vector<config::Field> shared_flow_fields(Flow& flow) {
  return {
      config::whole_field("size", flow.bytes, config::kAsSize, 0, limits::kFlowBytes),
      config::whole_field("start", flow.start_ps, config::kAsTimePs, 0, limits::kTimePs),
      config::choice_field("operation", flow.operation, {"write", "send", "read"}),
      delivery_field("delivery", flow.in_order),
      config::choice_field("connection", flow.connection, {"shared", "own"}),
      config::whole_field("message_size", flow.message_bytes, config::kAsSize, 1,
                          Flow::kMaxMessageBytes),
  };
}

std::vector<Flow> read_flows(const Document& document, std::uint32_t hosts) {
  constexpr auto kReadApart = std::to_array<std::string_view>({"after", "name"});
  Flow flow;
  std::vector<config::Field> fields = shared_flow_fields(flow);
  fields.push_back(host_field("src", flow.src, hosts));
  fields.push_back(host_field("dst", flow.dst, hosts));

  // The limit on the file's size keeps these below the limit on flows.
  std::vector<Flow> flows;
  for (const Entry& entry : entries_of(document, "flow")) {
    flow = {};
    entry.read(fields, kReadApart);
    entry.require("src", "1");
    entry.require("dst", "0");
    entry.require("size", "\"2MB\"");
    if (flow.src == flow.dst) {
      entry.fail("dst", fmt::format("src and dst are both host {}; change one of them", flow.src));
    }
    flow.after = read_after(entry, flows.size());
    flows.push_back(flow);
  }
  return flows;
}

}  // namespace uenic::testbench
