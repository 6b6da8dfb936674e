// Verilator's part: the clock and the exit status. All else is in SystemVerilog.
#include <Vtestbench.h>
#include <verilated.h>

int main(int argc, char** argv) {
  VerilatedContext context;
  context.commandArgs(argc, argv);
  context.fatalOnError(false);
  Vtestbench testbench(&context);
  while (!context.gotFinish()) {
    testbench.clk_i = testbench.clk_i == 0 ? 1 : 0;
    testbench.eval();
  }
  testbench.final();
  return context.gotError() ? 1 : 0;
}
