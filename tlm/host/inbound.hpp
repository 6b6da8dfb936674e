#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <unordered_map>

#include "tlm/host/outbound.hpp"

namespace uenic::host {

/// Places each packet where its SES header says, in whatever order they come. The transport offers
/// a packet until it is taken and never after, so a count of bytes tells when a message is whole.
class Inbound {
 public:
  Inbound(Context& context, Outbound& outbound) : context_(context), outbound_(outbound) {}

  void expose(std::uint64_t key, const Region& region);
  void withdraw(std::uint64_t key);
  void post_receive(const WorkRequest& work) { receive_queues_[work.key].push_back(work); }

  nic::Placement place(const wire::Descriptor& packet, sim::Picos time);
  /// The peer has closed its connection `pdcid`.
  void on_close(const wire::IpAddress& peer, std::uint16_t pdcid);

 private:
  using Sender = std::pair<wire::IpAddress, std::uint16_t>;

  struct Receive {
    WorkRequest work;
    std::uint32_t message_bytes;
    std::uint32_t bytes_left;
  };

  /// Where the whole of a WRITE or READ lies; nothing if it is outside any region.
  [[nodiscard]] std::optional<std::uint64_t> address_of(const wire::Ses& ses);
  nic::Placement place_send(const wire::Descriptor& packet, sim::Picos time);
  nic::Placement answer_read(const wire::Descriptor& packet, std::uint64_t address,
                             sim::Picos time);
  void note_syn(const wire::Packet& headers);
  ConnectionId responder_for(const wire::Descriptor& request);
  void store(const wire::Descriptor& packet, std::uint64_t address, sim::Picos time);

  Context& context_;
  Outbound& outbound_;
  std::optional<std::uint64_t> latest_key_;  // of the region that a packet last named
  Region latest_region_;
  std::unordered_map<std::uint64_t, Region> regions_;
  std::unordered_map<std::uint64_t, std::deque<WorkRequest>> receive_queues_;  // none is empty
  std::map<std::pair<Sender, std::uint16_t>, Receive> receiving_;              // by message id
  std::map<Sender, ConnectionId> responders_;
  std::map<Sender, wire::Psn> start_psns_;
};

}  // namespace uenic::host
