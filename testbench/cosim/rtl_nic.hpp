#pragma once

#include <cstdint>
#include <optional>

#include "testbench/cosim/simulation.hpp"
#include "testbench/rtl/rtl_harness.hpp"
#include "tlm/nic/nic.hpp"

namespace uenic::bench {

/// The Verilated RTL behind a NIC's sockets. It is clocked only while it has work. An input is
/// offered in the first cycle that starts at or after its time.
class RtlNic : public nic::Nic, private RtlObserver {
 public:
  SC_HAS_PROCESS(RtlNic);
  /// `checker`, if any, sees each commit before it is published.
  RtlNic(const sc_core::sc_module_name& name, const RtlSetup& setup, Simulation& simulation,
         RtlObserver* checker);

  void start_time() override;
  void finish() override;
  [[nodiscard]] const RtlHarness& harness() const { return harness_; }

 private:
  void receive(nic::Frame& frame, sc_core::sc_time& delay) override;
  void note_send(nic::Send& send, sc_core::sc_time& delay) override;
  bool write(const nic::Write& write, sc_core::sc_time& delay) override;
  std::optional<std::uint32_t> read(std::uint32_t address, sc_core::sc_time& delay) override;

  void on_commit(const RtlCommit& commit) override;
  void on_write(const WriteResponse& response) override { write_ok_ = response.ok; }
  void on_read(const ReadResponse& response, bool /*settled*/) override { read_ = response.value; }

  void run_clock();
  void sleep();
  static void catch_up(sc_core::sc_time& delay);
  template <typename Condition>
  void clock_until(Condition condition);

  Simulation& simulation_;
  RtlHarness harness_;
  sc_core::sc_time period_;
  sc_core::sc_event needed_;
  sc_core::sc_event clocked_;
  bool has_waiter_ = false;
  bool write_ok_ = false;
  std::optional<std::uint32_t> read_;
};

}  // namespace uenic::bench
