#include "tests/tlm/peer/peer_bytes.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace uenic::peer {
namespace {

constexpr std::size_t kCoveredFrom = kIpAt + 12;  // the source address
constexpr std::uint64_t kMacPrefix = 0x0200ULL << 32;

void append(Bytes& bytes, std::uint64_t value, unsigned width) {
  while (width-- != 0) bytes.push_back(static_cast<std::uint8_t>(value >> 8 * width));
}

struct Reader {
  const Bytes& bytes;
  std::size_t at = 0;

  std::uint32_t take(unsigned width) {
    std::uint32_t value = 0;
    while (width-- != 0) value = value << 8 | bytes.at(at++);
    return value;
  }
  std::uint64_t take_long(unsigned width = 8) {
    const std::uint64_t high = take(width - 4);
    return high << 32 | take(4);
  }
};

void insist(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(std::string("the NIC sent a frame with a wrong ") + what);
}

std::uint32_t ip_header_sum(const Bytes& frame) {
  std::uint32_t sum = 0;
  for (Reader reader{frame, kIpAt}; reader.at < kIpAt + 20;) sum += reader.take(2);
  while (sum > 0xFFFF) sum = (sum & 0xFFFF) + (sum >> 16);
  return sum;
}

bool has_word(const Packet& packet) { return packet.type > kAck; }
bool has_sack(const Packet& packet) { return packet.is_ack() && packet.type != kAck; }
bool has_ses(const Packet& packet) {
  return packet.type != kControl && packet.next >= kRequestHeader && packet.next <= kDataHeader;
}

void append_ses(Bytes& out, std::uint32_t next, const Ses& ses) {
  append(out, ses.opcode, 1);
  append(out, next == kRequestHeader ? ses.flags : ses.code, 1);
  append(out, ses.id, 2);
  append(out, ses.generation, 1);
  append(out, ses.job, 3);
  if (next == kRequestHeader) {
    append(out, ses.process, 2);
    append(out, ses.index, 2);
    append(out, ses.buffer_offset, 8);
    append(out, 0, 4);
    append(out, ses.key, 8);
    const std::uint64_t place = std::uint64_t{ses.payload_length} << 32 | ses.message_offset;
    append(out, (ses.flags & kSom) != 0 ? ses.header_data : place, 8);
  } else if (next == kDataHeader) {
    append(out, ses.read_id, 2);
    append(out, ses.payload_length, 2);
  }
  append(out, ses.length, 4);
  if (next == kDataHeader) append(out, ses.message_offset, 4);
}

Ses take_ses(Reader& in, std::uint32_t next) {
  Ses ses{.opcode = in.take(1)};
  (next == kRequestHeader ? ses.flags : ses.code) = in.take(1);
  ses.id = in.take(2);
  ses.generation = in.take(1);
  ses.job = in.take(3);
  if (next == kRequestHeader) {
    ses.process = in.take(2);
    ses.index = in.take(2);
    ses.buffer_offset = in.take_long();
    in.take(4);
    ses.key = in.take_long();
    if ((ses.flags & kSom) != 0) {
      ses.header_data = in.take_long();
    } else {
      ses.payload_length = in.take(4);
      ses.message_offset = in.take(4);
    }
  } else if (next == kDataHeader) {
    ses.read_id = in.take(2);
    ses.payload_length = in.take(2);
  }
  ses.length = in.take(4);
  if (next == kDataHeader) ses.message_offset = in.take(4);
  return ses;
}

}  // namespace

std::uint32_t crc32c(std::span<const std::uint8_t> bytes) {
  std::uint32_t crc = 0xFFFFFFFF;
  for (const std::uint8_t byte : bytes) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ ((crc & 1) != 0 ? 0x82F63B78 : 0);
  }
  return ~crc;
}

void set_ip_length(Bytes& frame, std::size_t length) {
  const auto store = [&frame](std::size_t at, std::size_t value) {
    frame[kIpAt + at] = static_cast<std::uint8_t>(value >> 8);
    frame[kIpAt + at + 1] = static_cast<std::uint8_t>(value);
  };
  store(2, length);
  store(10, 0);
  store(10, ~ip_header_sum(frame));
}

Bytes encode(const Packet& packet) {
  Bytes out;
  append(out, kMacPrefix | kNicIp, 6);
  append(out, kMacPrefix | packet.address, 6);
  append(out, 0x0800, 2);
  append(out, 0x4500 | packet.dscp << 2, 2);
  append(out, 0x4000, 6);  // the length to come, no identification, and DF
  append(out, 64 << 8 | 253, 2);
  append(out, packet.address, 6);
  append(out, kNicIp, 4);
  append(out, packet.entropy << 16, 4);

  append(out, packet.type << 11 | packet.next << 7 | packet.flags, 2);
  append(out, packet.half, 2);
  append(out, packet.psn, 4);
  append(out, packet.spdcid, 2);
  append(out, packet.dpdcid, 2);
  if (has_word(packet)) append(out, packet.word, 4);
  if (has_sack(packet)) append(out, packet.sack, 8);
  if (has_sack(packet)) append(out, packet.cc_state, 8);
  if (packet.type == kAckCcx) append(out, 0, 8);
  if (has_ses(packet)) append_ses(out, packet.next, packet.ses);
  out.insert(out.end(), packet.data.begin(), packet.data.end());

  append(out, crc32c(std::span(out).subspan(kCoveredFrom)), 4);
  set_ip_length(out, out.size() - kIpAt);
  out.resize(std::max<std::size_t>(out.size(), 60));
  return out;
}

Packet decode(const Bytes& frame) {
  Reader in{frame};
  Packet packet;
  const std::uint64_t to_mac = in.take_long(6);
  insist(in.take_long(6) == (kMacPrefix | kNicIp), "source MAC address");
  insist(in.take(3) == 0x080045, "EtherType, or IPv4 options");
  packet.dscp = in.take(1) >> 2;
  const std::size_t end = kIpAt + in.take(2);
  insist(end == frame.size() || (end < 60 && frame.size() == 60), "IP length");
  insist((in.take(4) & 0xFFFF) == 0x4000, "fragment field");
  insist((in.take(2) & 0xFF) == 253, "IP protocol");
  insist(ip_header_sum(frame) == 0xFFFF, "IPv4 checksum");
  in.take(2);
  insist(in.take(4) == kNicIp, "source address");
  packet.address = in.take(4);
  insist(to_mac == (kMacPrefix | packet.address), "destination MAC address");
  const std::size_t trailer = end - 4;
  insist(Reader{frame, trailer}.take(4) ==
             crc32c(std::span(frame).subspan(kCoveredFrom, trailer - kCoveredFrom)),
         "CRC");
  packet.entropy = in.take(4) >> 16;

  const std::uint32_t prologue = in.take(2);
  packet.type = prologue >> 11;
  packet.next = prologue >> 7 & 15;
  packet.flags = prologue & 0x7F;
  packet.half = in.take(2);
  packet.psn = in.take(4);
  packet.spdcid = in.take(2);
  packet.dpdcid = in.take(2);
  if (has_word(packet)) packet.word = in.take(4);
  if (has_sack(packet)) packet.sack = in.take_long();
  if (has_sack(packet)) packet.cc_state = in.take_long();
  if (packet.type == kAckCcx) in.take_long();
  if (has_ses(packet)) packet.ses = take_ses(in, packet.next);
  insist(in.at <= trailer, "length for its headers");
  packet.data.assign(&frame[in.at], &frame[trailer]);
  return packet;
}

}  // namespace uenic::peer
