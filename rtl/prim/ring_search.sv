// Finds the first set bit of a ring, from from_i (included) upwards, or downwards if Backward.
// It looks in the starting word and among the words in parallel, which needs no rotator.
module ring_search #(
  parameter int Width    = 256,
  parameter bit Backward = 1'b0
) (
  input  logic [Width-1:0]         bits_i,
  input  logic [$clog2(Width)-1:0] from_i,
  output logic                     found_o,
  output logic [$clog2(Width)-1:0] index_o
);
  localparam int NumWords  = Width / 16;
  localparam int WordWidth = $clog2(NumWords);

  function automatic logic [1:0] first_of_4(input logic [3:0] bits);
    if (Backward) first_of_4 = bits[3] ? 2'd3 : bits[2] ? 2'd2 : bits[1] ? 2'd1 : 2'd0;
    else          first_of_4 = bits[0] ? 2'd0 : bits[1] ? 2'd1 : bits[2] ? 2'd2 : 2'd3;
  endfunction

  function automatic logic [3:0] first_of_16(input logic [15:0] bits);
    logic [1:0] nibble;
    nibble      = first_of_4({|bits[15:12], |bits[11:8], |bits[7:4], |bits[3:0]});
    first_of_16 = {nibble, first_of_4(bits[{nibble, 2'd0}+:4])};
  endfunction

  function automatic logic [WordWidth-1:0] first_word(input logic [NumWords-1:0] words);
    first_word = '0;
    for (int i = 0; i < NumWords; i++) begin
      if (words[Backward ? i : NumWords-1-i]) first_word = WordWidth'(Backward ? i : NumWords-1-i);
    end
  endfunction

  logic [WordWidth-1:0] from_word, other_word;
  logic [NumWords-1:0]  occupied, further;
  logic [15:0]          near_bits;

  for (genvar i = 0; i < NumWords; i++) begin : gen_occupied
    assign occupied[i] = |bits_i[16*i+:16];
  end

  assign from_word = from_i[WordWidth+3:4];
  assign near_bits = bits_i[{from_word, 4'd0}+:16] &
                     (Backward ? ~(16'hFFFE << from_i[3:0]) : 16'hFFFF << from_i[3:0]);
  assign further   = occupied & (Backward ? ~({NumWords{1'b1}} << from_word)
                                          : {{NumWords-1{1'b1}}, 1'b0} << from_word);
  assign other_word = |further ? first_word(further) : first_word(occupied);

  assign found_o = |occupied;
  assign index_o = |near_bits ? {from_word, first_of_16(near_bits)}
                              : {other_word, first_of_16(bits_i[{other_word, 4'd0}+:16])};
endmodule
