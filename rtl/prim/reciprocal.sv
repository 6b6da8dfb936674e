// Division by table, to 0.2%: x / divisor_i is (x << shift_o) * reciprocal_o / 2^39. The divisor is
// not 0.
module reciprocal (
  input  logic [23:0] divisor_i,
  output logic [4:0]  shift_o,  // that brings the divisor's leading one to the top
  output logic [15:0] reciprocal_o
);
  // 2^24 over the middle of each of the 256 steps from 256 to 512.
  logic [15:0] reciprocals[256];
  initial for (int i = 0; i < 256; i++) reciprocals[i] = 16'((1 << 25) / (513 + 2 * i));

  logic [31:0] padded;
  logic [7:0]  step;
  logic        leads;

  assign padded = {divisor_i, 8'd0};

  always_comb begin
    shift_o = '0;
    step    = '0;
    for (int i = 0; i < 24; i++) begin
      leads   = divisor_i >> i == 24'd1;
      shift_o = shift_o | (leads ? 5'(23 - i) : '0);
      step    = step | (leads ? padded[i+:8] : '0);
    end
  end

  assign reciprocal_o = reciprocals[step];
endmodule
