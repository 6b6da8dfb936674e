#pragma once

#include <vector>

#include "testbench/stress/random.hpp"
#include "testbench/stress/stimulus.hpp"

namespace uenic::testbench {

/// Mostly a register's; otherwise one bit away from one, or any.
std::uint32_t random_address(Random& random);

/// To a register that is read-only, to none, or of less than a word.
RegisterWrite refused_write(Random& random);

/// Gives every stored register a random value and then its inverse, reads each back, and restores
/// the reset values. It is for a NIC that has no connection yet.
std::vector<Action> register_test(Random& random, std::uint32_t shortest_tick_ns);

/// Any value, of any size, to a register that may change under traffic and that no other depends
/// on.
RegisterWrite free_write(Random& random);

}  // namespace uenic::testbench
