// The first stage of nscc: what an ACK adds to the bytes received, its delay, and the mean delay.
module nscc_delay #(
  parameter int NumConnections = 1024
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  input  logic             enable_i,
  input  logic [15:0]      full_bytes_i,
  input  logic [19:0]      base_rtt_ns_i,
  input  logic [19:0]      target_ns_i,

  input  logic             advance_i,
  input  logic             valid_i,
  input  record_pkg::txn_t txn_i,

  output logic             valid_o,
  output record_pkg::txn_t txn_o
);
  typedef struct packed {
    logic        running;
    logic        has_total;
    logic [23:0] total;
    logic [19:0] base_rtt_ns;
    logic [27:0] mean_delay;
  } state_t;

  record_pkg::txn_t txn;
  state_t           state, state_d;

  connection_stage #(.NumConnections(NumConnections), .Width(74)) u_stage (
    .clk_i, .rst_ni, .advance_i, .valid_i, .txn_i, .valid_o, .txn_o(txn), .state_o(state),
    .state_i(state_d)
  );

  // A plain ACK has no total, and the first total that a connection sees may count from anywhere.
  logic [23:0] ahead, units;
  logic        is_stale;

  assign ahead    = txn.ev.total - state.total;
  assign is_stale = state.has_total && ahead[23];
  assign units    = !(txn.ev.has_total && state.has_total)
                  ? 24'((32'(txn.sack.newly_acked) * 32'(full_bytes_i) + 32'd128) >> 8)
                  : is_stale ? '0 : ahead;

  logic [31:0] queued_ns;
  logic [19:0] delay_ns, sample_ns;
  logic        starts, is_least, is_trim;

  assign starts    = !state.running || txn.ev.kind == record_pkg::EventOpen;
  assign is_least  = txn.signal.has_rtt && txn.signal.rtt_ns < 32'(state.base_rtt_ns);
  assign queued_ns = is_least ? '0 : txn.signal.rtt_ns - 32'(state.base_rtt_ns);
  assign delay_ns  = !txn.signal.has_rtt ? state.mean_delay[27:8]
                   : queued_ns[31:20] != '0 ? '1 : queued_ns[19:0];
  assign is_trim   = nscc_pkg::is_trim(txn.ev.trimmed, txn.timer.resend != record_pkg::CauseNone,
                                       txn.sack.in_order);
  // A long delay with no mark is one slow path's, which should not shrink the window of all.
  assign sample_ns = !txn.signal.has_rtt ? base_rtt_ns_i
                   : !txn.ev.c_flag && delay_ns > target_ns_i ? state.base_rtt_ns >> 2 : delay_ns;

  always_comb begin
    state_d = state;
    if (txn.ev.has_total) state_d.has_total = 1'b1;
    if (txn.ev.has_total && !is_stale) state_d.total = txn.ev.total;
    if (is_least) state_d.base_rtt_ns = txn.signal.rtt_ns[19:0];
    if (txn.signal.has_rtt || is_trim) begin  // with a weight of 205 / 2^14, or 0.0125
      state_d.mean_delay =
          28'((42'(state.mean_delay) * 42'd16179 + 42'({sample_ns, 8'd0}) * 42'd205) >> 14);
    end
    if (starts) begin
      state_d             = '0;
      state_d.base_rtt_ns = base_rtt_ns_i;
    end
    state_d.running = enable_i;
  end

  always_comb begin
    txn_o                  = txn;
    txn_o.nscc.action      = starts ? record_pkg::WindowStart : record_pkg::WindowHold;
    txn_o.nscc.new_units   = starts ? '0 : units[23:16] != '0 ? '1 : units[15:0];
    txn_o.nscc.delay_ns    = starts ? '0 : delay_ns;
    txn_o.nscc.base_rtt_ns = state_d.base_rtt_ns;
    txn_o.nscc.mean_delay  = state_d.mean_delay;
  end
endmodule
