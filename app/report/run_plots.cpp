#include "app/report/run_plots.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace uenic::app {
namespace {

const char* loss_label(fabric::LossCause cause) {
  using enum fabric::LossCause;
  switch (cause) {
    case kQueueFull:
      return "queue full";
    case kRandom:
      return "random loss";
    case kBurst:
      return "burst loss";
    case kCorrupted:
      return "corrupted";
    case kScripted:
      return "scripted drop";
    case kLinkDown:
      return "link down";
    case kNoRoute:
      return "no route";
    case kReceiveBuffer:
      return "receive buffer full";
  }
  return "lost";
}

}  // namespace

RunPlots::RunPlots(std::function<std::string(std::uint32_t)> flow_name,
                   std::function<std::string(std::size_t)> port_name, sim::Picos lookahead)
    : flow_name_(std::move(flow_name)), port_name_(std::move(port_name)), queues_(lookahead) {}

void RunPlots::on_queue(sim::Picos time, std::size_t port, std::uint32_t bytes) {
  queues_.add(time, port, bytes);
}

void RunPlots::on_mark(sim::Picos time, std::size_t /*port*/, const wire::Descriptor& /*frame*/) {
  marks_.add(time);
}

void RunPlots::on_trim(sim::Picos time, const wire::Descriptor& /*frame*/) { trims_.add(time); }

void RunPlots::on_pause(sim::Picos time, std::size_t /*port*/, unsigned /*priority*/, bool begins) {
  if (pauses_.empty()) pauses_.add(0, 0);
  pauses_.add(time, pauses_now_ += begins ? 1 : -1);
}

void RunPlots::on_loss(sim::Picos time, fabric::LossCause cause,
                       const wire::Descriptor& /*frame*/) {
  losses_.at(static_cast<std::size_t>(cause)).add(time);
}

void RunPlots::on_rate(sim::Picos time, std::uint32_t flow, std::uint32_t rate_mbps) {
  if (Flow* shown = follow(time, flow)) shown->rate_mbps.add(time, rate_mbps);
}

void RunPlots::on_rtt(sim::Picos time, std::uint32_t flow, std::uint32_t rtt_ns) {
  if (Flow* shown = follow(time, flow)) shown->rtt_ns.add(time, rtt_ns);
}

void RunPlots::on_retransmit(sim::Picos time, std::uint32_t /*flow*/) { retransmits_.add(time); }

void RunPlots::on_delivery(sim::Picos time, std::uint32_t /*flow*/, std::uint32_t bytes) {
  delivered_bytes_.add(time, bytes);
}

void RunPlots::on_flow_end(sim::Picos time, std::uint32_t flow) {
  if (Flow* shown = find(flow)) shown->end = time;
}

RunPlots::Flow* RunPlots::find(std::uint32_t flow) {
  const auto id = std::ranges::find(flow_ids_, flow);
  if (id == flow_ids_.end()) return nullptr;
  return &flows_[static_cast<std::size_t>(id - flow_ids_.begin())];
}

RunPlots::Flow* RunPlots::follow(sim::Picos time, std::uint32_t flow) {
  if (Flow* shown = find(flow)) return shown;
  const std::pair rank(time, flow);
  std::size_t place = flow_ids_.size();
  if (place == kShownFlows) {
    has_more_flows_ = true;
    if (rank > flows_[last_ranked_].rank) return nullptr;
    place = last_ranked_;
    flow_ids_[place] = flow;
  } else {
    flow_ids_.push_back(flow);
  }
  flows_[place] = {.rank = rank};
  last_ranked_ =
      static_cast<std::size_t>(std::ranges::max_element(flows_, {}, &Flow::rank) - flows_.begin());
  return &flows_[place];
}

std::vector<Panel> RunPlots::panels(sim::Picos end) const {
  std::vector<const Flow*> shown(flow_ids_.size());
  for (std::size_t i = 0; i < shown.size(); ++i) shown[i] = &flows_[i];
  std::ranges::sort(shown, {}, &Flow::rank);
  std::vector<EnvelopeSeries> rates;
  std::vector<EnvelopeSeries> rtts;
  for (const Flow* flow : shown) {
    const std::string name = flow_name_(flow->rank.second);
    rates.push_back({.samples = &flow->rate_mbps,
                     .name = name,
                     .style = SeriesStyle::kSteps,
                     .until = std::min(flow->end, end),
                     .cut = flow->end});
    rtts.push_back({.samples = &flow->rtt_ns, .name = name, .cut = flow->end});
  }
  const std::string note =
      has_more_flows_ ? fmt::format("The first {} flows to start.", kShownFlows) : "";

  std::vector<TallySeries> losses{{&retransmits_, "retransmitted"}, {&trims_, "trimmed"}};
  for (std::size_t cause = 0; cause < losses_.size(); ++cause) {
    losses.push_back({&losses_[cause], loss_label(static_cast<fabric::LossCause>(cause))});
  }
  std::vector<Panel> panels = {
      with_envelopes({"Sending rate", "Gb/s", note}, rates, 1000),
      throughput_panel(kGoodputTitle, {&delivered_bytes_, "all flows"}, end),
      with_envelopes({"Round-trip time", "µs", note}, rtts, 1000),
      queues_.panel(port_name_, end),
      packet_count_panel("ECN marks",
                         std::array<TallySeries, 2>{{{&marks_, "marked"}, {&cnps_, "CNPs sent"}}}),
      packet_count_panel("Drops and retransmissions", losses)};
  if (!pauses_.empty()) {
    const std::array pauses{
        EnvelopeSeries{&pauses_, "pausing their peer", SeriesStyle::kSteps, end}};
    panels.insert(panels.end() - 1, with_envelopes({"Pauses", "switch ports"}, pauses));
  }
  return panels;
}

}  // namespace uenic::app
