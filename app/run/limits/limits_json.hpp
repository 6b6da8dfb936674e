#pragma once

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>

#include "app/run/run.hpp"

// The parts of summary.json that say what limited a run.
namespace uenic::app {

/// `limited_by`.
boost::json::array describe_limits(const RunResult& result);
/// What that rests on.
boost::json::object describe_measurements(const testbench::Scenario& scenario,
                                          const RunResult& result);

}  // namespace uenic::app
