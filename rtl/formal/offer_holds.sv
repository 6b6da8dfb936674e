// The rule of valid and ready, as in AXI: what is offered stays, unchanged, until it is taken.
module offer_holds #(
  parameter int Width   = 1,
  parameter bit Assumed = 1'b0  // of an input
) (
  input logic             clk_i,
  input logic             rst_ni,
  input logic             valid_i,
  input logic             ready_i,
  input logic [Width-1:0] data_i
);
  logic [Width-1:0] data_q;
  logic             stalled_q;

  always_ff @(posedge clk_i) begin
    stalled_q <= rst_ni && valid_i && !ready_i;
    data_q    <= data_i;
  end

  always_comb begin
    if (rst_ni && stalled_q && Assumed) input_holds: assume (valid_i && data_i == data_q);
    if (rst_ni && stalled_q && !Assumed) begin
      handshakes_hold__valid_stays: assert (valid_i);
      handshakes_hold__data_stays: assert (data_i == data_q);
    end
    if (rst_ni && stalled_q) handshakes_hold__taken_after_a_stall: cover (ready_i);
  end
endmodule
