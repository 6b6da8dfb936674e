// Lays bits_i on a ring from position start_i on.
module ring_rotate #(
  parameter int Width = 256
) (
  input  logic [Width-1:0]         bits_i,
  input  logic [$clog2(Width)-1:0] start_i,
  output logic [Width-1:0]         ring_o
);
  logic [Width-1:0] before_end, past_end;

  assign {past_end, before_end} = (2 * Width)'(bits_i) << start_i;
  assign ring_o = before_end | past_end;
endmodule
