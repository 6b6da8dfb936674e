// For simulation: what is offered with valid_i stays, unchanged, until ready_i takes it.
`ifndef SYNTHESIS
module handshake_check #(
  parameter int Width = 1
) (
  input logic             clk_i,
  input logic             rst_ni,
  input logic             valid_i,
  input logic             ready_i,
  input logic [Width-1:0] data_i
);
  logic [Width-1:0] data_q;
  logic             stalled_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      stalled_q <= 1'b0;
    end else begin
      if (stalled_q) begin
        valid_holds: assert (valid_i);
        data_holds: assert (data_i === data_q);
      end
      stalled_q <= valid_i && !ready_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (valid_i && !ready_i) data_q <= data_i;
  end
endmodule
`endif
