#include "tlm/fabric/pfc/pfc_switch.hpp"

#include <utility>

#include "tlm/fabric/addresses.hpp"
#include "tlm/fabric/pfc/deadlock_watch.hpp"

namespace uenic::fabric {

PfcSwitch::PfcSwitch(const sc_core::sc_module_name& name, Context& context,
                     const SwitchConfig& config, const Routes& routes, NodeId node,
                     const Topology& topology, DeadlockWatch& deadlocks)
    : Switch(name, context, config, routes, node, topology.hosts),
      topology_(topology),
      shared_{context, config, deadlocks,
              mac_of(ipv4_of(kFirstSwitchAddress + node - topology.hosts))} {}

Receiver& PfcSwitch::entrance(const Cable& cable) { return entrances_[&cable]; }

void PfcSwitch::add_port(Link link, const Cable& cable, std::size_t index) {
  PfcPort& port =
      *ports_.emplace_back(std::make_unique<PfcPort>(shared_, std::move(link), next_identity(cable),
                                                     index, place_of(cable), describe_peer(cable)));
  if (shared_.config.npm) port.report_to(reporter());
  entrances_[&cable].owner = this;
  entrances_[&cable].port = &port;
  shared_.deadlocks.add(cable, port);
}

PfcPort::Peer PfcSwitch::describe_peer(const Cable& cable) const {
  const PfcConfig& pfc = shared_.config.pfc;
  return {pfc.sending_rate_mbps(topology_, cable),
          pfc.headroom_bytes.value_or(headroom_needed(pfc, topology_, cable))};
}

// Its ports share a buffer, and so a lane.
void PfcSwitch::add_lanes(bool /*has_faulty_input*/) {
  lane = &shared_.context.calendar.add_lane(0);
  for (auto& [cable, entrance] : entrances_) entrance.lane = lane;
}

void PfcSwitch::start_time() {
  for (const auto& port : ports_) port->start_time();
}

void PfcSwitch::Entrance::receive(wire::DescriptorPtr frame) {
  if (frame->bad_fcs) return;  // the link has counted it
  frame->is_pause() ? port->obey(wire::read_pause(*frame)) : owner->forward(std::move(frame), port);
}

void PfcSwitch::Entrance::receive_at(sim::Picos time, wire::DescriptorPtr frame) {
  owner->shared_.context.calendar.in_lane<&Entrance::arrive>(*lane, time, *this, frame.release());
}

void PfcSwitch::forward(wire::DescriptorPtr frame, PfcPort* ingress) {
  if (frame->destination >= topology_.hosts) return lose_unroutable(frame.release());
  PfcPort& port = *ports_[port_for(*frame)];
  port.accept(std::move(frame), ingress);
}

}  // namespace uenic::fabric
