#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "tlm/wire/packet.hpp"

namespace uenic::wire {

/// What the simulation knows of a frame and the wire does not. Faults are drawn from it and results
/// are credited by it; no NIC acts on it. An ACK or NACK has the label of the packet it answers.
struct Label {
  static constexpr std::uint32_t kNoFlow = ~std::uint32_t{0};

  std::uint32_t flow = kNoFlow;
  std::uint32_t attempt = 0;  ///< 0 for the first transmission
  std::uint64_t packet = 0;   ///< counts through the flow's connection
  bool is_data = false;       ///< it carries a part of the flow's messages

  friend bool operator==(const Label&, const Label&) = default;
};

/// A frame as its headers; the bytes are built only where something needs them. It is aligned so
/// that what a switch reads lies in two cache lines.
struct alignas(64) Descriptor {
  Descriptor* next = nullptr;     ///< for the queue that holds it
  std::uint32_t frame_bytes = 0;  ///< without padding and FCS; set by measure()
  std::uint32_t destination = 0;  ///< the fabric's: the host that ip.dst names
  std::uint32_t path_hash = 0;    ///< the fabric's: of addresses and entropy
  std::uint16_t line_bytes = 0;   ///< the fabric's: what it takes of a line,
  std::uint16_t queue_bytes = 0;  ///< and of a buffer
  bool is_urgent = false;         ///< the fabric's: its DSCP puts it in the control queue
  bool is_trimmed = false;        ///< `frame_bytes` is short, but the headers are as they were
  bool is_npm = false;            ///< `payload` is an NPM report; `headers` end with `ip`
  bool bad_fcs = false;
  std::uint32_t payload_bytes = 0;
  Label label;
  Packet headers;
  std::vector<std::uint8_t> payload;  ///< `payload_bytes` of them, or empty for zeros

  /// Call it once the headers and `payload_bytes` stand.
  void measure(bool has_crc = false);
  /// Cuts a request down to its headers, as trim_frame() does.
  void trim(std::uint8_t dscp);
  [[nodiscard]] bool is_roce() const { return headers.encapsulation == Encapsulation::kRoce; }
  [[nodiscard]] bool is_pause() const { return headers.encapsulation == Encapsulation::kPause; }
};

inline constexpr std::uint32_t kFcsBytes = 4;

/// With padding, FCS, preamble and the gap between frames.
constexpr std::uint32_t line_bytes(std::uint32_t frame_bytes) {
  return std::max(frame_bytes, 60U) + kFcsBytes + 20;
}

/// How much of a line and of a buffer a frame takes.
struct Framing {
  /// Unless 0, every frame takes its payload and this much of both, whatever headers it has.
  std::uint32_t header_bytes = 0;

  [[nodiscard]] std::uint32_t line_bytes(const Descriptor& frame) const {
    return header_bytes != 0 ? fixed_bytes(frame) : wire::line_bytes(frame.frame_bytes);
  }
  /// The frame and its FCS.
  [[nodiscard]] std::uint32_t queue_bytes(const Descriptor& frame) const {
    return header_bytes != 0 ? fixed_bytes(frame) : frame.frame_bytes + kFcsBytes;
  }

 private:
  [[nodiscard]] std::uint32_t fixed_bytes(const Descriptor& frame) const {
    return header_bytes + (frame.is_trimmed ? 0 : frame.payload_bytes);
  }
};

struct Recycle {
  void operator()(Descriptor* descriptor) const;
};
using DescriptorPtr = std::unique_ptr<Descriptor, Recycle>;

/// From a pool that the thread shares, with every member at its default.
DescriptorPtr new_descriptor();

/// Without padding and FCS.
std::vector<std::uint8_t> bytes_of(const Descriptor& descriptor, const WireConfig& config = {});

}  // namespace uenic::wire
