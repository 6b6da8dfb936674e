// A RAM for read-modify-write at one access a cycle: a read sees a write of the same cycle. In all
// else it is a ram, whose header describes the ports and parameters.
module state_ram #(
  parameter int Depth     = 1024,
  parameter int Width     = 32,
  parameter int ClearBits = 0,
  parameter int RamParity = 0
) (
  input  logic                     clk_i,
  input  logic                     rst_ni,
  output logic                     ram_error_o,
  output logic                     ready_o,

  input  logic                     read_i,
  input  logic [$clog2(Depth)-1:0] read_addr_i,
  output logic [Width-1:0]         read_data_o,

  input  logic                     write_i,
  input  logic [$clog2(Depth)-1:0] write_addr_i,
  input  logic [Width-1:0]         write_data_i
);
  logic [Width-1:0] stored, forwarded_q;
  logic             forward_q;

  ram #(.Depth(Depth), .Width(Width), .ClearBits(ClearBits), .RamParity(RamParity)) u_ram (
    .clk_i, .rst_ni, .ram_error_o, .ready_o,
    .read_i, .read_addr_i, .read_data_o(stored), .write_i, .write_addr_i, .write_data_i
  );

  always_ff @(posedge clk_i) begin
    if (read_i) begin
      forwarded_q <= write_data_i;
      forward_q   <= write_i && write_addr_i == read_addr_i;
    end
  end

  assign read_data_o = forward_q ? forwarded_q : stored;
endmodule
