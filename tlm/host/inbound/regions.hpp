#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "tlm/host/ses_rules.hpp"

namespace uenic::host {

/// The memory that peers may WRITE and READ, by key.
class Regions {
 public:
  struct Place {
    std::uint8_t code = wire::kSesReturnOk;
    std::uint64_t address = 0;  ///< of the message's first byte
  };

  void expose(std::uint64_t key, const Region& region) {
    regions_[key] = region;
    latest_key_.reset();
  }
  void withdraw(std::uint64_t key) {
    regions_.erase(key);
    latest_key_.reset();
  }

  /// The whole message must fit, whichever of its packets this is.
  Place place_of(const wire::Ses& request) {
    if (!look_up(request.memory_key)) return {wire::kSesBadKey};
    const std::uint8_t code = admission_of(request, latest_.addressing);
    if (code != wire::kSesReturnOk) return {code};
    if (!latest_.holds(request.buffer_offset, request.request_length))
      return {wire::kSesBadAddress};
    return {code, latest_.address + request.buffer_offset};
  }

  bool holds(std::uint64_t key, std::uint64_t address, std::uint32_t bytes) {
    return look_up(key) && latest_.holds(address - latest_.address, bytes);
  }

 private:
  bool look_up(std::uint64_t key) {
    if (latest_key_ == key) return true;
    const auto entry = regions_.find(key);
    if (entry == regions_.end()) return false;
    std::tie(latest_key_, latest_) = *entry;
    return true;
  }

  std::optional<std::uint64_t> latest_key_;
  Region latest_;
  std::unordered_map<std::uint64_t, Region> regions_;
};

}  // namespace uenic::host
