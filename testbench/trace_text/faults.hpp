#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "testbench/trace_text/line.hpp"
#include "tlm/wire/parse.hpp"

namespace uenic::testbench::trace {

/// What a line asks to be wrong in its frames.
struct Faults {
  std::optional<std::uint16_t> spdcid;
  std::optional<std::uint16_t> dpdcid;
  std::optional<wire::IpAddress> source;
  wire::Damage damage = wire::Damage::kNone;

  [[nodiscard]] bool any() const {
    return spdcid || dpdcid || source || damage != wire::Damage::kNone;
  }
};

/// `sample` and `config` are those of the line's connection. `has_ids`: the line's PDS header is
/// built, not literal.
Faults take_faults(Line& line, const wire::Packet& sample, const wire::WireConfig& config,
                   bool has_ids);

/// build_frame() with the faults. `literal`, if any, replaces the end of the frame before its CRC.
std::vector<std::uint8_t> build_with_faults(wire::Packet packet,
                                            std::span<const std::uint8_t> payload,
                                            const wire::WireConfig& config, const Faults& faults,
                                            std::span<const std::uint8_t> literal = {});

}  // namespace uenic::testbench::trace
