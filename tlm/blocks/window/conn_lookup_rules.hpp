#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "uenic/model/csr.hpp"
#include "uenic/model/hardware.hpp"
#include "uenic/model/records.hpp"

namespace uenic::model {

/// The rules of the block conn_lookup, with no time in them.
class ConnLookupRules {
 public:
  explicit ConnLookupRules(const Hardware& hardware) : hardware_(hardware) {}

  void process(Txn& txn);

 private:
  [[nodiscard]] LookupResult find(std::uint16_t pdcid) const;

  Hardware hardware_;
  std::optional<std::uint16_t> latest_pdcid_;  // and what find() made of it
  LookupResult latest_;
  std::unordered_map<std::uint32_t, std::uint32_t> entries_;  // the valid ones, as written
};

}  // namespace uenic::model
