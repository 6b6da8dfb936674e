// The storage of every RAM in the design, and the one module to replace with a memory macro.
// It has a read port and a write port on one clock. The design relies on this and no more:
//  - With write_i, the rising edge stores the whole word. A read in any later cycle finds it.
//  - With read_i, read_data_o shows the word from the next cycle on. It holds until the next read,
//    even if that word is written in the meantime.
//  - A read of the word that is written in the same cycle may return anything. The write succeeds.
//  - The contents at power-up may be anything, and there is no reset.
module ram_array #(
  parameter int Depth = 1024,  // a power of two, at least 2
  parameter int Width = 32
) (
  input  logic                     clk_i,

  input  logic                     read_i,
  input  logic [$clog2(Depth)-1:0] read_addr_i,
  output logic [Width-1:0]         read_data_o,

  input  logic                     write_i,
  input  logic [$clog2(Depth)-1:0] write_addr_i,
  input  logic [Width-1:0]         write_data_i
);
  // The attribute tells synthesis to add no logic for a read that meets a write.
  (* no_rw_check *) logic [Width-1:0] mem[Depth];

  always_ff @(posedge clk_i) begin
    if (write_i) mem[write_addr_i] <= write_data_i;
    if (read_i) read_data_o <= mem[read_addr_i];
  end
endmodule
