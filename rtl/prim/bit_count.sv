// The number of set bits. Each adder of the tree takes one bit as its carry, which needs a third of
// the LUTs of $countones.
module bit_count #(
  parameter int Width = 256  // a power of two
) (
  input  logic [Width-1:0]       bits_i,
  output logic [$clog2(Width):0] count_o
);
  localparam int NumLevels = $clog2(Width);

  for (genvar level = 1; level <= NumLevels; level++) begin : gen_level
    localparam int NumSums = Width >> level;
    logic [NumSums*level-1:0] sums;  // of `level` bits each

    if (level == 1) begin : gen_leaves
      assign sums = bits_i[NumSums+:NumSums];
    end else begin : gen_adders
      for (genvar i = 0; i < NumSums; i++) begin : gen_sum
        logic [level-2:0] left, right;
        assign {left, right} = gen_level[level-1].sums[2*(level-1)*i+:2*(level-1)];
        assign sums[level*i+:level] =
            level'(({1'b0, left, bits_i[NumSums+i]} + {1'b0, right, 1'b1}) >> 1);
      end
    end
  end

  assign count_o = {1'b0, gen_level[NumLevels].sums} + {{NumLevels{1'b0}}, bits_i[0]};
endmodule
