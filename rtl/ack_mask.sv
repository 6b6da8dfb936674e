// The bits of a ring, indexed by PSN, that an ACK covers through cack_psn and its SACK bitmap.
// SACK bits outside the window are dropped, since they would alias packets inside it.
module ack_mask #(
  parameter int Window = 256
) (
  input  logic [$clog2(Window)-1:0] base_i,        // ring index of the new base
  input  logic [$clog2(Window):0]   retired_i,     // how far the base moved to get there
  input  logic [$clog2(Window):0]   used_i,        // packets from the new base on
  input  logic [17:0]               sack_ahead_i,  // signed, from the old base
  input  logic [63:0]               sack_bitmap_i,
  output logic [Window-1:0]         mask_o
);
  localparam int IndexWidth = $clog2(Window);
  localparam int NumWords   = Window / 64;

  // Bits from a signed position upwards.
  function automatic logic [63:0] from_bit(input logic [17:0] position);
    if (position[17])         from_bit = '1;
    else if (|position[16:6]) from_bit = '0;
    else                      from_bit = {64{1'b1}} << position[5:0];
  endfunction

  logic [IndexWidth:0]   old_base;  // the top bit says that the retired span wraps
  logic [IndexWidth-1:0] sack_base;
  logic [17:0]           span_before;
  logic [63:0]           in_window, rotated, in_first_word;
  logic [127:0]          shifted;
  logic [Window-1:0]     cumulative, selective;

  assign old_base   = {1'b0, base_i} - retired_i;
  assign cumulative = ({Window{1'b1}} << old_base[IndexWidth-1:0]) ^ ({Window{1'b1}} << base_i) ^
                      {Window{old_base[IndexWidth]}};

  assign span_before   = 18'(used_i) + 18'(retired_i);
  assign in_window     = sack_bitmap_i & from_bit(-sack_ahead_i) &
                         ~from_bit(span_before - sack_ahead_i);
  assign sack_base     = old_base[IndexWidth-1:0] + sack_ahead_i[IndexWidth-1:0];
  assign shifted       = {in_window, in_window} << sack_base[5:0];
  assign rotated       = 64'(shifted >> 64);
  assign in_first_word = {64{1'b1}} << sack_base[5:0];

  // One 64-bit rotation serves any window: its two parts land in neighbouring words.
  for (genvar word = 0; word < NumWords; word++) begin : gen_word
    logic is_first, is_second;
    assign is_first  = sack_base >> 6 == IndexWidth'(word);
    assign is_second = sack_base >> 6 == IndexWidth'((word + NumWords - 1) % NumWords);
    assign selective[64*word+:64] =
        rotated & ((is_first ? in_first_word : '0) | (is_second ? ~in_first_word : '0));
  end

  assign mask_o = cumulative | selective;
endmodule
