// A RAM for read-modify-write at one access a cycle: a read sees a write of the same cycle.
// read_data_o follows a read by one cycle and holds until the next. With ClearBits, the RAM zeroes
// that many top bits of each word after reset, and takes no access until ready_o.
module state_ram #(
  parameter int Depth     = 1024,
  parameter int Width     = 32,
  parameter int ClearBits = 0
) (
  input  logic                     clk_i,
  input  logic                     rst_ni,
  output logic                     ready_o,

  input  logic                     read_i,
  input  logic [$clog2(Depth)-1:0] read_addr_i,
  output logic [Width-1:0]         read_data_o,

  input  logic                     write_i,
  input  logic [$clog2(Depth)-1:0] write_addr_i,
  input  logic [Width-1:0]         write_data_i
);
  localparam int AddrWidth = $clog2(Depth);

  // The forwarding below covers a collision, so synthesis need not add logic for it.
  (* no_rw_check *) logic [Width-1:0] mem[Depth];
  logic [Width-1:0] stored_q, forwarded_q;
  logic             forward_q;
  logic [AddrWidth:0] cleared_q;

  assign ready_o = ClearBits == 0 || cleared_q[AddrWidth];

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni)       cleared_q <= '0;
    else if (!ready_o) cleared_q <= cleared_q + 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (write_i || !ready_o) begin
      mem[ready_o ? write_addr_i : cleared_q[AddrWidth-1:0]] <=
          ready_o ? write_data_i : write_data_i & {Width{1'b1}} >> ClearBits;
    end
    if (read_i) begin
      stored_q    <= mem[read_addr_i];
      forwarded_q <= write_data_i;
      forward_q   <= write_i && write_addr_i == read_addr_i;
    end
  end

  assign read_data_o = forward_q ? forwarded_q : stored_q;
endmodule
