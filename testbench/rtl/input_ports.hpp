#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "testbench/rtl/rtl_core.hpp"
#include "tlm/blocks/routes.hpp"
#include "tlm/wire/parse.hpp"
#include "uenic/model/inputs.hpp"

// Drivers for uenic_top's inputs. In each cycle drive() comes before the RTL's evaluation and
// observe() after it. `may_offer` holds a new transfer back; one that was offered stays offered.
namespace uenic::testbench {

struct OwnedFrame {
  std::vector<std::uint8_t> bytes;
  bool bad_fcs = false;
  std::uint64_t tag = 0;
  wire::Label label;

  [[nodiscard]] model::Frame view() const { return {bytes, bad_fcs, tag}; }
};

/// The frame as the host reads it, if it is an ACK with an SES header. Otherwise null.
inline wire::DescriptorPtr response_in(const model::AckFields& fields, const OwnedFrame& frame,
                                       const model::Config& config) {
  if (fields.verdict != model::FrameVerdict::kAck || fields.next_hdr == wire::kNextHdrNone)
    return {};
  wire::DescriptorPtr ack = wire::descriptor_of(frame.bytes, model::wire_config_of(config));
  ack->label = frame.label;
  return ack;
}

/// AXI4-Stream.
class FramePort {
 public:
  explicit FramePort(std::size_t beat_bytes) : beat_bytes_(beat_bytes) {}

  void push(OwnedFrame frame) {
    queued_bytes_ += frame.bytes.size();
    frames_.push_back(std::move(frame));
  }
  [[nodiscard]] std::size_t queued() const { return frames_.size(); }
  /// Those that the RTL has yet to take.
  [[nodiscard]] std::size_t queued_bytes() const { return queued_bytes_ - position_; }
  /// The frame whose last beat is the next, if any.
  [[nodiscard]] const OwnedFrame* about_to_end() const {
    const bool ends = !frames_.empty() && frames_.front().bytes.size() - position_ <= beat_bytes_;
    return ends ? &frames_.front() : nullptr;
  }

  void drive(RtlInputs& inputs, bool may_offer) const;
  /// The frame whose last beat was taken, if any.
  std::optional<OwnedFrame> observe(RtlInputs& inputs, bool ready);

 private:
  std::size_t beat_bytes_;
  std::deque<OwnedFrame> frames_;
  std::size_t queued_bytes_ = 0;
  std::size_t position_ = 0;  // in the first frame
};

class SendPort {
 public:
  void push(const model::Send& send) { sends_.push_back(send); }
  [[nodiscard]] std::size_t queued() const { return sends_.size(); }

  void drive(RtlInputs& inputs) const;
  std::optional<model::Send> observe(const RtlInputs& inputs, const RtlOutputs& outputs);

 private:
  std::deque<model::Send> sends_;
};

struct RegisterWrite {
  model::Write write;
  std::uint8_t strobes = 0xF;
};

struct WriteResponse : RegisterWrite {
  bool ok = false;
};

struct ReadResponse {
  std::uint32_t address = 0;
  std::optional<std::uint32_t> value;
};

/// AXI4-Lite. Writes go back to back; one read is open at a time.
class RegisterPort {
 public:
  void push(const RegisterWrite& write) { writes_.push_back(write); }
  void start_read(std::uint32_t address) { reads_.push_back(address); }
  [[nodiscard]] std::size_t unanswered() const { return writes_.size() + reads_.size(); }

  void drive(RtlInputs& inputs, bool may_offer_address, bool may_offer_data) const;
  /// A write's response is reported when it first shows, which is before the write can commit.
  std::optional<WriteResponse> observe_write(RtlInputs& inputs, const RtlOutputs& outputs);
  std::optional<ReadResponse> observe_read(const RtlInputs& inputs, const RtlOutputs& outputs);

 private:
  std::deque<RegisterWrite> writes_;
  std::size_t addresses_taken_ = 0;
  std::size_t data_taken_ = 0;
  bool response_seen_ = false;
  std::deque<std::uint32_t> reads_;
  bool read_taken_ = false;
};

}  // namespace uenic::testbench
