#pragma once

#include <exception>
#include <functional>
#include <vector>

#include "firmware/boot.h"
#include "testbench/cosim/nic_driver.hpp"
#include "testbench/cosim/setup.hpp"
#include "tlm/nic/model_nic.hpp"
#include "tlm/wire/build.hpp"

namespace uenic::test {

/// Runs `body` in a SystemC thread, and passes on what it throws. Once a process.
inline void simulate(const std::function<void()>& body) {
  struct Thread : sc_core::sc_module {
    SC_HAS_PROCESS(Thread);
    Thread(const sc_core::sc_module_name& name, const std::function<void()>& work)
        : sc_module(name), body(work) {
      SC_THREAD(run);
      set_stack_size(1 << 20);
    }
    void run() {
      try {
        body();
      } catch (...) {
        failure = std::current_exception();
      }
      sc_core::sc_pause();
    }
    const std::function<void()>& body;
    std::exception_ptr failure;
  } thread("thread", body);
  sc_core::sc_start();
  if (thread.failure) std::rethrow_exception(thread.failure);
}

/// The free-running model at 1 GHz, its driver, and all that it has committed.
struct ModelRig : tlm::tlm_analysis_if<nic::Commit> {
  nic::ModelNic model;
  testbench::NicDriver driver{sc_core::sc_gen_unique_name("driver"), model};
  std::vector<nic::Commit> commits;

  explicit ModelRig(const model::Hardware& hardware = {})
      : model(sc_core::sc_gen_unique_name("nic"), hardware, {1, sc_core::SC_NS}) {
    model.commits().bind(*this);
  }

  void boot(const config::Settings& settings = {}) {
    const uenic_config config = config::firmware_config_of(settings);
    uenic_boot(driver.bus(), &config);
    driver.start_time();
  }

 private:
  void write(const nic::Commit& commit) override { commits.push_back(commit); }
};

inline std::vector<std::uint8_t> frame_of(const wire::Pds& pds) {
  return wire::build_frame({.ip = {.src = *wire::IpAddress::parse("10.0.0.2"),
                                   .dst = *wire::IpAddress::parse("10.0.0.1")},
                            .pds = pds});
}

}  // namespace uenic::test
