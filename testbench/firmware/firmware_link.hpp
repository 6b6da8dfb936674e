#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <span>

#include "firmware/mailbox.h"
#include "tlm/cpu/message_words.hpp"

namespace uenic::testbench {

struct FirmwareAnswer {
  uenic_status status = UENIC_OK;
  std::span<const std::uint32_t> words;

  /// The struct that the body starts with; what a short body lacks is 0.
  template <typename Body>
  [[nodiscard]] Body as() const {
    Body body{};
    std::memcpy(&body, words.data(), std::min(sizeof body, words.size_bytes()));
    return body;
  }
};

/// The host's end of the mailbox. No call waits.
class FirmwareLink {
 public:
  /// Called from the calendar at the time of the answer. It may make further requests.
  using OnAnswer = std::function<void(const FirmwareAnswer&)>;

  virtual ~FirmwareLink() = default;

  virtual void request(uenic_message_kind kind, std::span<const std::uint32_t> body,
                       OnAnswer on_answer) = 0;

  template <typename Body>
  void request_with(uenic_message_kind kind, const Body& body, const OnAnswer& on_answer = {}) {
    request(kind, cpu::message_words(body), on_answer);
  }
};

}  // namespace uenic::testbench
