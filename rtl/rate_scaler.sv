// rate x multiplier / 32768 + step, rounded and kept within the limits, one cycle after load_i.
// Without Split, rate_o comes straight from a register. With it, the register lies in the middle of
// the multiplication, which halves the depth on either side.
module rate_scaler #(
  parameter bit Split = 1'b0
) (
  input  logic        clk_i,
  input  logic [20:0] min_mbps_i,
  input  logic [20:0] max_mbps_i,

  input  logic        load_i,
  input  logic [20:0] rate_i,
  input  logic [15:0] multiplier_i,
  input  logic [15:0] step_i,
  output logic [20:0] rate_o
);
  function automatic logic [20:0] limited(input logic [22:0] rate, input logic [20:0] low,
                                          input logic [20:0] high);
    limited = rate > 23'(high) ? high : rate < 23'(low) ? low : rate[20:0];
  endfunction

  logic [37:0] addend;

  assign addend = 38'({step_i, 15'h4000});

  if (Split) begin : gen_split
    // Three numbers become two with no carry chain, level after level.
    function automatic logic [75:0] compress(input logic [113:0] three);
      logic [37:0] a, b, c;
      {a, b, c} = three;
      compress  = {a ^ b ^ c, 38'(((a & b) | (a & c) | (b & c)) << 1)};
    endfunction

    logic [18*38-1:0] terms;
    logic [37:0]      a_q, b_q;
    logic [22:0]      sum;

    always_comb begin
      terms = {38'd0, addend, {16{38'd0}}};
      for (int i = 0; i < 16; i++) terms[38*i+:38] = multiplier_i[i] ? 38'(rate_i) << i : '0;
      for (int i = 0; i < 6; i++) terms[76*i+:76] = compress(terms[114*i+:114]);  // 12 are left
      for (int i = 0; i < 4; i++) terms[76*i+:76] = compress(terms[114*i+:114]);  // 8
      terms[227:0] = {terms[228+:76], compress(terms[114+:114]), compress(terms[0+:114])};
      terms[151:0] = {compress(terms[114+:114]), compress(terms[0+:114])};
      terms[113:0] = {terms[114+:38], compress(terms[0+:114])};
      terms[75:0]  = compress(terms[0+:114]);
    end

    always_ff @(posedge clk_i) begin
      if (load_i) {a_q, b_q} <= terms[75:0];
    end

    // Each byte takes its carry from a comparator of its own, as in wrap_pkg.
    assign sum[7:0]   = ~a_q[14:0] < b_q[14:0] ? a_q[22:15] - ~b_q[22:15] : a_q[22:15] + b_q[22:15];
    assign sum[15:8]  = ~a_q[22:0] < b_q[22:0] ? a_q[30:23] - ~b_q[30:23] : a_q[30:23] + b_q[30:23];
    assign sum[22:16] = ~a_q[30:0] < b_q[30:0] ? a_q[37:31] - ~b_q[37:31] : a_q[37:31] + b_q[37:31];
    assign rate_o     = limited(sum, min_mbps_i, max_mbps_i);
  end else begin : gen_whole
    always_ff @(posedge clk_i) begin
      if (load_i) begin
        rate_o <= limited(23'((38'(rate_i) * 38'(multiplier_i) + addend) >> 15), min_mbps_i,
                          max_mbps_i);
      end
    end
  end
endmodule
