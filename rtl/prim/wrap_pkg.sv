// Comparisons of PSNs and times, which count modulo 2^32 and so compare only by distance.
package wrap_pkg;

  function automatic logic is_before(input logic [31:0] a, input logic [31:0] b);
    is_before = $signed(32'(a - b)) < 0;
  endfunction

  function automatic logic [31:0] sooner(input logic [31:0] a, input logic [31:0] b);
    sooner = is_before(a, b) ? a : b;
  endfunction

  // Whether counting up from `from` to `to`, both included, passes x. Unlike is_before, this stays
  // right when x is more than half the ring old.
  function automatic logic is_within(input logic [31:0] x, input logic [31:0] from,
                                     input logic [31:0] to);
    is_within = 32'(x - from) <= 32'(to - from);
  endfunction

endpackage
