#include "tlm/blocks/firmware_port.hpp"

namespace uenic::model {
namespace {

constexpr std::uint32_t kExpiryBit = 1;
constexpr std::uint32_t kErrorBit = 2;

std::uint32_t word_of(const std::vector<std::uint64_t>& ring, std::uint32_t index) {
  return ring.empty()
             ? 0
             : static_cast<std::uint32_t>(ring[index / 2 % ring.size()] >> 32 * (index % 2));
}

}  // namespace

FirmwarePort::FirmwarePort(const Hardware& hardware, Csr& csr)
    : max_errors_(hardware.connections), csr_(csr) {
  Status& status = csr.status;
  status.connections = static_cast<std::uint16_t>(hardware.connections);
  status.window_pkts = static_cast<std::uint16_t>(hardware.window);
  status.lookup_rows = static_cast<std::uint16_t>(hardware.lookup_rows());
  status.capabilities_pool_packets = hardware.pool_packets;
  status.capabilities_beat_bytes = static_cast<std::uint8_t>(hardware.beat_bytes());
  status.capabilities_nscc = status.capabilities_npm = status.capabilities_in_order =
      status.capabilities_firmware_resends = true;
}

void FirmwarePort::notify(const Txn& txn) {
  const bool fails = txn.timer.error != ErrorCause::kNone;
  const bool expiry_fits = expiries_.size() < kMaxExpiries;
  const bool error_fits = errors_.size() < max_errors_;
  if (txn.timer.expired) ++csr_.counters.expiries;
  if (txn.timer.expired && expiry_fits)
    expiries_.push_back({txn.lookup.slot, txn.timer.retries, txn.sack.psn});
  if (fails && error_fits) errors_.push_back({txn.lookup.slot, txn.timer.error});
  if ((txn.timer.expired && !expiry_fits) || (fails && !error_fits)) ++csr_.counters.irq_overflows;
  refresh();
}

void FirmwarePort::pop(std::uint32_t mask) {
  if ((mask & kExpiryBit) != 0 && !expiries_.empty()) expiries_.pop_front();
  if ((mask & kErrorBit) != 0 && !errors_.empty()) errors_.pop_front();
  refresh();
}

void FirmwarePort::inspect(std::optional<WindowCopy> window) {
  Status& status = csr_.status;
  status.inspected_is_open = window.has_value();
  inspected_ = std::move(window).value_or(WindowCopy());
  status.inspected_base_psn = inspected_.base_psn;
  status.inspected_used = inspected_.used;
  status.inspected_acked_span = inspected_.acked_span;
  refresh();
}

void FirmwarePort::refresh() {
  const Config& config = csr_.config;
  const std::uint32_t pending = (expiries_.empty() ? 0 : kExpiryBit) |
                                (errors_.empty() ? 0 : kErrorBit) | config.irq_force_mask;
  const Expiry expiry = expiries_.empty() ? Expiry() : expiries_.front();
  const Error error = errors_.empty() ? Error() : errors_.front();
  interrupt_ = (pending & config.irq_enable_mask) != 0;

  Status& status = csr_.status;
  status.irq_status_expiry = (pending & kExpiryBit) != 0;
  status.irq_status_error = (pending & kErrorBit) != 0;
  status.expiry_slot = expiry.slot;
  status.expiry_retries = expiry.retries;
  status.expiry_psn = expiry.psn;
  status.error_slot = error.slot;
  status.error_cause = static_cast<std::uint8_t>(error.cause);
  status.inspected_waiting_bits = word_of(inspected_.waiting, config.inspect_word_index);
  status.inspected_starts_bits = word_of(inspected_.starts, config.inspect_word_index);
}

}  // namespace uenic::model
