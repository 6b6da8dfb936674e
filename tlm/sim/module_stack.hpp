#pragma once

#include <memory>
#include <systemc>
#include <utility>
#include <vector>

// SystemC searches a list for each port and each module that is destroyed, which for a large fabric
// would take longer than the run. These two make each search end at once.
namespace uenic::sim {

/// Owns modules, and destroys the latest first. That is where SystemC starts to look for a port.
class ModuleStack {
 public:
  ModuleStack() = default;
  ModuleStack(const ModuleStack&) = delete;
  ModuleStack& operator=(const ModuleStack&) = delete;
  ~ModuleStack() {
    while (!modules_.empty()) modules_.pop_back();
  }

  template <typename Module, typename... Arguments>
  Module& add(const std::string& name, Arguments&&... arguments) {
    auto module = std::make_unique<Module>(name.c_str(), std::forward<Arguments>(arguments)...);
    return static_cast<Module&>(*modules_.emplace_back(std::move(module)));
  }

 private:
  std::vector<std::unique_ptr<sc_core::sc_module>> modules_;
};

/// SystemC looks for a module from the front of its list, and fills the gap with the last one. So
/// make this before the others, and destroy it before them too: the next to go is then always
/// there.
struct FrontModule : sc_core::sc_module {
  explicit FrontModule(const sc_core::sc_module_name& name) : sc_module(name) {}
};

}  // namespace uenic::sim
