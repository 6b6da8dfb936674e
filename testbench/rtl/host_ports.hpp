#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "testbench/rtl/rtl_core.hpp"
#include "tlm/nic/host_side.hpp"
#include "tlm/wire/descriptor.hpp"

// The two ends of packet_builder. As with the input ports, drive() comes before the RTL's
// evaluation and observe() after it; observe() throws Mismatch.
namespace uenic::testbench {

/// Of a fetch for a reply.
inline nic::Answered answered_by(const RtlOutputs& outputs) {
  return {outputs.fetch_pdcid, outputs.fetch_psn, outputs.fetch_message, outputs.fetch_repeat};
}

/// The DMA engine: it answers each fetch, and streams the body.
class BodyPort {
 public:
  explicit BodyPort(std::size_t beat_bytes) : beat_bytes_(beat_bytes) {}

  /// A packet that was emitted, as the host filled it in.
  void push(std::uint16_t slot, wire::Psn psn, const wire::Descriptor& packet);
  /// An ACK with a response, likewise.
  void push(const nic::Answered& request, const wire::Descriptor& ack);
  [[nodiscard]] bool empty() const { return !awaits_fetch() && streaming_.empty(); }
  [[nodiscard]] bool awaits_fetch() const { return !packets_.empty() || !responses_.empty(); }

  void drive(RtlInputs& inputs, bool may_offer) const;
  void observe(RtlInputs& inputs, const RtlOutputs& outputs);

 private:
  struct Fetch {
    bool is_reply = false;
    std::uint16_t owner = 0;  // a reply's connection id, or a packet's slot
    wire::Psn psn = 0;
    std::uint16_t message_id = 0;
    bool repeats = false;

    static Fetch of(const nic::Answered& request) {
      return {true, request.pdcid, request.psn, request.message_id, request.repeats};
    }
    [[nodiscard]] std::string name() const;
    bool operator==(const Fetch&) const = default;
  };
  struct Body {
    Fetch asked_for;
    bool is_control;
    std::uint8_t next_hdr;
    std::vector<std::uint8_t> bytes;
  };

  static Body body_of(const Fetch& asked_for, const wire::Descriptor& packet);

  std::size_t beat_bytes_;
  std::deque<Body> packets_;
  std::deque<Body> responses_;
  std::optional<bool> asks_for_reply_;               // of a fetch that stands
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

}  // namespace uenic::testbench
