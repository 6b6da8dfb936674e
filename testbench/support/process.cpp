#include "testbench/support/process.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#define BOOST_PROCESS_USE_STD_FS
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/search_path.hpp>
#include <chrono>
#include <csignal>
#include <iostream>
#include <thread>

#include "tlm/config/input_error.hpp"

namespace uenic::testbench {

std::filesystem::path own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

bool has_program(const std::string& name) { return !boost::process::search_path(name).empty(); }

int run_shell_line(const std::string& line, const std::function<void()>& meanwhile) {
  namespace process = boost::process;
  constexpr int kSignalled = 128;
  std::cout.flush();
  try {
    process::child shell(
        std::filesystem::path("/bin/sh"), process::args = std::vector<std::string>{"-c", line},
        process::extend::on_exec_setup = [](auto&) { prctl(PR_SET_PDEATHSIG, SIGTERM); });
    for (unsigned naps = 1; meanwhile && shell.running(); ++naps) {
      std::this_thread::sleep_for(std::chrono::milliseconds(25));
      if (naps % 10 == 0) meanwhile();
    }
    shell.wait();
    return shell.exit_code() + (WIFSIGNALED(shell.native_exit_code()) ? kSignalled : 0);
  } catch (const process::process_error& error) {
    throw InputError(fmt::format("no process can be started: {}", error.code().message()));
  }
}

}  // namespace uenic::testbench
