#pragma once

#include <memory>
#include <string>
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
/// make these before the others, and clear them before those go: the next to go is then in front.
class FrontModules {
 public:
  FrontModules() {
    modules_.push_back(std::make_unique<Empty>("front"));
    modules_.push_back(std::make_unique<Empty>("front_of_kernel"));  // which adds a module last
  }
  void clear() { modules_.clear(); }

 private:
  struct Empty : sc_core::sc_module {
    explicit Empty(const sc_core::sc_module_name& name) : sc_module(name) {}
  };

  std::vector<std::unique_ptr<Empty>> modules_;
};

}  // namespace uenic::sim
