#pragma once

#include <span>
#include <vector>

#include "app/diagnose/port_sample.hpp"

namespace uenic::app {

using PortList = std::vector<const PortSample*>;

/// The sets of ports that could carry each other's traffic: a switch's ports to other switches.
/// Where the rows show that a port leads down to the hosts, its set is all the ports that lead down
/// to the same switch, because a spine cannot reach one leaf by way of another.
[[nodiscard]] std::vector<PortList> parallel_ports(std::span<const PortSample> ports);

}  // namespace uenic::app
