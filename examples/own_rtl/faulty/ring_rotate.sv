// THIS ONE IS FAULTY ON PURPOSE. It is a shift and no rotation, so the bits that pass the ring's end
// are lost. Only a SACK bitmap that spans a multiple of the window shows it, and then only if no
// other field or earlier ACK covers those packets. They are merely resent, so no data goes missing.
module ring_rotate #(
  parameter int Width = 256
) (
  input  logic [Width-1:0]         bits_i,
  input  logic [$clog2(Width)-1:0] start_i,
  output logic [Width-1:0]         ring_o
);
  assign ring_o = bits_i << start_i;
endmodule
