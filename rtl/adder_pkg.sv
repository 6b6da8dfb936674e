// Sums with short paths. Without carry chains, synthesis turns a plain sum of 32 bits into a ripple
// of twice the depth of this carry-select adder.
package adder_pkg;

  // The case with a carry is a subtraction, so that synthesis does not derive it from the other.
  function automatic logic [11:0] piece(input logic [10:0] a, input logic [10:0] b,
                                        input logic carry);
    piece = carry ? {1'b0, a} - {1'b1, ~b} : {1'b0, a} + {1'b0, b};
  endfunction

  function automatic logic [32:0] sum(input logic [31:0] a, input logic [31:0] b,
                                      input logic carry);
    logic [11:0] low, middle;
    low    = piece(a[10:0], b[10:0], carry);
    middle = piece(a[21:11], b[21:11], low[11]);
    sum    = {11'(piece({1'b0, a[31:22]}, {1'b0, b[31:22]}, middle[11])), middle[10:0], low[10:0]};
  endfunction

  function automatic logic [63:0] carries(input logic [63:0] a, input logic [63:0] b,
                                          input logic [63:0] c);
    carries = ((a & b) | (a & c) | (b & c)) << 1;
  endfunction

  // Three numbers become two with the same sum, in one level of logic.
  function automatic logic [127:0] compress(input logic [63:0] a, input logic [63:0] b,
                                            input logic [63:0] c);
    compress = {a ^ b ^ c, carries(a, b, c)};
  endfunction

  // Bits `low` and up of the sum of those two. A comparator gives the carry from below.
  function automatic logic [31:0] sum_from(input logic [127:0] pair, input logic [5:0] low);
    logic [63:0] a, b, below;
    {a, b}   = pair;
    below    = ~({64{1'b1}} << low);
    sum_from = 32'(sum(32'(a >> low), 32'(b >> low), (~a & below) < (b & below)));
  endfunction

  // Bit `low` of that sum alone.
  function automatic logic sum_bit(input logic [127:0] pair, input logic [5:0] low);
    sum_bit = 1'(sum_from(pair, low));
  endfunction

endpackage
