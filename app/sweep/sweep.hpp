#pragma once

#include <boost/json/object.hpp>
#include <filesystem>
#include <vector>

#include "app/sweep/grid.hpp"
#include "app/synth/synthesis.hpp"

namespace uenic::app {

/// One variant of the hardware, as `uenic synth` and `uenic bench` give it in JSON. What was not
/// measured is empty.
struct VariantFigures {
  boost::json::object synth;
  boost::json::object bench;
  std::optional<std::string> failure;
};

struct Sweep {
  SweepPlan plan;
  SweepGrid grid;
  SynthOptions synth;
  std::vector<VariantFigures> variants;  ///< as in the grid
};

/// Starts no job. Throws InputError for an illegal point, a missing tool or a bad library.
[[nodiscard]] Sweep prepare_sweep(SweepPlan plan);

/// Gives every point its estimates or its failure, and marks the front. Simulations run in
/// `folder`, and those that are there already are kept. Throws InputError if no job can run.
void measure_sweep(Sweep& sweep, const std::filesystem::path& folder, const Executor& executor);

}  // namespace uenic::app
