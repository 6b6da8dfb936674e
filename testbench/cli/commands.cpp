#include "testbench/cli/commands.hpp"

#include "testbench/cli/bench_command.hpp"
#include "testbench/cli/check_command.hpp"
#include "testbench/cli/compare_command.hpp"
#include "testbench/cli/compile_command.hpp"
#include "testbench/cli/control_commands.hpp"
#include "testbench/cli/decode_command.hpp"
#include "testbench/cli/diagnose_command.hpp"
#include "testbench/cli/regress_command.hpp"
#include "testbench/cli/replay_command.hpp"
#include "testbench/cli/run_command.hpp"
#include "testbench/cli/stress_command.hpp"
#include "testbench/cli/swap_command.hpp"
#include "testbench/cli/sweep_command.hpp"
#include "testbench/cli/synth_command.hpp"

namespace uenic::bench {

std::vector<Command> commands() {
  return {run_command(),     compare_command(), diagnose_command(), ethtool_command(),
          control_command(), replay_command(),  decode_command(),   check_command(),
          compile_command(), stress_command(),  regress_command(),  swap_command(),
          bench_command(),   synth_command(),   sweep_command()};
}

}  // namespace uenic::bench
