#pragma once

#include <deque>
#include <utility>
#include <vector>

#include "firmware/firmware.h"
#include "firmware/platform.h"
#include "testbench/firmware/firmware_link.hpp"
#include "tlm/sim/calendar.hpp"

namespace uenic::test {

/// The real firmware, booted, on a bus that has only the mailbox. Any other register reads as its
/// address. A command is answered 100 ns after it is given.
class FakeLink : public testbench::FirmwareLink {
 public:
  static constexpr sim::Picos kLatency = 100 * sim::kNanosecond;

  explicit FakeLink(sim::Calendar& calendar) : calendar_(calendar) {
    uenic_firmware_init(&firmware_, &bus_, nullptr, 0);
    firmware_.is_booted = true;
    firmware_.config = {.line_rate_mbps = 400'000,
                        .min_rate_mbps = 1000,
                        .rtt_target_ns = 5000,
                        .cc_enable = true,
                        .rate = {2 << 16, 4000, 1, 3, 2}};
    uenic_build_rate_table(&firmware_.config.rate, &firmware_.table);
  }

  void request(uenic_message_kind kind, std::span<const std::uint32_t> body,
               OnAnswer on_answer) override {
    on_request();
    in_.push_back(UENIC_MESSAGE(kind, 0, body.size()));
    in_.insert(in_.end(), body.begin(), body.end());
    waiting_.push_back(std::move(on_answer));
    calendar_.at<&FakeLink::serve>(calendar_.now() + kLatency, *this);
  }

  [[nodiscard]] const uenic_firmware& firmware() const { return firmware_; }

  std::function<void()> on_request = [] {};

 private:
  void serve() {
    out_.clear();
    uenic_firmware_interrupt(&firmware_);
    const OnAnswer on_answer = std::move(waiting_.front());
    waiting_.pop_front();
    on_answer(
        {static_cast<uenic_status>(UENIC_MESSAGE_STATUS(out_.at(0))), std::span(out_).subspan(1)});
  }

  static std::uint32_t read(void* link, std::uint32_t address) {
    std::deque<std::uint32_t>& in = static_cast<FakeLink*>(link)->in_;
    if (address == UENIC_IRQ_STATUS) return 0;
    if (address != UENIC_MAILBOX_IN) return address;
    const std::uint32_t word = in.front();
    in.pop_front();
    return word;
  }

  static void write(void* link, std::uint32_t address, std::uint32_t data) {
    if (address == UENIC_MAILBOX_OUT) static_cast<FakeLink*>(link)->out_.push_back(data);
  }

  sim::Calendar& calendar_;
  uenic_bus bus_{this, &read, &write};
  uenic_firmware firmware_{};
  std::deque<std::uint32_t> in_;
  std::vector<std::uint32_t> out_;
  std::deque<OnAnswer> waiting_;
};

}  // namespace uenic::test
