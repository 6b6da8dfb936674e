// a_i times b_i plus two addends, modulo 2^64, as a pair of numbers that are still to be added.
// Synthesis drops the bits that are constant or that nobody reads.
module product_tree (
  input  logic [63:0]  a_i,
  input  logic [15:0]  b_i,
  input  logic [127:0] addends_i,
  output logic [127:0] pair_o
);
  // A queue: three rows leave at the front, and two with their sum join at the back.
  (* mem2reg *) logic [63:0] rows[50];

  always_comb begin
    for (int i = 0; i < 16; i++) rows[i] = (a_i << i) & {64{b_i[i]}};
    rows[16] = addends_i[127:64];
    rows[17] = addends_i[63:0];
    for (int i = 0; i < 16; i++) begin
      rows[18+2*i] = rows[3*i] ^ rows[3*i+1] ^ rows[3*i+2];
      rows[19+2*i] = adder_pkg::carries(rows[3*i], rows[3*i+1], rows[3*i+2]);
    end
    pair_o = {rows[48], rows[49]};
  end
endmodule
