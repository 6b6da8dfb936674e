#pragma once

#include <cstdint>
#include <vector>

#include "tlm/sim/fifo.hpp"
#include "tlm/wire/psn.hpp"
#include "uenic/blocks/sack_bitmap.hpp"
#include "uenic/model/csr.hpp"
#include "uenic/model/hardware.hpp"
#include "uenic/model/records.hpp"

namespace uenic::model {

/// What firmware needs beyond plain registers: the queues of expiries and errors with their
/// interrupt, and a copy of one connection's window. It keeps the read-only registers up to date.
class FirmwarePort {
 public:
  FirmwarePort(const Hardware& hardware, Csr& csr);

  /// An event that expired a timer or failed a connection.
  void notify(const Txn& txn);
  void pop(std::uint32_t mask);
  /// There is no `window` for a connection that is not open.
  void inspect(std::optional<WindowCopy> window);
  /// After a write to a stored register.
  void refresh();

  [[nodiscard]] bool interrupt() const { return interrupt_; }

 private:
  static constexpr std::size_t kMaxExpiries = 64;

  struct Expiry {
    std::uint16_t slot = 0;
    std::uint8_t retries = 0;
    wire::Psn psn = 0;
  };
  struct Error {
    std::uint16_t slot = 0;
    ErrorCause cause = ErrorCause::kNone;
  };

  std::size_t max_errors_;
  Csr& csr_;
  sim::Fifo<Expiry> expiries_;
  sim::Fifo<Error> errors_;
  WindowCopy inspected_;
  bool interrupt_ = false;
};

}  // namespace uenic::model
