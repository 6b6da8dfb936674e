#pragma once

#include <cstdint>

#include "tlm/blocks/lazy_table.hpp"
#include "uenic/model/csr.hpp"
#include "uenic/model/hardware.hpp"
#include "uenic/model/records.hpp"

namespace uenic::model {

/// A packet's size, as NSCC counts it.
constexpr std::uint32_t counted_bytes(const Config& config, std::uint32_t payload_bytes) {
  return payload_bytes + config.counted_beyond_payload;
}

/// Ultra Ethernet's sender window, in fixed point. Each of its four steps owns a part of the state
/// and reads only what the steps before it found, as the RTL's four stages do.
/// docs/design/congestion.md has the equations.
class Nscc {
 public:
  static constexpr BlockId kId = kNscc;

  Nscc(const Hardware& /*hardware*/, const Config& config) : config_(config) {}

  void process(Txn& txn);

 private:
  struct Connection {
    NsccResult shown;
    bool running = false;
    bool has_total = false;
    bool has_period = false;
    bool armed = false;  // a trim has come since the last quick adapt
    bool fast = false;
    std::uint16_t unapplied_units = 0;
    std::uint16_t calm_units = 0;  // received with no queue
    std::uint32_t total = 0;
    std::uint32_t period_ns = 0;
    std::uint32_t decreased_ns = 0;
    std::uint32_t adjusted_ns = 0;
    std::uint32_t saved_bytes = 0;  // the window before a penalty, or 0
  };

  void start(const Txn& txn, Connection& connection) const;
  void measure(const Txn& txn, Connection& connection) const;
  void count_flight(const Txn& txn, NsccResult& state) const;
  /// Returns whether a whole R0 has passed since the last constant increase.
  bool decide(const Txn& txn, Connection& connection) const;
  /// Returns whether it fired or is ignoring.
  bool quick_adapt(const Txn& txn, Connection& connection) const;
  void choose_case(const Txn& ack, Connection& connection) const;
  void resize(const Txn& txn, bool adds_eta, Connection& connection) const;
  /// Returns what fast increase adds to the window.
  std::uint32_t increase(Connection& connection) const;

  [[nodiscard]] std::uint32_t full_bytes() const {
    return counted_bytes(config_, config_.mtu_bytes);
  }
  [[nodiscard]] std::uint32_t flight_bytes(const NsccResult& state) const;
  [[nodiscard]] std::uint32_t max_window_bytes(const NsccResult& state) const;

  const Config& config_;
  SlotTable<Connection> connections_;
};

}  // namespace uenic::model
