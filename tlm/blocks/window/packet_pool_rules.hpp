#pragma once

#include <cstdint>
#include <vector>

#include "tlm/blocks/lazy_table.hpp"
#include "uenic/model/csr.hpp"
#include "uenic/model/hardware.hpp"
#include "uenic/model/records.hpp"

namespace uenic::model {

/// The rules of the block packet_pool, with no time in them.
class PacketPoolRules {
 public:
  explicit PacketPoolRules(const Hardware& hardware)
      : pages_per_ring_(2 * hardware.window / kPagePackets) {}

  void process(Txn& txn);

 private:
  struct Entry {
    std::uint32_t sent_ns = 0;
    std::uint8_t resends = 0;
    bool ordered = false;
    bool deferred = false;
  };

  std::uint32_t take_page();
  static bool update(const Txn& txn, Entry& entry);

  std::uint32_t pages_per_ring_;
  SlotTable<std::vector<std::uint32_t>> pages_;  // of each slot, by position / kPagePackets
  std::vector<std::uint32_t> free_pages_;        // the last is taken first
  std::uint32_t never_used_page_ = 0;
  LazyTable<Entry> entries_;
};

}  // namespace uenic::model
