#pragma once

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>

#include "testbench/run/run.hpp"

// The parts of summary.json that say what limited a run.
namespace uenic::bench {

/// `limited_by`.
boost::json::array describe_limits(const RunResult& result);
/// What that rests on.
boost::json::object describe_measurements(const Scenario& scenario, const RunResult& result);

}  // namespace uenic::bench
