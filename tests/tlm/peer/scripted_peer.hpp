#pragma once

#include <optional>
#include <string>

#include "tests/tlm/peer/peer_bytes.hpp"

namespace uenic::peer {

/// The cable to the NIC.
class Line {
 public:
  virtual ~Line() = default;
  virtual void put(const Bytes& frame) = 0;
  virtual std::optional<Bytes> take(double within_us) = 0;
};

/// A part of the bytes that the message with this id carries.
Bytes content_of(std::uint32_t id, std::uint32_t bytes, std::uint32_t offset = 0);

/// One end of one connection. It sends only what a test tells it to, and gives what it hears as a
/// line of text. PSNs count from the connection's first, in both directions. The lines are:
///
///     rud 2 clear -1 SYN: write EOM 2048+452/2500      offset, payload and length of the message
///     rud 0 clear -1: data 01 id 7 0+1024/2500         return code and message id
///     ack 2 cack 1 CLEAR: response 1c id 7 length 0    CLEAR and CLOSE are the REQ flags
///     nack 0d of 2 expects 1
///     close 3 AR
///
/// Ids, a job, a generation and lengths that contradict each other appear only if they are unusual.
class Peer {
 public:
  struct Connection {
    std::uint32_t own_id = 5;
    std::uint32_t start = 0xFFFFFFFE;  ///< so that every exchange crosses the wrap
    bool is_ordered = false;
    /// Learnt from the first packet that has one. Requests have SYN until then.
    std::uint32_t nic_id = 0;
    int clear = -1;
  };

  explicit Peer(Line& line) : line_(line) {}

  /// That packet of a message, with its part of content_of().
  [[nodiscard]] Packet request(int psn, Ses message, std::uint32_t part = 0) const;
  /// That packet of the answer to a READ, likewise.
  [[nodiscard]] Packet read_data(int psn, const Ses& read, std::uint32_t part = 0) const;
  /// One that takes a PSN, or asks about one.
  [[nodiscard]] Packet control(Control type, int psn) const;
  /// One with PSN 0.
  [[nodiscard]] Packet notice(Control type, std::uint32_t payload) const;
  [[nodiscard]] Packet ack(int psn, int cack, std::uint32_t flags = 0) const;
  /// With the default response to that request.
  [[nodiscard]] Packet success(int psn, int cack, const Ses& request) const;
  /// With a guaranteed response, so `cack` should stay below `psn`.
  [[nodiscard]] Packet refusal(int psn, int cack, const Ses& request, std::uint32_t code) const;
  /// With the data of a short READ.
  [[nodiscard]] Packet short_data(int psn, int cack, const Ses& read) const;
  [[nodiscard]] Packet nack(std::uint32_t code, int psn, std::uint32_t payload = 0) const;
  [[nodiscard]] std::uint32_t psn_of(int number) const {
    return pdc.start + static_cast<std::uint32_t>(number);
  }

  void send(const Packet& packet) { line_.put(encode(packet)); }
  /// The next packet, or "nothing".
  std::string hear(double within_us = 3);
  std::string ask(const Packet& packet) { return ask(encode(packet)); }
  std::string ask(const Bytes& frame);
  /// How many packets come before a pause.
  int count_packets();

  Connection pdc;
  Packet heard;  ///< the latest

 private:
  [[nodiscard]] Packet sequenced(std::uint32_t type, std::uint32_t next, int psn) const;
  [[nodiscard]] int number_of(std::uint32_t psn) const { return static_cast<int>(psn - pdc.start); }
  [[nodiscard]] std::string pds_text() const;
  [[nodiscard]] std::string control_text() const;
  [[nodiscard]] std::string ids_text() const;
  [[nodiscard]] std::string ses_text() const;

  Line& line_;
};

/// As its sender repeats it.
Packet resent(Packet packet);
/// As a type 8 with this window, which has these PSNs from `cack_psn` + 1 on.
Packet with_sack(Packet ack, std::uint64_t bits, std::uint32_t mpr = 8);

}  // namespace uenic::peer
