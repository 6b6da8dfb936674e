// 2^16 times dividend / divisor, to 0.2%, from a table of reciprocals. The divisor is not 0.
module quotient #(
  parameter int Width = 32
) (
  input  logic [Width-1:0]  dividend_i,
  input  logic [23:0]       divisor_i,
  output logic [Width+15:0] quotient_o
);
  // 2^24 over the middle of each of the 256 steps from 256 to 512.
  logic [15:0] reciprocals[256];
  initial for (int i = 0; i < 256; i++) reciprocals[i] = 16'((1 << 25) / (513 + 2 * i));

  logic [4:0] top;
  logic [7:0] step;

  always_comb begin
    top = '0;
    for (int i = 1; i < 24; i++) if (divisor_i[i]) top = 5'(i);
  end

  assign step       = 8'({divisor_i, 8'd0} >> top);
  assign quotient_o = ({16'd0, dividend_i} * {{Width{1'b0}}, reciprocals[step]}) >> top;
endmodule
