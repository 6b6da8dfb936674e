#pragma once

#include <cstdint>
#include <memory>

#include "tlm/fabric/context.hpp"
#include "tlm/fabric/faults/impairments.hpp"

namespace uenic::fabric {

/// The far end of a link.
class Receiver {
 public:
  virtual ~Receiver() = default;
  virtual void receive(wire::DescriptorPtr frame) = 0;
  /// The same at `time`, for a sound frame. It is called from the sender's lane.
  virtual void receive_at(sim::Picos time, wire::DescriptorPtr frame) = 0;

  sim::Lane* lane = nullptr;  ///< where receive() is called
};

/// One direction of a cable: its delay and its faults. The sender keeps to the rate.
class Link {
 public:
  /// The receiver's own latency is part of the link's one calendar entry.
  Link(Context& context, const LinkSpec& spec, Receiver& receiver, sim::Picos receiver_latency_ps);

  [[nodiscard]] std::uint32_t rate_mbps() const { return rate_mbps_; }
  [[nodiscard]] std::uint64_t losses() const { return losses_; }
  /// A link costs less until this is first called.
  Impairments& impairments();

  [[nodiscard]] sim::Picos line_time(const wire::Descriptor& frame) const {
    const std::uint32_t bytes = frame.line_bytes;
    return byte_ps_ != 0 ? sim::Picos{bytes} * byte_ps_ : sim::line_time(bytes, rate_mbps_);
  }

  /// Takes a frame whose last bit leaves the sender at `sent_ps`.
  void carry(wire::DescriptorPtr frame, sim::Picos sent_ps) {
    const sim::Picos time = sent_ps + delay_ps_;
    if (!impairments_ && !frame->bad_fcs) return receiver_.receive_at(time, std::move(frame));
    context_.calendar.in_lane<&Link::arrive_impaired>(*receiver_.lane, time, *this,
                                                      frame.release());
  }

 private:
  void arrive_impaired(wire::Descriptor* arrival);
  void deliver(wire::Descriptor* frame) { receiver_.receive(wire::DescriptorPtr(frame)); }

  Context& context_;
  Receiver& receiver_;
  std::unique_ptr<Impairments> impairments_;
  sim::Picos delay_ps_;
  std::uint32_t rate_mbps_;
  std::uint32_t byte_ps_;  // spares a division; 0 unless it is a whole number
  sim::Picos receiver_latency_ps_;
  std::uint64_t losses_ = 0;
};

}  // namespace uenic::fabric
