#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "app/run/run.hpp"
#include "tlm/roce/roce_nic.hpp"
#include "tlm/sim/module_stack.hpp"

namespace uenic::app {

/// Throws InputError if the options ask for something that only a UET NIC has.
void refuse_beyond_roce(const ScenarioOptions& options);

/// The NICs of a run with `transport = roce`, and their hosts' stalls.
class RoceHosts {
 public:
  RoceHosts(const testbench::Scenario& scenario, sim::Calendar& calendar, roce::Observer& observer)
      : plan_(scenario.roce), calendar_(calendar), observer_(observer) {}

  /// For the next host.
  roce::RoceNic& add_nic(sim::ModuleStack& modules);
  /// At time zero.
  void start();

 private:
  void begin(const testbench::Stall* stall);

  const testbench::RocePlan& plan_;
  sim::Calendar& calendar_;
  roce::Observer& observer_;
  std::vector<roce::RoceNic*> nics_;
};

}  // namespace uenic::app
