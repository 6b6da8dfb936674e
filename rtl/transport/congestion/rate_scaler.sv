// rate x multiplier / 32768 + step, rounded and kept within the limits, one cycle after load_i.
// Without Split, rate_o comes straight from a register. With it, the register lies behind the
// multiplication, and the sum and the limits follow it.
module rate_scaler #(
  parameter bit Split = 1'b0
) (
  input  logic        clk_i,
  input  logic [20:0] min_mbps_i,
  input  logic [20:0] max_mbps_i,
  input  logic        limit_step_i,  // a low rate changes gently

  input  logic        load_i,
  input  logic [20:0] rate_i,
  input  logic [15:0] multiplier_i,
  input  logic [15:0] step_i,
  output logic [20:0] rate_o
);
  localparam logic [15:0] One = 16'h8000;

  function automatic logic [20:0] limited(input logic [22:0] rate, input logic [20:0] low,
                                          input logic [20:0] high);
    limited = rate > 23'(high) ? high : rate < 23'(low) ? low : rate[20:0];
  endfunction

  logic [37:0] addend;
  logic [15:0] step, multiplier;
  logic [1:0]  softening;

  // A slow connection hears of the queue only once a packet, long after it has drained. Were many
  // of them to halve their rates, the link would idle.
  assign softening  = rate_i < max_mbps_i >> 8 ? 2'd3
                    : rate_i < max_mbps_i >> 7 ? 2'd2 : 2'(rate_i < max_mbps_i >> 6);
  assign multiplier = limit_step_i && multiplier_i < One ? One - ((One - multiplier_i) >> softening)
                                                         : multiplier_i;
  assign step       = limit_step_i && rate_i[20:3] < 18'(step_i) ? rate_i[18:3] + 1'b1 : step_i;
  assign addend     = 38'({step, 15'h4000});

  if (Split) begin : gen_split
    logic [37:0] product_q, addend_q;

    always_ff @(posedge clk_i) begin
      if (load_i) begin
        product_q <= 38'(rate_i) * 38'(multiplier);
        addend_q  <= addend;
      end
    end

    assign rate_o = limited(23'((product_q + addend_q) >> 15), min_mbps_i, max_mbps_i);
  end else begin : gen_whole
    always_ff @(posedge clk_i) begin
      if (load_i) begin
        rate_o <= limited(23'((38'(rate_i) * 38'(multiplier) + addend) >> 15), min_mbps_i,
                          max_mbps_i);
      end
    end
  end
endmodule
