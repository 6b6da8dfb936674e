#include <algorithm>
#include <catch2/catch.hpp>
#include <stdexcept>

#include "app/report/replay_plots.hpp"
#include "app/report/run_plots.hpp"
#include "tests/app/report/points.hpp"
#include "tests/support/files.hpp"

namespace uenic::app {
namespace {

using Catch::Contains;
using model::EventKind;
using test::Pairs;
using test::pairs;
using Names = std::vector<std::string>;

constexpr sim::Picos kUs = 1'000'000;

Panel titled(const std::vector<Panel>& panels, const std::string& title) {
  const auto panel = std::ranges::find(panels, title, &Panel::title);
  if (panel == panels.end()) throw std::out_of_range("no panel " + title);
  return *panel;
}

Pairs points_of(const Panel& panel, const std::string& name) {
  const auto series = std::ranges::find(panel.series, name, &Series::name);
  if (series == panel.series.end()) throw std::out_of_range("no series " + name);
  return pairs(series->points);
}

Names names_in(const Panel& panel) {
  Names names;
  for (const Series& series : panel.series) names.push_back(series.name);
  return names;
}

RunPlots numbered_plots() {
  return {[](std::uint32_t flow) { return "f" + std::to_string(flow); },
          [](std::size_t port) { return "p" + std::to_string(port); }};
}

model::Txn accepted(EventKind kind, std::uint32_t psn = 0, std::uint16_t outstanding = 0) {
  model::Txn txn;
  txn.ev.kind = kind;
  txn.sack.verdict = model::Verdict::kAccepted;
  txn.sack.psn = txn.sack.cack_psn = psn;
  txn.sack.fresh = kind == EventKind::kSend;
  txn.sack.outstanding = outstanding;
  txn.rate.rate_mbps = 400'000;
  return txn;
}

TEST_CASE("An envelope keeps few samples exactly, in order of time", "[plots]") {
  Envelope envelope;
  envelope.add(3 * kUs, 30);
  envelope.add(60'000'000 * kUs, 5);
  envelope.add(1 * kUs, 10);
  envelope.add(2 * kUs, -20);
  const auto [points, lost] = envelope.thinned(100, 10);
  CHECK(pairs(points) == Pairs{{1, 1}, {2, -2}, {3, 3}, {60e6, 0.5}});
  CHECK_FALSE(lost);
}

TEST_CASE("Thinning keeps a lone peak, a lone dip and the last sample", "[plots]") {
  Envelope envelope;
  for (sim::Picos i = 0; i < 1'000'000; ++i) {
    const sim::Picos us = i ^ 3;  // backwards within each four
    envelope.add(us * kUs, us == 123'457 ? 900 : us == 123'458 ? 1 : 50);
  }
  const auto [points, lost] = envelope.thinned(100, 1);
  CHECK(lost);
  CHECK(points.size() <= 300);
  CHECK(points.size() >= 50);
  CHECK(std::ranges::is_sorted(points, {}, &Point::time_us));
  CHECK_THAT(pairs(points), Contains(Pairs{{123'457, 900}, {123'458, 1}, {999'999, 50}}));
}

TEST_CASE("Counts in one panel share a width, and none is lost", "[plots]") {
  Tally steady;
  Tally rare;
  for (sim::Picos us = 0; us < 4000; ++us) steady.add(us * kUs);
  for (const sim::Picos us : {17U, 3U, 23U}) rare.add(us * kUs);

  // 4,000 us need intervals of 8 us to fit into 512.
  const Panel panel =
      packet_count_panel("", std::array{TallySeries{&steady, "a"}, TallySeries{&rare, "b"}});
  CHECK(panel.unit == "packets per 8 µs");
  CHECK(points_of(panel, "b") == Pairs{{0, 1}, {16, 2}});
  CHECK(panel.series[1].bar_width_us == 8);
  CHECK(panel.series[0].points.size() == 500);
  CHECK(std::ranges::count(panel.series[0].points, 8.0, &Point::value) == 500);
}

TEST_CASE("A run's panels have the units that they name", "[plots]") {
  RunPlots plots = numbered_plots();
  const wire::Descriptor frame;
  plots.on_rate(0, 7, 400'000);
  plots.on_rate(1 * kUs, 7, 400'000);
  plots.on_rate(2 * kUs, 7, 12'500);
  plots.on_rate(3 * kUs, 9, 100'000);
  plots.on_rtt(4 * kUs, 7, 4250);
  plots.on_flow_end(5 * kUs, 7);
  plots.on_rate(6 * kUs, 7, 1000);
  plots.on_delivery(1 * kUs, 7, 5000);
  plots.on_delivery(2 * kUs - 1, 9, 7500);
  plots.on_delivery(4 * kUs, 9, 125);
  plots.on_queue(1 * kUs, 3, 4500);
  plots.on_queue(2 * kUs, 3, 0);
  plots.on_queue(2 * kUs, 4, 0);
  plots.on_mark(2 * kUs + 5, 3, frame);
  plots.on_mark(2 * kUs + 1, 3, frame);
  plots.on_loss(3 * kUs, fabric::LossCause::kQueueFull, frame);
  plots.on_loss(4 * kUs, fabric::LossCause::kNoRoute, frame);
  plots.on_retransmit(8 * kUs, 9);

  const std::vector<Panel> panels = plots.panels(10 * kUs);
  const Panel rate = titled(panels, "Sending rate");
  CHECK(points_of(rate, "f7") == Pairs{{0, 400}, {2, 12.5}, {5, 12.5}});
  CHECK(points_of(rate, "f9") == Pairs{{3, 100}, {10, 100}});
  CHECK(rate.note.empty());
  CHECK(points_of(titled(panels, "Goodput"), "all flows") ==
        Pairs{{0, 0}, {1, 100}, {2, 0}, {4, 1}, {5, 0}, {10, 0}});
  CHECK(points_of(titled(plots.panels(1000 * kUs), "Goodput"), "all flows") ==
        Pairs{{0, 12.625}, {8, 0}, {1000, 0}});
  CHECK(points_of(titled(panels, "Round-trip time"), "f7") == Pairs{{4, 4.25}});
  CHECK(names_in(titled(panels, "Queue depth")) == Names{"p3"});
  CHECK(points_of(titled(panels, "Queue depth"), "p3") == Pairs{{1, 4.5}, {2, 0}, {10, 0}});
  CHECK(points_of(titled(panels, "ECN marks"), "marked") == Pairs{{2, 2}});
  const Panel drops = titled(panels, "Drops and retransmissions");
  CHECK(names_in(drops) == Names{"retransmitted", "queue full", "no route"});
  CHECK(points_of(drops, "retransmitted") == Pairs{{8, 1}});
  CHECK(points_of(drops, "no route") == Pairs{{4, 1}});
}

TEST_CASE("A large run shows its first flows and deepest ports, and says so", "[plots]") {
  RunPlots plots = numbered_plots();
  for (std::uint32_t flow = 100'000; flow > 0; --flow) plots.on_rate(0, flow, 1000);
  for (std::uint32_t port = 0; port < 50'000; ++port) plots.on_queue(kUs, port, port + 1);
  plots.on_queue(2 * kUs, 5, 90'000);  // it was pushed out, and returns as the deepest

  const std::vector<Panel> panels = plots.panels(3 * kUs);
  const Panel rate = titled(panels, "Sending rate");
  REQUIRE(rate.series.size() == 12);
  CHECK(rate.series.back().name == "f12");  // they start at once, so the lowest numbers
  CHECK(rate.note == "The first 12 flows to start.");
  const Panel queues = titled(panels, "Queue depth");
  CHECK(names_in(queues) ==
        Names{"p5", "p49999", "p49998", "p49997", "p49996", "p49995", "p49994", "p49993"});
  CHECK(points_of(queues, "p5") == Pairs{{2, 90}, {3, 90}});
  CHECK_THAT(queues.note, Contains("The 8 ports") && Contains("A line starts when"));
}

TEST_CASE("The page of a long, noisy run stays under 3 MB", "[plots]") {
  RunPlots plots = numbered_plots();
  for (std::uint32_t i = 0; i < 1'200'000; ++i) {
    const sim::Picos time = i * sim::Picos{1'234'567};
    const std::uint32_t noise = i * 2654435761U >> 13;
    plots.on_rate(time, i % 12, noise);
    plots.on_rtt(time, i % 12, noise);
    plots.on_queue(time, i % 8, noise);
    plots.on_delivery(time, 0, 4096);
  }
  const test::TempDir folder;
  const Report report{.panels = plots.panels(1'500'000 * kUs)};
  write_report(report, folder / "report.html");
  CHECK(file_size(folder / "report.html") < 3'000'000);
  CHECK_THAT(titled(report.panels, "Queue depth").note, Contains("thinned"));
}

TEST_CASE("A replay's packets count from the first PSN", "[plots][wrap]") {
  const std::uint32_t first = GENERATE(100U, 0xFFFFFFFFU);
  ReplayPlots plots;
  plots.observe(accepted(EventKind::kOpen, first), 0, 7);
  plots.observe(accepted(EventKind::kSend, first, 1), 1000, 7);
  plots.observe(accepted(EventKind::kSend, first + 1, 2), 2000, 7);
  model::Txn ack = accepted(EventKind::kAck, first - 1, 1);
  ack.signal = {.c_flag = true, .ce_count = 3, .has_rtt = true, .rtt_ns = 1500};
  ack.rate = {.action = model::RateAction::kCut, .rate_mbps = 200'000};
  plots.observe(ack, 3000, 7);
  model::Txn resend = accepted(EventKind::kResend, first, 1);
  resend.timer.resend = model::ResendCause::kSack;
  plots.observe(resend, 4000, 7);
  ack.sack.verdict = model::Verdict::kNeverSent;
  plots.observe(ack, 4500, 7);
  plots.observe(accepted(EventKind::kAck, first + 1, 0), 5000, 7);
  plots.observe(accepted(EventKind::kClose), 6000, 7);
  plots.observe(accepted(EventKind::kOpen, 5555), 7000, 7);
  plots.observe(accepted(EventKind::kSend, 5555, 1), 7000, 7);

  const std::vector<Panel> panels = plots.panels(9000);
  const Panel sent = titled(panels, "Packets sent");
  CHECK(points_of(sent, "pdc 7") == Pairs{{1, 0}, {2, 1}});
  CHECK(points_of(sent, "pdc 7 cumulative ACK") == Pairs{{3, -1}, {5, 1}, {6, 1}});
  CHECK(points_of(sent, "resend") == Pairs{{4, 0}});
  CHECK(points_of(sent, "pdc 7 (2)") == Pairs{{7, 0}});
  CHECK(points_of(titled(panels, "Sending rate"), "pdc 7") == Pairs{{1, 400}, {3, 200}, {6, 200}});
  CHECK(points_of(titled(panels, "Round-trip time"), "pdc 7") == Pairs{{3, 1.5}});
  CHECK(points_of(titled(panels, "Outstanding"), "pdc 7") ==
        Pairs{{1, 1}, {2, 2}, {3, 1}, {5, 0}, {6, 0}});
  CHECK(points_of(titled(panels, "ECN marks"), "reported by ACKs") == Pairs{{3, 3}});
  CHECK(points_of(titled(panels, "Resends"), "sack") == Pairs{{4, 1}});
  CHECK_THROWS(titled(panels, "Packets received"));
}

TEST_CASE("A replay shows what the NIC received and answered", "[plots][wrap]") {
  ReplayPlots plots;
  plots.on_reply(500, 3, 77);  // of nothing that was seen
  plots.on_request(1000, 3, 0xFFFFFFFF, false);
  plots.on_request(2000, 3, 1, true);
  plots.on_reply(2500, 3, 0xFFFFFFFF);
  plots.on_request(3000, 3, 0, false);
  plots.on_reply(3500, 3, 1);
  plots.on_request(4000, 3, 0x12345678, false);
  for (std::uint16_t peer = 10; peer < 1000; ++peer) plots.on_request(5000, peer, 0, true);

  const std::vector<Panel> panels = plots.panels(6000);
  const Panel received = titled(panels, "Packets received");
  CHECK(points_of(received, "peer pdc 3") == Pairs{{1, 0}, {2, 2}, {3, 1}});
  CHECK(points_of(received, "peer pdc 3 cumulative ACK") == Pairs{{2.5, 0}, {3.5, 2}, {4, 2}});
  CHECK(points_of(received, "peer pdc 3 (2)") == Pairs{{4, 0}});
  CHECK(received.series.back().name == "peer pdc 15");
  CHECK(received.note == "The first 8 connections.");
  CHECK(points_of(titled(panels, "ECN marks"), "on received data") == Pairs{{2, 1}, {5, 990}});
  CHECK(titled(panels, "Packets sent").series.empty());
}

}  // namespace
}  // namespace uenic::app
