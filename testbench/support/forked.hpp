#pragma once

#include <functional>
#include <string>

namespace uenic::testbench {

/// Calls `work` in a child process, since SystemC simulates only once in each, and returns its
/// text. An InputError is thrown again here, and so is one if the child dies.
std::string call_forked(const std::function<std::string()>& work);

}  // namespace uenic::testbench
