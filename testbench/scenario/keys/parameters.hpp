#pragma once

#include <optional>
#include <span>
#include <string>

#include "testbench/scenario/document.hpp"
#include "testbench/scenario/scenario.hpp"

namespace uenic::testbench {

/// From the command line.
struct Overrides {
  std::span<const std::string> assignments;
  std::optional<std::uint64_t> seed;
};

/// Reads every key that --set can change, from the document and then from the command line, into
/// `scenario` and its `resolved`, and builds the topology. Throws InputError.
void read_parameters(const Document& document, const Overrides& overrides, Scenario& scenario);

/// The same with htsim's defaults in place of a document, for a matrix of so many hosts.
void read_htsim_parameters(const HtsimFiles& files, std::uint32_t hosts, const Overrides& overrides,
                           Scenario& scenario);

}  // namespace uenic::testbench
