#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "tlm/fabric/fabric_config.hpp"
#include "tlm/wire/descriptor.hpp"

namespace uenic::fabric {

/// Matches frames against the scripted drops, and remembers which of those were used.
class DropScript {
 public:
  explicit DropScript(std::span<const ScriptedDrop> drops);

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  bool claims(const wire::Descriptor& frame);
  /// Indices into `drops`, in order.
  [[nodiscard]] std::vector<std::size_t> unused() const;

 private:
  using Key = std::tuple<std::uint32_t, std::uint64_t, bool>;  // flow, packet, ack
  struct Entry {
    std::size_t index;
    std::uint32_t times;
    bool was_used = false;
  };

  std::multimap<Key, Entry> entries_;
};

}  // namespace uenic::fabric
