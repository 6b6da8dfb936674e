#pragma once

#include <compare>
#include <cstdint>

#include "tlm/wire/nack_code.hpp"
#include "tlm/wire/parse.hpp"

namespace uenic::testbench {

inline constexpr std::int64_t kPsnsPerMpr = 128;
inline constexpr std::int64_t kWidestWindow = 255 * kPsnsPerMpr;
/// How many acknowledged packets the rules remember, for the ACKs that are still to name them.
inline constexpr std::int64_t kKeptBehind = 128;
/// How many requests a NIC can have committed to the line.
inline constexpr unsigned kQueuedRequests = 2;

/// One direction of a connection, named as its requests name it.
struct StreamId {
  wire::IpAddress sender;
  wire::IpAddress receiver;
  std::uint16_t pdcid = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): it objects to the 0 that the compiler compares with
  friend std::strong_ordering operator<=>(const StreamId&, const StreamId&) = default;
};

/// What the rules need of a UET frame that passed the tap.
struct Sighting {
  Sighting(std::uint64_t number, std::int64_t at_ns, const wire::ParsedFrame& parsed)
      : frame(number),
        time_ns(at_ns),
        src(parsed.ip.src),
        dst(parsed.ip.dst),
        bytes(parsed.ip_end),
        marked(parsed.ip.ecn == wire::kEcnCongestion),
        trimmed(parsed.trimmed),
        damaged(parsed.damage != wire::Damage::kNone),
        ses_extent(parsed.ses_extent),
        pds(parsed.pds),
        ses(parsed.ses) {}

  [[nodiscard]] bool takes_psn() const { return pds.takes_psn(); }
  [[nodiscard]] bool is_very_first() const {
    return pds.syn() && pds.psn_offset == 0 && !pds.retx();
  }
  [[nodiscard]] bool has_response() const {
    return pds.is_ack() && pds.next_hdr != wire::kNextHdrNone;
  }
  /// The result is to follow in a second ACK.
  [[nodiscard]] bool defers_response() const {
    return has_response() && ses.opcode == wire::kSesNoResponseYet;
  }
  /// Of a reply other than a probe's ACK.
  [[nodiscard]] wire::Psn answered_psn() const {
    return pds.is_ack() ? pds.ack_psn() : pds.nack_psn;
  }
  [[nodiscard]] bool is_fatal_nack() const {
    return pds.is_nack() && wire::nack_reaction(pds.nack_code) == wire::NackReaction::kFail;
  }
  [[nodiscard]] bool is_reply() const {
    return pds.is_ack() || (pds.is_nack() && !pds.nacks_rudi());
  }
  [[nodiscard]] StreamId stream() const {
    return is_reply() ? StreamId{dst, src, pds.dpdcid} : StreamId{src, dst, pds.spdcid};
  }

  std::uint64_t frame;
  std::int64_t time_ns;
  wire::IpAddress src;
  wire::IpAddress dst;
  std::uint32_t bytes;
  bool marked;
  bool trimmed;
  bool damaged;  ///< so its receiver must drop it
  wire::SesExtent ses_extent;
  wire::Pds pds;
  wire::Ses ses;
};

}  // namespace uenic::testbench
