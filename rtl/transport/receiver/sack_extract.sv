// The SACK bitmap of an ACK, cut from the ring of packets that arrived beyond the cumulative ACK.
// It starts at a multiple of 8: the lowest that still shows the packet in focus, but none below the
// byte that holds the base.
module sack_extract #(
  parameter int Window = 256
) (
  input  logic [Window-1:0]         ring_i,
  input  logic [$clog2(Window)-1:0] base_i,  // the PSN after cack_psn, modulo Window
  input  logic [$clog2(Window)-1:0] focus_ahead_i,  // from that one
  output logic [15:0]               offset_o,    // from the cumulative ACK
  output logic [63:0]               bitmap_o
);
  localparam int IndexWidth = $clog2(Window);
  localparam int NumBytes   = Window / 8;

  // Bytes count from the one that holds base_i, which a full window also ends in.
  logic [IndexWidth-3:0] focus_byte, first_byte;
  logic [IndexWidth-4:0] place;
  logic [Window+63:0]    unrolled;
  logic [7:0]            from_base;

  assign focus_byte    = (IndexWidth - 2)'(({1'b0, focus_ahead_i} +
                                            (IndexWidth + 1)'(base_i[2:0])) >> 3);
  assign first_byte    = focus_byte > 7 ? focus_byte - 7 : '0;
  assign place         = base_i[IndexWidth-1:3] + (IndexWidth - 3)'(first_byte);
  assign unrolled      = {ring_i[63:0], ring_i};
  assign from_base     = 8'hFF << base_i[2:0];
  assign offset_o      = 16'({first_byte, 3'd1}) - 16'(base_i[2:0]);
  assign bitmap_o      = unrolled[{1'b0, place, 3'd0}+:64] &
                         {focus_byte == (IndexWidth - 2)'(NumBytes) ? ~from_base : 8'hFF,
                          {48{1'b1}}, first_byte == '0 ? from_base : 8'hFF};
endmodule
