// The bits of a ring, indexed by PSN, that an ACK covers through cack_psn and its SACK bitmap.
// SACK bits outside the ring's span from the base on are dropped, since they would alias packets
// inside it. It works on words of 64 PSNs: a bitmap touches two, and the span's ends split two.
module ack_mask #(
  parameter int Window = 256
) (
  input  logic [$clog2(Window)-1:0] old_base_i,
  input  logic [$clog2(Window)-1:0] new_base_i,
  input  logic                      base_moved_i,
  input  logic [$clog2(Window)-1:0] sack_base_i,
  input  logic [11:0]               sack_word_i,  // signed: sack_base's word minus the old base's
  input  logic [63:0]               sack_bits_i,  // each at its PSN modulo 64
  output logic [Window-1:0]         mask_o
);
  localparam int IndexWidth = $clog2(Window);
  localparam int NumWords   = Window / 64;

  logic [63:0] from_old_base, from_new_base, from_sack_base;

  assign from_old_base  = {64{1'b1}} << old_base_i[5:0];
  assign from_new_base  = {64{1'b1}} << new_base_i[5:0];
  assign from_sack_base = {64{1'b1}} << sack_base_i[5:0];

  // Whether the bits from the base's position up, and those below it, are in the span.
  logic        first_upper, first_lower, second_upper;
  logic [63:0] in_span;
  logic        wraps;

  assign first_upper  = sack_word_i < 12'(NumWords);  // and the second word's lower bits
  assign first_lower  = sack_word_i != '0 && sack_word_i <= 12'(NumWords);
  assign second_upper = sack_word_i == '1 || (first_upper && sack_word_i != 12'(NumWords - 1));
  assign in_span      = sack_bits_i & (
      (from_sack_base & from_old_base & {64{first_upper}}) |
      (from_sack_base & ~from_old_base & {64{first_lower}}) |
      (~from_sack_base & from_old_base & {64{second_upper}}) |
      (~from_sack_base & ~from_old_base & {64{first_upper}}));
  assign wraps        = base_moved_i && new_base_i <= old_base_i;

  function automatic logic [63:0] from_index(input logic [IndexWidth-1:0] word,
                                             input logic [IndexWidth-1:0] index,
                                             input logic [63:0]           within_word);
    from_index = word == index >> 6 ? within_word : {64{word > index >> 6}};
  endfunction

  for (genvar word = 0; word < NumWords; word++) begin : gen_word
    logic is_first, is_second;
    assign is_first  = sack_base_i >> 6 == IndexWidth'(word);
    assign is_second = sack_base_i >> 6 == IndexWidth'((word + NumWords - 1) % NumWords);
    assign mask_o[64*word+:64] =
        (from_index(IndexWidth'(word), old_base_i, from_old_base) ^
         from_index(IndexWidth'(word), new_base_i, from_new_base) ^ {64{wraps}}) |
        (in_span & ((is_first ? from_sack_base : '0) | (is_second ? ~from_sack_base : '0)));
  end
endmodule
