#include <algorithm>
#include <catch2/catch.hpp>

#include "tests/support/hex.hpp"
#include "tests/tlm/fabric/fabric_rig.hpp"
#include "tlm/fabric/npm_monitor.hpp"

namespace uenic::test {
namespace {

/// A monitor with a threshold of 10,000 bytes and an interval of 1 us, told of depths at will.
struct WatchedQueue {
  const fabric::SwitchConfig config{.npm = true, .npm_threshold_bytes = 10'000};
  std::vector<wire::NpmRecord> records;
  fabric::NpmMonitor monitor{config, 400'000, [this](std::uint32_t, const wire::NpmRecord& record) {
                               records.push_back(record);
                             }};

  // Each says whether a report went.
  bool enqueue(sim::Picos time_ns, std::uint32_t depth, const wire::Descriptor& frame) {
    records.clear();
    monitor.on_enqueue(time_ns * kNs, frame, depth);
    return !records.empty();
  }
  bool drop(sim::Picos time_ns, std::uint32_t depth, const wire::Descriptor& frame) {
    records.clear();
    monitor.on_drop(time_ns * kNs, frame, depth);
    return !records.empty();
  }
};

wire::Descriptor request_of(std::uint32_t src, std::uint16_t pdcid) {
  wire::Descriptor frame = *data_frame(src, 0);
  frame.headers.pds.spdcid = pdcid;
  frame.queue_bytes = 980;
  return frame;
}

wire::NpmReport report_in(const Arrival& arrival) {
  return wire::parse_npm(arrival.frame.payload).value_or(wire::NpmReport{});
}

}  // namespace

TEST_CASE("A switch reports to the sender in a real frame", "[npm]") {
  FabricRig rig(fabric::leaf_spine(4, 2, 1, {}, {}),
                {.switches = {.npm = true, .npm_threshold_bytes = 3 * 980}});
  rig.calendar.at<&fabric::Fabric::start_time>(60 * kNs, rig.fabric);
  // Host 0's frame reaches leaf1 at 3040 ns, behind three of host 2's, one of them on the line.
  auto frame = data_frame(0, 3);
  frame->headers.pds.spdcid = 0x1234;
  frame->headers.entropy = 0xC001;
  rig.send(0, std::move(frame));
  for (int count = 0; count < 3; ++count) rig.send(2030 * kNs, data_frame(2, 3));
  sc_core::sc_start();

  REQUIRE(rig.reports.size() == 1);
  const Arrival& report = rig.reports[0];
  CHECK(report.host == 0);
  CHECK(report.time_ps == 3040 * kNs + 3 * (1000 * kNs + 1960));  // 98 bytes on each of 3 links
  CHECK(report.frame.frame_bytes == 74);
  CHECK(report.frame.label.flow == wire::Label::kNoFlow);
  const ByteVector bytes = wire::bytes_of(report.frame);
  REQUIRE(bytes.size() == 74);
  CHECK(ByteVector(&bytes[0], &bytes[18]) == hex("02000A000001 02000A800002 0800 45B8 003C"));
  CHECK(ByteVector(&bytes[26], &bytes[40]) == hex("0A800002 0A000001 C281 C281 0028"));
  CHECK(ByteVector(bytes.begin() + 42, bytes.end()) ==
        hex("01 01 0001 00000001 0000000000000BA4"
            "1234 C001 0001 0000 00000B7C 000003D4"));
  CHECK(rig.fabric.counters()[4].npm_reports == 1);
  CHECK(rig.fabric.counters()[5].busy_ps == 1960);
}

TEST_CASE("Reports count for each sender and meet losses one by one", "[npm]") {
  fabric::FabricConfig config{
      .switches = {.npm = true, .npm_threshold_bytes = 0, .npm_interval_ps = 0}};
  FabricRig whole(fabric::star(3, {}), config);
  FabricRig off(fabric::star(3, {}));
  config.trip_faults.loss_rate = 0.5;
  FabricRig lossy(fabric::star(3, {}), config);
  for (FabricRig* rig : {&whole, &off, &lossy}) {
    rig->stream(0, 2, 200);
    rig->stream(1, 2, 200);
  }
  sc_core::sc_start();

  std::array<std::uint16_t, 2> last{};
  for (const Arrival& arrival : whole.reports) {
    REQUIRE(report_in(arrival).seq == ++last.at(arrival.host));
  }
  CHECK(last == std::array<std::uint16_t, 2>{199, 200});  // the very first found the line idle
  CHECK(off.reports.empty());
  CHECK(lossy.reports.size() == Approx(200).margin(40));
}

TEST_CASE("A report can queue at the port that it is about", "[npm]") {
  FabricRig rig(fabric::star(1, {}), {.switches = {.npm = true, .npm_threshold_bytes = 0}});
  rig.send(0, data_frame(0, 0));
  rig.send(0, data_frame(0, 0));
  sc_core::sc_start();
  REQUIRE(rig.reports.size() == 1);
  CHECK(rig.reports[0].time_ps == 2'021'960);
  CHECK(rig.times_ps() == std::vector<sim::Picos>{2'020'000, 2'041'960});
}

TEST_CASE("A flow hears once an interval unless the queue doubles", "[npm]") {
  WatchedQueue queue;
  const auto flow = request_of(1, 7);
  CHECK_FALSE(queue.enqueue(0, 9999, flow));
  CHECK(queue.enqueue(10, 10'000, flow));
  CHECK_FALSE(queue.enqueue(20, 19'999, flow));
  CHECK(queue.enqueue(20, 19'999, request_of(1, 8)));
  CHECK(queue.enqueue(20, 19'999, request_of(2, 7)));
  CHECK(queue.enqueue(30, 20'000, flow));
  CHECK_FALSE(queue.enqueue(1029, 39'999, flow));
  CHECK(queue.enqueue(1030, 10'000, flow));
  CHECK_FALSE(queue.enqueue(5000, 50'000, *ack_frame(1, 0)));
}

TEST_CASE("The flow's depth is its own bytes in the queue", "[npm]") {
  WatchedQueue queue;
  const auto flow = request_of(1, 7);
  for (int count = 0; count < 3; ++count) queue.enqueue(0, 5000, flow);
  queue.enqueue(0, 5000, request_of(1, 8));
  queue.monitor.on_dequeue(flow);
  REQUIRE(queue.enqueue(0, 12'000, flow));
  CHECK(queue.records[0] == wire::NpmRecord{.pdcid = 7, .queue_depth = 12'000, .flow_depth = 2940});
}

TEST_CASE("The first drop is reported at once and old ones are forgotten", "[npm]") {
  WatchedQueue queue;
  const auto flow = request_of(1, 7);
  const auto other = request_of(2, 7);
  REQUIRE(queue.enqueue(0, 50'000, flow));
  REQUIRE(queue.enqueue(0, 50'000, other));
  REQUIRE(queue.drop(10, 50'000, flow));
  CHECK(queue.records[0].drop_prob == 65535 / 3);
  CHECK(queue.records[0].flow_depth == 980);
  CHECK_FALSE(queue.drop(20, 50'000, flow));
  REQUIRE(queue.enqueue(30, 50'000, other));
  CHECK(queue.records[0].drop_prob == 65535 * 2 / 5);
  REQUIRE(queue.enqueue(1500, 50'000, flow));
  CHECK(queue.records[0].drop_prob == 65535 * 2 / 6);
  REQUIRE(queue.enqueue(2500, 50'000, flow));
  CHECK(queue.records[0].drop_prob == 0);
}

TEST_CASE("Flows that have ended are forgotten and live ones are not", "[npm]") {
  WatchedQueue queue;
  const auto lasting = request_of(2, 0);
  queue.enqueue(0, 0, lasting);
  for (std::uint16_t pdcid = 0; pdcid < 5000; ++pdcid) {
    const auto frame = request_of(1, pdcid);
    queue.enqueue(sim::Picos{100} * pdcid, 20'000, frame);
    queue.monitor.on_dequeue(frame);
  }
  CHECK(queue.monitor.tracked_flows() <= 22);  // twice those in the queue or the last interval
  REQUIRE(queue.enqueue(500'000, 20'000, lasting));
  CHECK(queue.records[0].flow_depth == 1960);
}

}  // namespace uenic::test
