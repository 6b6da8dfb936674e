// The number of set bits.
module bit_count #(
  parameter int Width = 256
) (
  input  logic [Width-1:0]       bits_i,
  output logic [$clog2(Width):0] count_o
);
  assign count_o = ($clog2(Width) + 1)'($countones(bits_i));
endmodule
