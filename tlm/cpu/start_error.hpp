#pragma once

#include <stdexcept>

namespace uenic::cpu {

/// The RV32 core cannot have its simulator or its debugger's port. The text has the cause and the
/// remedy.
class StartError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace uenic::cpu
