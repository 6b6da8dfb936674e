// A queue in RAM. A pushed word shows at the output in the next cycle. The producer must keep
// count_o within Depth, which is a power of two.
module fifo #(
  parameter int Depth     = 32,
  parameter int Width     = 32,
  parameter int RamParity = 0
) (
  input  logic                   clk_i,
  input  logic                   rst_ni,
  output logic                   ram_error_o,

  input  logic                   push_i,
  input  logic [Width-1:0]       data_i,

  output logic                   valid_o,
  input  logic                   ready_i,
  output logic [Width-1:0]       data_o,
  output logic [$clog2(Depth):0] count_o
);
  localparam int AddrWidth = $clog2(Depth);

  logic [AddrWidth:0] head_d, head_q, tail_q;
  logic unused_ready;

  assign valid_o = head_q != tail_q;
  assign count_o = tail_q - head_q;
  assign head_d  = valid_o && ready_i ? head_q + 1'b1 : head_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      head_q <= '0;
      tail_q <= '0;
    end else begin
      head_q <= head_d;
      if (push_i) tail_q <= tail_q + 1'b1;
    end
  end

  state_ram #(.Depth(Depth), .Width(Width), .RamParity(RamParity)) u_words (
    .clk_i, .rst_ni, .ram_error_o, .ready_o(unused_ready),
    .read_i(1'b1), .read_addr_i(head_d[AddrWidth-1:0]), .read_data_o(data_o),
    .write_i(push_i), .write_addr_i(tail_q[AddrWidth-1:0]), .write_data_i(data_i)
  );

`ifndef SYNTHESIS
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (rst_ni) begin
      no_overflow: assert (!push_i || ready_i || count_o != (AddrWidth + 1)'(Depth));
    end
  end
`endif
endmodule
