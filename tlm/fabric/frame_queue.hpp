#pragma once

#include <cstdint>
#include <utility>

#include "tlm/wire/descriptor.hpp"

namespace uenic::fabric {

/// What a frame takes of a switch's buffer: itself and its FCS.
inline std::uint32_t buffered_bytes(const wire::Descriptor& frame) { return frame.frame_bytes + 4; }

/// First in, first out, chained through the frames themselves.
class FrameQueue {
 public:
  FrameQueue() = default;
  FrameQueue(const FrameQueue&) = delete;
  FrameQueue& operator=(const FrameQueue&) = delete;
  ~FrameQueue() {
    while (!empty()) pop();
  }

  [[nodiscard]] bool empty() const { return head_ == nullptr; }
  [[nodiscard]] wire::Descriptor* front() const { return head_; }
  [[nodiscard]] std::uint32_t bytes() const { return bytes_; }

  void push(wire::DescriptorPtr frame) {
    bytes_ += buffered_bytes(*frame);
    frame->next = nullptr;
    (empty() ? head_ : tail_->next) = frame.get();
    tail_ = frame.release();
  }

  /// The queue is not empty.
  wire::DescriptorPtr pop() {
    bytes_ -= buffered_bytes(*head_);
    return wire::DescriptorPtr(std::exchange(head_, head_->next));
  }

 private:
  wire::Descriptor* head_ = nullptr;
  wire::Descriptor* tail_ = nullptr;
  std::uint32_t bytes_ = 0;
};

}  // namespace uenic::fabric
