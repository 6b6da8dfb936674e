#pragma once

#include <cstdint>
#include <unordered_map>

#include "tlm/host/response_log.hpp"

namespace uenic::bench {

/// The host of a replay. It knows no keys and no buffers, so it takes every well-formed request of
/// a supported kind. A short READ returns zeros, and a long one's data is the capture's to send.
class WillingHost : public nic::HostSide {
 public:
  nic::Placement place(const wire::Descriptor& packet, const nic::Offer& offer,
                       sim::Picos /*time*/) override {
    const wire::Ses& ses = packet.headers.ses;
    const std::uint8_t next_hdr = packet.headers.pds.next_hdr;
    host::Response response = host::first_response_to(packet);
    if (next_hdr == wire::kNextHdrNone) response.code = wire::kSesReturnOk;  // it asks for nothing
    if (next_hdr == wire::kNextHdrRequest && response.code == wire::kSesReturnOk) {
      if (host::is_given_up(ses)) response.code = wire::kSesInitiatorError;
      response.has_data = ses.opcode == wire::kSesRead && !ses.initiator_error &&
                          ses.request_length <= host::kMaxAckDataBytes;
    }
    return logs_[offer.pdcid].add(packet.headers.pds.psn, response);
  }

  void respond(const nic::Answered& request, wire::Descriptor& ack) override {
    host::write_response(logs_[request.pdcid].take(request), ack);
  }

  void on_close(std::uint16_t pdcid) override { logs_.erase(pdcid); }

 private:
  std::unordered_map<std::uint16_t, host::ResponseLog> logs_;  // by own id
};

}  // namespace uenic::bench
