#pragma once

#include <optional>
#include <systemc>

#include "tlm/host/inbound/inbound.hpp"
#include "tlm/host/outbound/outbound.hpp"
#include "tlm/host/work_queues.hpp"

namespace uenic::host {

/// The host's side of a NIC: work queues, the completion queue and the DMA engine. It serves the
/// model and the RTL alike.
class HostEngine : public sc_core::sc_module, public WorkQueues, private nic::HostSide {
 public:
  HostEngine(const sc_core::sc_module_name& name, sim::Calendar& calendar, nic::Nic& nic,
             ConnectionControl& control, const HostConfig& config, Observer* observer = nullptr);

  /// To host memory, which must not wait.
  tlm::tlm_initiator_socket<>& memory() { return memory_.socket; }

  ConnectionId connect(const Peer& peer) override { return outbound_.connect(peer); }
  void post(ConnectionId id, const WorkRequest& work) override { outbound_.post(id, work); }
  void cancel(ConnectionId id, std::uint64_t work_id) override { outbound_.cancel(id, work_id); }
  void disconnect(ConnectionId id) override { outbound_.disconnect(id); }
  void close_idle_connections() override { outbound_.close_idle_connections(); }

  /// For the firmware: Status::kNoConnection answers an open, and any other ends an open
  /// connection.
  void fail(std::uint16_t slot, Status status) { outbound_.fail(slot, status); }

  void expose(std::uint64_t key, const Region& region) override {
    context_.regions.expose(key, region);
  }
  void withdraw(std::uint64_t key) override { context_.regions.withdraw(key); }
  void post_receive(WorkRequest work) override;

  std::optional<Completion> poll() override;
  void set_interrupt(std::function<void()> call) override {
    context_.completions.interrupt = std::move(call);
  }

  [[nodiscard]] bool waits_for_slot(ConnectionId id) const override {
    return outbound_.waits_for_slot(id);
  }
  [[nodiscard]] std::size_t open_connections() const { return outbound_.used_slots(); }

 private:
  void fetch(std::uint16_t slot, wire::Psn psn, wire::Descriptor& packet) override;
  model::Placement place(const wire::Descriptor& packet, const model::Offer& offer,
                         sim::Picos time) override;
  void respond(const nic::Answered& request, wire::Descriptor& ack) override;
  void on_commit(const nic::Commit& commit) override { outbound_.on_commit(commit); }
  void on_close(std::uint16_t pdcid) override { inbound_.on_close(pdcid, context_.calendar.now()); }
  void on_close_request(std::uint16_t pdcid) override { outbound_.on_close_request(pdcid); }

  Observer no_observer_;
  Dma memory_;
  Dma doorbell_;
  Context context_;
  Outbound outbound_{context_};
  Inbound inbound_{context_, outbound_};
};

}  // namespace uenic::host
