#pragma once

#include <cstddef>
#include <memory>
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

/// The same for large entries with scattered indices: each takes memory when it is first used.
template <typename Entry>
class SparseTable {
 public:
  Entry& operator[](std::size_t index) {
    std::unique_ptr<Entry>& entry = entries_[index];
    if (!entry) entry = std::make_unique<Entry>();
    return *entry;
  }

 private:
  LazyTable<std::unique_ptr<Entry>> entries_;
};

}  // namespace uenic::nic
