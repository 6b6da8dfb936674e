#include "testbench/trace_text/conversation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "testbench/support/input_error.hpp"
#include "tlm/wire/build.hpp"

namespace uenic::bench::trace {
namespace {

using wire::PdsType;

constexpr PacketNumber kMaxSynOffset = 4095;

std::int16_t offset_from_cack(PacketNumber packet, PacketNumber cack) {
  if (!std::in_range<std::int16_t>(packet - cack)) {
    throw InputError(
        fmt::format("packet {} is too far from cack {} for a 16-bit offset; keep them within 32767",
                    packet, cack));
  }
  return static_cast<std::int16_t>(packet - cack);
}

PdsType request_type(const Connection& connection) {
  if (connection.standard) return connection.ordered ? PdsType::kRodRequest : PdsType::kRudRequest;
  return connection.ordered ? PdsType::kRodCcRequest : PdsType::kRudCcRequest;
}

void make_control(wire::Packet& packet, std::uint8_t ctl_type, bool ordered) {
  packet.ip.dscp = wire::kDscpControl;
  packet.pds.type = PdsType::kControl;
  packet.pds.next_hdr = ctl_type;
  packet.pds.flags |= wire::kFlagAckRequest;
  if (ordered) packet.pds.flags |= wire::kFlagOrdered;
}

}  // namespace

Conversation::Frame Conversation::frame(const Send& send, const Moment& moment) {
  const auto position = static_cast<std::uint32_t>((send.skipped + moment.index) % send.packets);
  if (moment.index == 0 || position == 0) ++message_id_;
  return transmit_new({.message = &send, .position = position, .message_id = message_id_}, moment);
}

Conversation::Frame Conversation::frame(const Close& /*close*/, const Moment& moment) {
  return transmit_new({}, moment);
}

Conversation::Frame Conversation::frame(const Resend& /*resend*/, const Moment& moment) {
  if (!was_sent(moment.packet())) {
    throw InputError(fmt::format("packet {} has not been sent by {}ns; send it first",
                                 moment.packet(), moment.time_ns()));
  }
  return transmit(moment.packet(), wire::kFlagRetx | wire::kFlagAckRequest, moment);
}

Conversation::Frame Conversation::frame(const Probe& probe, const Moment& /*moment*/) {
  if (!open_) throw InputError("a probe needs the peer's id; put it after the first ack");
  wire::Packet packet = outbound(0, 0);
  make_control(packet, wire::kCtlProbe, connection_.ordered);
  packet.pds.psn = 0;
  packet.pds.probe_opaque = probe.opaque;
  packet.pds.payload = psn(cack_ + 1);
  return wire::build_frame(packet, {}, connection_.config);
}

Conversation::Frame Conversation::frame(const Ack& ack, const Moment& moment) {
  const PacketNumber number = moment.packet();
  const PacketNumber cack = ack.cack.value_or(number);
  wire::Packet packet = inbound(ack.type, ack.flags);
  wire::Pds& pds = packet.pds;
  pds.cack_psn = psn(cack);
  pds.ack_psn_offset =
      pds.probe() ? static_cast<std::int16_t>(ack.probe_opaque) : offset_from_cack(number, cack);
  pds.service_time = ack.service_time;
  if (pds.has_sack()) add_sack(ack, moment, cack, pds);
  if (ack.type == PdsType::kAckCcx) add_extension(ack, number, pds);

  // A sender learns nothing from an ACK that it has to drop.
  if (was_sent(std::max(number, cack)) && moment.statement->cut_bytes == 0) {
    open_ = true;
    cack_ = std::max(cack_, cack);
  }
  return wire::build_frame(packet, {}, connection_.config);
}

Conversation::Frame Conversation::frame(const Nack& nack, const Moment& moment) {
  wire::Packet packet = inbound(PdsType::kNack, nack.flags);
  packet.pds.nack_code = nack.code;
  packet.pds.nack_psn = psn(moment.packet());
  packet.pds.payload = nack.payload;
  return wire::build_frame(packet, {}, connection_.config);
}

Conversation::Frame Conversation::frame(const Reply& reply, const Moment& /*moment*/) {
  // The shortest header and a payload give the right lengths; then the bytes replace both.
  constexpr PdsType kShortest = PdsType::kUudRequest;
  const auto payload = std::span(reply.bytes).subspan(wire::pds_header_bytes(kShortest));
  Frame bytes = wire::build_frame(inbound(kShortest, 0), payload, connection_.config);
  std::copy_backward(reply.bytes.begin(), reply.bytes.end(), bytes.end());
  return bytes;
}

Conversation::Frame Conversation::transmit_new(const SentPacket& sent, const Moment& moment) {
  if (sending_ != nullptr && sending_ != moment.statement) {
    throw InputError(fmt::format(
        "line {} sends on this connection until {}ns, and messages do not interleave; start later",
        sending_->line, Moment{sending_, sending_->frames - 1}.time_ns()));
  }
  sending_ = moment.index + 1 < moment.statement->frames ? moment.statement : nullptr;
  sent_.push_back(sent);
  return transmit(std::ssize(sent_) - 1, 0, moment);
}

Conversation::Frame Conversation::transmit(PacketNumber number, std::uint8_t flags,
                                           const Moment& moment) {
  SentPacket& sent = sent_[static_cast<std::size_t>(number)];
  wire::Packet packet = outbound(number, flags);
  if (sent.message == nullptr) {
    make_control(packet, wire::kCtlClose, connection_.ordered);
    return wire::build_frame(packet, {}, connection_.config);
  }

  const Send& message = *sent.message;
  const bool last = sent.position + 1 == message.packets;
  sent.timestamp = timestamp(moment.time_ns());
  packet.ip.ecn = wire::kEcnCapable;
  packet.pds.type = request_type(connection_);
  packet.pds.next_hdr = wire::kNextHdrRequest;
  if (last) packet.pds.flags |= wire::kFlagAckRequest;
  packet.pds.clear_psn_offset =
      static_cast<std::int16_t>(std::clamp<PacketNumber>(cack_ - number, INT16_MIN, -1));
  packet.pds.req_cc_state = sent.timestamp;
  packet.ses = {.opcode = wire::kSesWrite,
                .eom = last,
                .som = sent.position == 0,
                .message_id = sent.message_id,
                .request_length = message.packets * message.payload_bytes,
                .payload_length = static_cast<std::uint16_t>(message.payload_bytes),
                .message_offset = sent.position * message.payload_bytes};
  return wire::build_frame(packet, Frame(message.payload_bytes), connection_.config);
}

wire::Packet Conversation::outbound(PacketNumber number, std::uint8_t flags) const {
  wire::Packet packet = connection_.outbound;
  packet.pds = {
      .flags = flags, .spdcid = connection_.id, .dpdcid = connection_.peer_id, .psn = psn(number)};
  if (open_) return packet;
  if (number > kMaxSynOffset) {
    throw InputError(fmt::format(
        "a SYN cannot number packet {}; add an earlier ack, or make the connection midstream",
        number));
  }
  packet.pds.flags |= wire::kFlagSyn;
  packet.pds.psn_offset = static_cast<std::uint16_t>(number);
  return packet;
}

wire::Packet Conversation::inbound(PdsType type, std::uint8_t flags) const {
  wire::Packet packet = connection_.outbound;
  std::swap(packet.ethernet.src, packet.ethernet.dst);
  std::swap(packet.ip.src, packet.ip.dst);
  packet.ip.dscp = wire::kDscpControl;
  packet.pds = {
      .type = type, .flags = flags, .spdcid = connection_.peer_id, .dpdcid = connection_.id};
  return packet;
}

void Conversation::add_sack(const Ack& ack, const Moment& moment, PacketNumber cack,
                            wire::Pds& pds) const {
  if (ack.sack.empty() && !ack.sack_base) return;
  // The lowest base on a multiple of 8 that reaches the ACK's own packet and wastes no whole byte.
  const auto aligned = [this](PacketNumber number) { return number - psn(number) % 8; };
  const PacketNumber base = ack.sack_base.value_or(
      std::max(aligned(cack + 1), aligned(moment.packet()) - (kSackBits - 8)));
  pds.sack_psn_offset = offset_from_cack(base, cack);

  // In a burst, one list serves every ACK: each shows what has arrived so far and is in reach.
  const bool burst = moment.statement->frames > 1;
  const PacketNumber reach = base + kSackBits - 1;
  const auto first = std::lower_bound(ack.sack.begin(), ack.sack.end(), base);
  const auto end =
      std::upper_bound(first, ack.sack.end(), burst ? std::min(reach, moment.packet()) : reach);
  if (!burst && end - first != std::ssize(ack.sack)) {
    throw InputError(fmt::format(
        "the bitmap holds only packets {} to {}; move it with base=N, or use a second ack", base,
        reach));
  }
  std::for_each(first, end,
                [&](PacketNumber number) { pds.sack_bitmap |= 1ULL << (number - base); });
}

void Conversation::add_extension(const Ack& ack, PacketNumber number, wire::Pds& pds) const {
  pds.cc_type = wire::kCcxTypeExtension;
  pds.ext_version = wire::kExtensionVersion;
  pds.ce_count = ack.ce_count;
  pds.pkt_count = ack.pkt_count;
  if (ack.echo == Ack::Echo::kGiven) {
    pds.echo_valid = true;
    pds.rtt_echo = timestamp(ack.echo_time_ns);
  } else if (ack.echo == Ack::Echo::kSendTime && !connection_.standard) {
    if (!was_sent(number)) {
      throw InputError(
          fmt::format("packet {} has not been sent yet, so there is nothing to echo; "
                      "acknowledge it later, or add echo=none",
                      number));
    }
    const SentPacket& sent = sent_[static_cast<std::size_t>(number)];
    pds.echo_valid = sent.message != nullptr;
    pds.rtt_echo = sent.timestamp;
  }
}

bool Conversation::was_sent(PacketNumber number) const {
  return number >= 0 && number < std::ssize(sent_);
}

wire::Psn Conversation::psn(PacketNumber number) const {
  return connection_.start_psn + static_cast<wire::Psn>(number);
}

std::uint32_t Conversation::timestamp(std::uint64_t time_ns) const {
  return clock_start_ns_ + static_cast<std::uint32_t>(time_ns);
}

}  // namespace uenic::bench::trace
