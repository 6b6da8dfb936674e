#pragma once

#include <cstdint>
#include <vector>

#include "testbench/cosim/nic_driver.hpp"
#include "testbench/firmware/firmware_system.hpp"

namespace uenic::app {

/// Commands from a replay's thread. The NIC's clock is held until the answer, since the host that
/// was captured had done such things before its packet left.
class HeldFirmware {
 public:
  HeldFirmware(testbench::FirmwareSystem& firmware, testbench::NicDriver& driver,
               const testbench::FirmwareContext& context)
      : firmware_(firmware),
        driver_(driver),
        calendar_(context.calendar),
        period_ps_(context.settings.nic.clock_period_ps) {}

  void boot() {
    firmware_.boot([this] { calendar_.wake(answered_, 0); });
    sc_core::wait(answered_);
    testbench::wait_for_edge(period_ps_);
  }

  template <typename Body>
  uenic_status command(uenic_message_kind kind, const Body& body) {
    driver_.finish();
    firmware_.request_with(kind, body, keep_answer());
    sc_core::wait(answered_);
    driver_.finish();
    testbench::wait_for_edge(period_ps_);
    driver_.resume();
    return status_;
  }

  /// A write that the host makes itself.
  void write(std::uint32_t address, std::uint32_t data) {
    driver_.finish();
    driver_.write(address, data);
    driver_.finish();
    testbench::wait_for_edge(period_ps_);
    driver_.resume();
  }

  /// The NIC's counters, once the firmware has done all that was pending. The clock stays stopped.
  std::vector<std::uint32_t> final_counters() {
    for (int round = 0; round < 2; ++round) {  // what the first round finishes can move them
      driver_.finish();
      firmware_.request(UENIC_STATISTICS, {}, keep_answer());
      sc_core::wait(answered_);
    }
    const std::size_t own_words =
        std::min(sizeof(uenic_statistics) / sizeof(std::uint32_t), words_.size());
    return {words_.begin() + static_cast<std::ptrdiff_t>(own_words), words_.end()};
  }

 private:
  testbench::FirmwareLink::OnAnswer keep_answer() {
    return [this](const testbench::FirmwareAnswer& answer) {
      status_ = answer.status;
      words_.assign(answer.words.begin(), answer.words.end());
      calendar_.wake(answered_, 0);
    };
  }

  testbench::FirmwareSystem& firmware_;
  testbench::NicDriver& driver_;
  sim::Calendar& calendar_;
  sim::Picos period_ps_;
  sc_core::sc_event answered_;
  uenic_status status_ = UENIC_OK;
  std::vector<std::uint32_t> words_;
};

}  // namespace uenic::app
