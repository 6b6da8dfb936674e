#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>

#include "tlm/host/byte_ranges.hpp"
#include "tlm/host/inbound/receive_queues.hpp"
#include "tlm/host/inbound/response_log.hpp"
#include "tlm/host/outbound/outbound.hpp"

namespace uenic::host {

/// The host as a target. It places each packet where its SES header says, in whatever order they
/// come, and has a response for each.
class Inbound {
 public:
  Inbound(Context& context, Outbound& outbound) : context_(context), outbound_(outbound) {}

  void post_receive(const WorkRequest& work) { receive_queues_.post(work); }

  model::Placement place(const wire::Descriptor& packet, const model::Offer& offer,
                         sim::Picos time);
  Response response_to(const nic::Answered& request);
  /// The connection with this own id is gone.
  void on_close(std::uint16_t pdcid, sim::Picos time);

 private:
  /// A WRITE or SEND of which some packets have come. Its first error answers all the others.
  struct Arrival {
    std::uint32_t message_bytes = 0;
    std::uint32_t sent_bytes = 0;  // fewer if it was aborted
    ByteRanges ranges;
    std::uint8_t code = wire::kSesReturnOk;
    std::uint8_t generation = 0;
    wire::Psn latest_psn = 0;
    std::optional<wire::Psn> last_psn;
    std::optional<WorkRequest> buffer;
    std::optional<std::uint64_t> immediate;
    sim::Picos progress_at = 0;

    /// Rather than of another try, or of a later message with the same id.
    [[nodiscard]] bool includes(const wire::Descriptor& packet) const;
  };

  /// A connection that a peer has opened.
  struct Origin {
    wire::IpAddress peer;
    std::uint16_t peer_pdcid = 0;
    model::Offer own;
    ResponseLog responses;
    std::map<std::uint16_t, Arrival> arrivals;  // by message id
    std::optional<ConnectionId> responder;
  };

  Origin& origin_of(const wire::Packet& headers, const model::Offer& offer, sim::Picos time);
  void take_part(const wire::Descriptor& packet, Origin& origin, Response& response,
                 sim::Picos time);
  std::uint8_t store(const wire::Descriptor& packet, Arrival& arrival, sim::Picos time);
  void complete(const wire::Ses& request, const Arrival& arrival, sim::Picos time);
  void give_up(Arrival& arrival, std::uint8_t code, sim::Picos time);
  void give_up_stalled();
  /// False if the return direction has failed.
  bool answer_read(const wire::Descriptor& packet, Origin& origin, Response& response,
                   sim::Picos time);

  Context& context_;
  Outbound& outbound_;
  ReceiveQueues receive_queues_;
  std::unordered_map<std::uint16_t, Origin> origins_;  // by own id
  sim::Alarm<Inbound, &Inbound::give_up_stalled> stall_due_{context_.calendar, *this};
};

}  // namespace uenic::host
