#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "testbench/rtl/rtl_core.hpp"
#include "tlm/wire/descriptor.hpp"

// The two ends of packet_builder. As with the input ports, drive() comes before the RTL's
// evaluation and observe() after it; observe() throws Mismatch.
namespace uenic::bench {

/// The DMA engine: it answers each fetch, and streams the body.
class BodyPort {
 public:
  explicit BodyPort(std::size_t beat_bytes) : beat_bytes_(beat_bytes) {}

  /// A packet that was emitted, as the host filled it in.
  void push(std::uint16_t slot, wire::Psn psn, const wire::Descriptor& packet);
  [[nodiscard]] bool empty() const { return unfetched_.empty() && streaming_.empty(); }
  [[nodiscard]] bool awaits_fetch() const { return !unfetched_.empty(); }

  void drive(RtlInputs& inputs, bool may_offer) const;
  void observe(RtlInputs& inputs, const RtlOutputs& outputs);

 private:
  struct Body {
    std::uint16_t slot;
    wire::Psn psn;
    bool is_control;
    std::uint8_t next_hdr;
    std::vector<std::uint8_t> bytes;
  };

  std::size_t beat_bytes_;
  std::deque<Body> unfetched_;
  std::deque<std::vector<std::uint8_t>> streaming_;  // in whole beats
  std::size_t position_ = 0;                         // in the first of them
};

struct SentFrame {
  std::vector<std::uint8_t> bytes;
  std::uint64_t first_cycle = 0;
  std::uint64_t last_cycle = 0;
  std::optional<wire::Label> label;  ///< where no commit port tells it
};

/// The MAC's side of the AXI4-Stream.
class TransmitPort {
 public:
  explicit TransmitPort(std::size_t beat_bytes) : beat_bytes_(beat_bytes) {}

  [[nodiscard]] bool in_frame() const { return !frame_.bytes.empty(); }
  /// The frame whose last beat was taken, if any.
  std::optional<SentFrame> observe(const RtlOutputs& outputs, bool ready, std::uint64_t cycle);

 private:
  std::size_t beat_bytes_;
  SentFrame frame_;
  std::vector<std::uint8_t> refused_beat_;
};

}  // namespace uenic::bench
