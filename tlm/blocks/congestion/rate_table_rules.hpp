#pragma once

#include <array>
#include <cstdint>

#include "tlm/blocks/lazy_table.hpp"
#include "uenic/model/csr.hpp"
#include "uenic/model/hardware.hpp"
#include "uenic/model/records.hpp"

namespace uenic::model {

/// The rules of the block rate_table, with no time in them.
class RateTableRules {
 public:
  explicit RateTableRules(const Config& config) : config_(config) {}

  void process(Txn& txn);

 private:
  /// What is swapped together with the cells.
  struct Shape {
    std::array<std::uint32_t, reg::kRateCeEdge.count> ce_sixteenths{};
    std::array<std::int32_t, reg::kRateDeltaEdge.count> delta_ns{};
    std::uint32_t timeout_multiplier = 0;
  };

  void write(std::uint32_t address, std::uint32_t data);
  [[nodiscard]] std::uint16_t cell_index(const Txn& txn) const;
  void apply(const Txn& txn, std::uint32_t multiplier, std::uint32_t step_mbps,
             RateResult& state) const;

  const Config& config_;
  bool bank_ = false;
  SlotTable<RateResult> states_;
  std::array<LazyTable<std::uint32_t>, 2> banks_;
  Shape shape_;
  Shape shadow_shape_;
};

}  // namespace uenic::model
