// Division by table, to 0.2%: x / divisor_i is (x << shift_o) * reciprocal_o / 2^39. The divisor is
// not 0.
module reciprocal (
  input  logic [23:0] divisor_i,
  output logic [4:0]  shift_o,  // that brings the divisor's leading one to the top
  output logic [15:0] reciprocal_o
);
  // 2^24 over the middle of each of the 256 steps from 256 to 512.
  function automatic logic [256*16-1:0] reciprocals(input int dividend);
    for (int i = 0; i < 256; i++) reciprocals[16*i+:16] = 16'(2 * dividend / (513 + 2 * i));
  endfunction

  localparam logic [256*16-1:0] Reciprocals = reciprocals(1 << 24);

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

  rom #(.Depth(256), .Width(16), .Contents(Reciprocals)) u_reciprocals (
    .addr_i(step), .data_o(reciprocal_o)
  );
endmodule
