#pragma once

#include <compare>
#include <cstdint>

#include "tlm/wire/parse.hpp"

namespace uenic::bench {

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
        pds(parsed.pds) {}

  [[nodiscard]] bool is_control(std::uint8_t ctl_type) const {
    return pds.is_control() && pds.next_hdr == ctl_type;
  }
  [[nodiscard]] bool takes_psn() const {
    return pds.is_request() || is_control(wire::kCtlClose) || is_control(wire::kCtlCloseRequest);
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
  wire::Pds pds;
};

}  // namespace uenic::bench
