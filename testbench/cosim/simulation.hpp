#pragma once

#include <exception>
#include <stdexcept>
#include <systemc>

namespace uenic::bench {

/// For a thread: waits out a transaction's annotated delay.
inline void catch_up(sc_core::sc_time& delay) {
  if (delay != sc_core::SC_ZERO_TIME) sc_core::wait(delay);
  delay = sc_core::SC_ZERO_TIME;
}

/// Runs the SystemC kernel, and carries an InputError or a Mismatch out of a process as what it is:
/// the kernel would turn it into a report.
class Simulation {
 public:
  /// Returns when a process calls stop(); throws what the first guarded call threw.
  void run() {
    sc_core::sc_start();
    if (failure_) std::rethrow_exception(failure_);
  }

  static void stop() { sc_core::sc_pause(); }
  [[nodiscard]] bool failed() const { return failure_ != nullptr; }

  template <typename Body>
  void guard(Body&& body) {
    if (failure_) return;
    try {
      body();
    } catch (const std::runtime_error&) {
      if (!failure_) failure_ = std::current_exception();
      stop();
    }
  }

 private:
  std::exception_ptr failure_;
};

}  // namespace uenic::bench
