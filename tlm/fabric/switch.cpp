#include "tlm/fabric/switch.hpp"

#include <utility>

#include "tlm/fabric/addresses.hpp"
#include "tlm/fabric/faults/dice.hpp"

namespace uenic::fabric {
namespace {

constexpr unsigned kForwardedBytes = 64;  // what a port reads of most frames

}  // namespace

void prepare_route(const Context& context, wire::Descriptor& frame) {
  context.weigh(frame);
  const wire::Packet& headers = frame.headers;
  frame.destination = host_of(headers.ip.dst);
  frame.path_hash = static_cast<std::uint32_t>(sim::hash_of(
      std::uint64_t{host_of(headers.ip.src)} << 32 | frame.destination, headers.entropy));
}

Switch::Switch(const sc_core::sc_module_name& name, Context& context, const SwitchConfig& config,
               const Routes& routes, NodeId node, std::uint32_t hosts)
    : sc_module(name),
      context_(context),
      config_(config),
      routes_(routes),
      node_(node),
      hosts_(hosts),
      salt_(sim::hash_of(context.seed, Purpose::kPath, node)) {}

PortCounters Switch::next_identity(const Cable& cable) const {
  return {.node = node_,
          .port = static_cast<std::uint32_t>(port_count()),
          .peer = cable.lower == node_ ? cable.upper : cable.lower,
          .rate_mbps = cable.spec.rate_mbps};
}

void Switch::add_port(Link link, const Cable& cable, std::size_t index) {
  ports_.push_back(std::make_unique<EgressPort>(context_, config_, std::move(link),
                                                next_identity(cable), index, place_of(cable)));
  if (config_.npm) ports_.back()->report_to(reporter());
}

void Switch::start_time() {
  for (const auto& port : ports_) port->start_time();
}

// A faulty link decides in one lane what becomes of its frames, whichever port they go to.
void Switch::add_lanes(bool has_faulty_input) {
  const auto add_lane = [this] { return &context_.calendar.add_lane(kForwardedBytes); };
  lane = add_lane();
  const bool shares_lane = has_faulty_input || config_.npm;
  for (const auto& port : ports_) hops_.emplace_back(port.get(), shares_lane ? lane : add_lane());
}

std::uint32_t Switch::port_for(const wire::Descriptor& frame) const {
  // Without a salt of its own, a switch would repeat the choice of the one before it.
  const std::uint64_t hash = sim::scramble(salt_ ^ frame.path_hash) >> 32;
  return routes_.port_towards(node_, frame.destination, hash);
}

void Switch::receive(wire::DescriptorPtr frame) {
  if (frame->bad_fcs) return;  // the link has counted it
  if (frame->destination >= hosts_) return lose_unroutable(frame.release());
  EgressPort& port = *ports_[port_for(*frame)];
  port.accept(frame.release());
}

[[gnu::flatten]] void Switch::receive_at(sim::Picos time, wire::DescriptorPtr frame) {
  sim::Calendar& calendar = context_.calendar;
  if (frame->destination >= hosts_) {
    return calendar.in_lane<&Switch::lose_unroutable>(*lane, time, *this, frame.release());
  }
  const auto [port, port_lane] = hops_[port_for(*frame)];
  calendar.in_lane<&EgressPort::accept>(*port_lane, time, *port, frame.release());
}

void Switch::lose_unroutable(wire::Descriptor* frame) {
  context_.count_loss(LossCause::kNoRoute, *wire::DescriptorPtr(frame));
}

bool Switch::send_report(std::uint32_t host, const wire::NpmRecord& record) {
  if (host >= hosts_) return false;
  const std::uint32_t switch_id = node_ - hosts_;
  const std::uint64_t number = ++reports_sent_[host];

  wire::DescriptorPtr frame = wire::new_descriptor();
  frame->is_npm = true;
  frame->label.packet = sim::hash_of(switch_id, host, number);
  wire::Packet& headers = frame->headers;
  headers.ip = {.src = ipv4_of(kFirstSwitchAddress + switch_id),
                .dst = host_address(host),
                .dscp = wire::kDscpControl};
  headers.ethernet = {.dst = mac_of(headers.ip.dst), .src = mac_of(headers.ip.src)};
  // Copied, not moved, so that a pooled descriptor keeps its capacity.
  const auto payload = wire::build_npm({.seq = static_cast<std::uint16_t>(number),
                                        .switch_id = switch_id,
                                        .timestamp_ns = context_.elapsed_ps() / sim::kNanosecond,
                                        .records = {record}});
  frame->payload = payload;
  frame->payload_bytes = static_cast<std::uint32_t>(payload.size());
  frame->measure();
  prepare_route(context_, *frame);
  receive(std::move(frame));
  return true;
}

}  // namespace uenic::fabric
