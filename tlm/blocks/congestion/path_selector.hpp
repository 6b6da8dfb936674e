#pragma once

#include <cstdint>

#include "tlm/blocks/lazy_table.hpp"
#include "uenic/model/csr.hpp"
#include "uenic/model/hardware.hpp"
#include "uenic/model/records.hpp"

namespace uenic::model {

/// Picks the entropy of each packet, and so its path: obliviously, or by REPS, which uses again the
/// values that came back with no mark. An ordered connection keeps to one until it times out.
class PathSelector {
 public:
  static constexpr BlockId kId = kPathSelector;

  PathSelector(const Hardware& /*hardware*/, const Config& config) : config_(config) {}

  void process(Txn& txn);

 private:
  static constexpr std::uint8_t kKept = 8;

  struct Connection {
    std::uint64_t good = 0;  // the last kKept values that came back so, the newest in the low byte
    std::uint32_t frozen_ns = 0;
    std::uint16_t random = 0;
    std::uint8_t kept = 0;
    std::uint8_t fresh = 0;  // the newest so many have not been used again
    std::uint8_t counter = 0;
    std::uint8_t key = 0;
    bool frozen = false;

    std::uint8_t draw();
  };

  void learn(const Txn& txn, Connection& connection) const;
  static void recycle(Connection& connection, PathResult& result);

  const Config& config_;
  SlotTable<Connection> connections_;
};

}  // namespace uenic::model
