#pragma once

#include <cstdint>

#include "tlm/fabric/fabric_config.hpp"

namespace uenic::fabric {

/// The bytes in a switch that came in by one port with one lossless priority.
struct IngressAccount {
  std::uint64_t shared_bytes = 0;
  std::uint64_t headroom_bytes = 0;
  bool wants_pause = false;
};

/// One switch's memory for its lossless priorities: a pool for all ports, and headroom for what
/// arrives while a pause is on its way.
class SharedBuffer {
 public:
  explicit SharedBuffer(const PfcConfig& config) : config_(config) {}

  /// Whether there was room. `headroom_bytes` is what the account's port may take.
  bool admit(IngressAccount& account, std::uint32_t bytes, std::uint64_t headroom_bytes);
  void release(IngressAccount& account, std::uint32_t bytes);

  /// Whether a pause would last if all but so many of the account's bytes were to leave.
  [[nodiscard]] bool stays_paused(const IngressAccount& account, std::uint64_t bytes) const {
    return bytes > config_.xon_bytes || bytes > account.shared_bytes;
  }

 private:
  const PfcConfig& config_;
  std::uint64_t shared_bytes_ = 0;
  std::uint64_t headroom_bytes_ = 0;
};

}  // namespace uenic::fabric
