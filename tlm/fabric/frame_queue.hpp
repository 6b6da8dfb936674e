#pragma once

#include <cstdint>
#include <utility>

#include "tlm/wire/descriptor.hpp"

namespace uenic::fabric {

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
  [[nodiscard]] const wire::Descriptor& back() const { return *tail_; }
  [[nodiscard]] std::uint32_t bytes() const { return bytes_; }

  void push(wire::DescriptorPtr frame) {
    bytes_ += frame->queue_bytes;
    frame->next = nullptr;
    (empty() ? head_ : tail_->next) = frame.get();
    before_tail_ = std::exchange(tail_, frame.release());
  }

  /// Puts `frame` in place of the last one, which it returns. The queue is not empty.
  wire::DescriptorPtr replace_back(wire::DescriptorPtr frame) {
    bytes_ = bytes_ - tail_->queue_bytes + frame->queue_bytes;
    frame->next = nullptr;
    (head_ == tail_ ? head_ : before_tail_->next) = frame.get();
    return wire::DescriptorPtr(std::exchange(tail_, frame.release()));
  }

  /// The queue is not empty.
  wire::DescriptorPtr pop() {
    bytes_ -= head_->queue_bytes;
    return wire::DescriptorPtr(std::exchange(head_, head_->next));
  }

 private:
  wire::Descriptor* head_ = nullptr;
  wire::Descriptor* tail_ = nullptr;
  wire::Descriptor* before_tail_ = nullptr;  // while there are two or more
  std::uint32_t bytes_ = 0;
};

}  // namespace uenic::fabric
