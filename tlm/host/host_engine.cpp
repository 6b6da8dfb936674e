#include "tlm/host/host_engine.hpp"

#include "tlm/nic/routes.hpp"

namespace uenic::host {

HostEngine::HostEngine(const sc_core::sc_module_name& name, sim::Calendar& calendar, nic::Nic& nic,
                       ConnectionControl& control, const HostConfig& config, Observer* observer)
    : sc_module(name),
      memory_("memory", calendar),
      doorbell_("doorbell", calendar),
      context_{config,  calendar,  control,
               memory_, doorbell_, observer != nullptr ? *observer : no_observer_} {
  doorbell_.socket.bind(nic.doorbells);
  nic.attach(*this);
}

void HostEngine::post_receive(WorkRequest work) {
  work.operation = Operation::kReceive;
  inbound_.post_receive(work);
}

std::optional<Completion> HostEngine::poll() {
  sim::Fifo<Completion>& entries = context_.completions.entries;
  if (entries.empty()) return std::nullopt;
  const Completion completion = entries.front();
  entries.pop_front();
  return completion;
}

void HostEngine::fetch(std::uint16_t slot, wire::Psn psn, wire::Descriptor& packet) {
  outbound_.fetch(slot, psn, packet);
}

nic::Placement HostEngine::place(const wire::Descriptor& packet, sim::Picos time) {
  return inbound_.place(packet, time);
}

void HostEngine::on_close(const nic::Received& received) {
  inbound_.on_close(nic::peer_of(received.request->route), received.request->spdcid);
}

}  // namespace uenic::host
