// Verilator's part: the clock and the exit status. All else is in SystemVerilog.
#include <Vbench.h>
#include <verilated.h>

int main(int argc, char** argv) {
  VerilatedContext context;
  context.commandArgs(argc, argv);
  context.fatalOnError(false);
  Vbench bench(&context);
  while (!context.gotFinish()) {
    bench.clk_i = bench.clk_i == 0 ? 1 : 0;
    bench.eval();
  }
  bench.final();
  return context.gotError() ? 1 : 0;
}
