#pragma once

#include <cstdint>
#include <optional>

#include "tlm/blocks/lazy_table.hpp"
#include "uenic/model/csr.hpp"
#include "uenic/model/hardware.hpp"
#include "uenic/model/records.hpp"

namespace uenic::model {

/// The rules of the block cflag_extractor, with no time in them.
class CflagExtractorRules {
 public:
  explicit CflagExtractorRules(const Config& config) : config_(config) {}

  void process(Txn& txn);

 private:
  struct Filters {
    bool sampled = false;
    std::uint32_t min_ns = 0;
    std::uint32_t smooth_ns = 0;
    std::uint32_t peak_ns = 0;
    std::uint32_t own_target_ns = 0;
    std::uint8_t npm_level = 0;
    std::uint32_t report_ns = 0;

    void add(std::uint32_t rtt_ns);
  };

  [[nodiscard]] std::optional<std::uint32_t> send_time(const Txn& ack) const;
  void read_signals(Txn& ack) const;
  void read_reports(Txn& txn, Filters& filters) const;

  const Config& config_;
  SlotTable<Filters> filters_;
};

}  // namespace uenic::model
