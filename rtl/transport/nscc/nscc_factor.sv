// What a decrease multiplies the window by, in 1/65536: 1 - 0.8 (D - T) / D, but at least 1/2. It
// means nothing unless the mean delay D is above the target T. Latency is two steps of nscc.
module nscc_factor (
  input  logic        clk_i,
  input  logic [1:0]  enters_i,  // an event enters the third stage; the fourth
  input  logic [19:0] target_ns_i,
  input  logic [19:0] mean_delay_ns_i,
  output logic [15:0] factor_o
);
  logic [19:0] dividend_q;
  logic [16:0] ratio, factor;
  logic [15:0] reciprocal, reciprocal_q;
  logic [4:0]  shift;

  reciprocal u_reciprocal (
    .divisor_i({mean_delay_ns_i, 4'd0}), .shift_o(shift), .reciprocal_o(reciprocal)
  );

  // The factor is 0.2 + 0.8 T / D, with 51/256 and 205/256 for the two constants.
  assign ratio  = 17'((36'(dividend_q) * 36'(reciprocal_q)) >> 19);
  assign factor = 17'((25'(ratio) * 25'd205) >> 8) + 17'd13056;

  always_ff @(posedge clk_i) begin
    if (enters_i[0]) begin
      dividend_q   <= target_ns_i << shift;
      reciprocal_q <= reciprocal;
    end
    if (enters_i[1]) factor_o <= factor[16] ? '1 : factor[15] ? factor[15:0] : 16'h8000;
  end
endmodule
