// The latest multiple of the tick period that the time port has reached. Its stride doubles while
// it is behind, so after the clock was stopped it catches up in a few dozen cycles. The time port
// must not run more than 2^29 ns ahead of it.
module tick_clock (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic [31:0] now_ns_i,
  input  logic [26:0] period_ns_i,

  output logic [31:0] tick_ns_o,
  output logic        ticks_o,    // tick_ns_o moves at this edge
  output logic        settled_o,  // tick_ns_o is up to date, and next_ns_o is the next tick
  output logic [31:0] next_ns_o
);
  logic [31:0] stride_q;
  logic [26:0] period_q;
  logic        restart, is_shortest;

  assign restart     = period_q != period_ns_i;
  assign is_shortest = stride_q == 32'(period_q);
  assign ticks_o     = !restart && !wrap_pkg::is_before(now_ns_i, next_ns_o);
  assign settled_o   = !restart && !ticks_o && is_shortest;

  logic [31:0] stride_d, tick_ns_d;

  assign tick_ns_d = ticks_o ? next_ns_o : tick_ns_o;
  assign stride_d  = restart ? 32'(period_ns_i) : ticks_o ? stride_q << 1 : stride_q >> 1;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      period_q  <= '0;
      stride_q  <= '0;
      tick_ns_o <= '0;
      next_ns_o <= '0;
    end else if (!settled_o) begin
      period_q  <= period_ns_i;
      stride_q  <= stride_d;
      tick_ns_o <= tick_ns_d;
      next_ns_o <= tick_ns_d + stride_d;
    end
  end
endmodule
