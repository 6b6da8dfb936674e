#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "uenic/model/csr.hpp"
#include "uenic/model/hardware.hpp"
#include "uenic/model/records.hpp"

namespace uenic::model {

/// Finds the slot of a connection id in two hashed tables of two ways each, which firmware fills.
class ConnLookup {
 public:
  static constexpr BlockId kId = kConnLookup;

  ConnLookup(const Hardware& hardware, const Config& /*config*/) : hardware_(hardware) {}

  void process(Txn& txn);

 private:
  [[nodiscard]] LookupResult find(std::uint16_t pdcid) const;

  Hardware hardware_;
  std::optional<std::uint16_t> latest_pdcid_;  // and what find() made of it
  LookupResult latest_;
  std::unordered_map<std::uint32_t, std::uint32_t> entries_;  // the valid ones, as written
};

}  // namespace uenic::model
