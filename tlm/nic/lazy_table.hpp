#pragma once

#include <cstddef>
#include <vector>

namespace uenic::nic {

/// A RAM that takes memory only up to the highest index used. Entries start zeroed.
template <typename Entry>
class LazyTable {
 public:
  Entry& operator[](std::size_t index) {
    if (index >= entries_.size()) entries_.resize(index + 1);
    return entries_[index];
  }

  /// Null for an entry that was never reached.
  [[nodiscard]] const Entry* find(std::size_t index) const {
    return index < entries_.size() ? &entries_[index] : nullptr;
  }

 private:
  std::vector<Entry> entries_;
};

}  // namespace uenic::nic
