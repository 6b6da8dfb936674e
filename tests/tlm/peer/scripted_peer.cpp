#include "tests/tlm/peer/scripted_peer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <utility>

namespace uenic::peer {
namespace {

constexpr std::uint32_t kControlDscp = 46;

/// Bits without a name appear as a number.
std::string flags_text(std::uint32_t flags,
                       std::initializer_list<std::pair<std::uint32_t, const char*>> names) {
  std::string text;
  for (const auto& [bit, name] : names) {
    if ((flags & bit) != 0) text += fmt::format(" {}", name);
    flags &= ~bit;
  }
  return flags == 0 ? text : fmt::format("{} flags {:#x}", text, flags);
}

std::string opcode_text(std::uint32_t opcode) {
  const std::array<const char*, 16> names{"no-op", "write", "read", "?",      "?", "send",
                                          "?",     "?",     "?",    "tagged", "?", "?",
                                          "?",     "?",     "?",    "abort"};
  return names.at(opcode);
}

std::uint32_t offset_field(int offset) { return static_cast<std::uint16_t>(offset); }

}  // namespace

Bytes content_of(std::uint32_t id, std::uint32_t bytes, std::uint32_t offset) {
  Bytes content;
  for (std::uint32_t at = offset; at < offset + bytes; ++at) {
    content.push_back(static_cast<std::uint8_t>(at % 251 + 37 * id));
  }
  return content;
}

Packet resent(Packet packet) {
  packet.flags |= kRetx;
  return packet;
}

Packet with_sack(Packet ack, std::uint64_t bits, std::uint32_t mpr) {
  ack.type = kAckCc;
  ack.word = mpr << 16 | 1;
  ack.sack = bits;
  return ack;
}

Packet Peer::sequenced(std::uint32_t type, std::uint32_t next, int psn) const {
  const bool opens = pdc.nic_id == 0;
  return {.type = type,
          .next = next,
          .flags = opens ? kAr | kSyn : kAr,
          .psn = psn_of(psn),
          .spdcid = pdc.own_id,
          .dpdcid = opens ? offset_field(psn) : pdc.nic_id};
}

Packet Peer::request(int psn, Ses message, std::uint32_t part) const {
  Packet packet = sequenced(pdc.is_ordered ? kRod : kRud, kRequestHeader, psn);
  packet.half = offset_field(pdc.clear - psn);
  message.message_offset = part * kMtu;
  message.payload_length = std::min(message.length - message.message_offset, kMtu);
  if (part == 0) message.flags |= kSom;
  if (message.message_offset + message.payload_length == message.length) message.flags |= kEom;
  packet.ses = message;
  if (message.opcode != kRead) {
    packet.data = content_of(message.id, message.payload_length, message.message_offset);
  }
  return packet;
}

Packet Peer::read_data(int psn, const Ses& read, std::uint32_t part) const {
  Packet packet = request(psn, {kWithData, read.id, read.length, 1}, part);
  packet.next = kDataHeader;
  packet.ses.read_id = read.id;
  packet.data = content_of(read.id, packet.ses.payload_length, packet.ses.message_offset);
  return packet;
}

Packet Peer::control(Control type, int psn) const {
  Packet packet = sequenced(kControl, type, psn);
  if (pdc.is_ordered) packet.flags |= kIsRod;
  packet.dscp = kControlDscp;
  return packet;
}

Packet Peer::notice(Control type, std::uint32_t payload) const {
  Packet packet = control(type, 0);
  if (type != kProbe) packet.flags &= ~kAr;
  packet.psn = 0;
  packet.word = payload;
  return packet;
}

Packet Peer::ack(int psn, int cack, std::uint32_t flags) const {
  return {.type = kAck,
          .flags = flags,
          .half = offset_field(psn - cack),
          .psn = psn_of(cack),
          .spdcid = pdc.own_id,
          .dpdcid = pdc.nic_id,
          .dscp = kControlDscp,
          .entropy = heard.entropy};
}

Packet Peer::success(int psn, int cack, const Ses& request) const {
  Packet packet = ack(psn, cack);
  packet.next = kResponseHeader;
  packet.ses = {kDefault, request.id, request.length, 1};
  packet.ses.job = request.job;
  return packet;
}

Packet Peer::refusal(int psn, int cack, const Ses& request, std::uint32_t code) const {
  Packet packet = success(psn, cack, request);
  packet.flags = kAsksClear;
  packet.ses.opcode = kResponse;
  packet.ses.code = code;
  packet.ses.length = 0;
  return packet;
}

Packet Peer::short_data(int psn, int cack, const Ses& read) const {
  const Packet carrier = read_data(psn, read);
  Packet packet = ack(psn, cack, kAsksClear);
  packet.next = kDataHeader;
  packet.ses = carrier.ses;
  packet.data = carrier.data;
  return packet;
}

Packet Peer::nack(std::uint32_t code, int psn, std::uint32_t payload) const {
  Packet packet = ack(psn, psn);
  packet.type = kNack;
  packet.half = code << 8;
  packet.word = payload;
  return packet;
}

std::string Peer::ask(const Bytes& frame) {
  line_.put(frame);
  return hear();
}

int Peer::count_packets() {
  int count = 0;
  while (hear() != "nothing") ++count;
  return count;
}

std::string Peer::hear(double within_us) {
  const std::optional<Bytes> frame = line_.take(within_us);
  if (!frame) return "nothing";
  heard = decode(*frame);
  if (pdc.nic_id == 0 && heard.type != kNack) {
    pdc.nic_id = heard.spdcid;
    if (heard.has_syn()) {
      pdc.start = heard.psn - heard.dpdcid;
      pdc.is_ordered = heard.type == kRod || heard.type == kRodCc;
    }
  }
  return pds_text() + ids_text() + ses_text();
}

std::string Peer::pds_text() const {
  const int number = number_of(heard.psn);
  const int offset = static_cast<std::int16_t>(heard.half);
  if (heard.type == kControl) return control_text();
  if (heard.type == kNack) {
    return fmt::format(
        "nack {:02x} of {}{}", heard.half >> 8, number,
        pdc.is_ordered || heard.word != 0 ? fmt::format(" expects {}", number_of(heard.word)) : "");
  }
  if (heard.is_ack()) {
    const bool of_probe = (heard.flags & kOfProbe) != 0;
    return fmt::format(
        "ack {} cack {}{}",
        of_probe ? fmt::format("of probe {}", heard.half) : std::to_string(number + offset), number,
        flags_text(heard.flags & ~kOfProbe,
                   {{kRetx, "RETX"}, {kAsksClear, "CLEAR"}, {kAsksClose, "CLOSE"}}));
  }
  // When a request has AR is up to the congestion control.
  return fmt::format("{}{} {} clear {}{}",
                     heard.type == kRod || heard.type == kRodCc ? "rod" : "rud",
                     heard.type >= kRudCc ? "-cc" : "", number, number + offset,
                     flags_text(heard.flags & ~kAr, {{kSyn, "SYN"}, {kRetx, "RETX"}}));
}

std::string Peer::control_text() const {
  const std::array<const char*, 10> names{
      "no-op",         "query", "clear",  "clear-request",  "close",
      "close-request", "probe", "credit", "credit-request", "negotiation"};
  std::string text = names.at(heard.next);
  const bool has_psn = heard.next <= kQuery || heard.next == kClose || heard.next == kCloseRequest;
  if (has_psn || heard.psn != 0) text += fmt::format(" {}", number_of(heard.psn));
  if (heard.next == kClear) text += fmt::format(" to {}", number_of(heard.word));
  return text + flags_text(heard.flags ^ (pdc.is_ordered ? kIsRod : 0),
                           {{kSyn, "SYN"}, {kRetx, "RETX"}, {kAr, "AR"}, {kIsRod, "WRONG-MODE"}});
}

std::string Peer::ids_text() const {
  std::string text;
  if (heard.spdcid != pdc.nic_id || heard.spdcid == 0)
    text += fmt::format(" from {}", heard.spdcid);
  if (heard.dpdcid != (heard.has_syn() ? heard.psn - pdc.start : pdc.own_id)) {
    text += fmt::format(" to id {}", heard.dpdcid);
  }
  return heard.address == kPeerIp ? text : text + " to a stranger";
}

std::string Peer::ses_text() const {
  if (heard.type == kControl || heard.next == kNoHeader)
    return heard.data.empty() ? "" : " with bytes";
  const Ses& ses = heard.ses;
  const std::string part =
      fmt::format("{}+{}/{}", ses.message_offset, heard.data.size(), ses.length);
  std::string text;
  bool is_sound = ses.payload_length == heard.data.size();
  if (heard.next == kRequestHeader) {
    text = fmt::format(
        ": {}{} {}", opcode_text(ses.opcode),
        flags_text((ses.flags ^ kRel) & ~kDc,
                   {{kSom, "SOM"}, {kEom, "EOM"}, {kHd, "HD"}, {kIe, "IE"}, {kRel, "ABSOLUTE"}}),
        part);
    is_sound |= (ses.flags & kSom) != 0;
  } else if (heard.next == kDataHeader) {
    text = fmt::format(": data {:02x} id {} {}", ses.code, ses.id, part);
    if (ses.opcode != kWithData) text += fmt::format(" opcode {}", ses.opcode);
    if (ses.read_id != ses.id) text += fmt::format(" for READ {}", ses.read_id);
  } else {
    const std::array<const char*, 4> names{"default", "response", "?", "none-yet"};
    text = fmt::format(": {} {:02x} id {} length {}", names.at(ses.opcode), ses.code, ses.id,
                       ses.length);
  }
  if (!is_sound) text += fmt::format(" says {}", ses.payload_length);
  if (ses.job != 1) text += fmt::format(" job {}", ses.job);
  if (ses.generation != 0) text += fmt::format(" generation {}", ses.generation);
  return text;
}

}  // namespace uenic::peer
