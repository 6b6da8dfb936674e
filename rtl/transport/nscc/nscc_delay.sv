// The first stage of nscc: what an ACK adds to the bytes received, and its delay.
module nscc_delay #(
  parameter int NumConnections = 1024,
  parameter int RamParity      = 0
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  output logic             ram_error_o,
  input  logic             enable_i,
  input  logic [15:0]      full_bytes_i,
  input  logic [19:0]      base_rtt_ns_i,
  input  logic [19:0]      target_ns_i,

  input  logic             advance_i,
  input  logic             valid_i,
  input  record_pkg::txn_t txn_i,

  output logic             valid_o,
  output record_pkg::txn_t txn_o,
  output logic [19:0]      sample_ns_o  // for the mean delay
);
  typedef struct packed {
    logic        running;
    logic        has_total;
    logic [23:0] total;
    logic [19:0] base_rtt_ns;
  } state_t;

  record_pkg::txn_t txn;
  state_t           state, state_d;

  connection_stage #(.NumConnections(NumConnections), .Width($bits(state)), .RamParity(RamParity))
  u_stage (
    .clk_i, .rst_ni, .ram_error_o,
    .advance_i, .valid_i, .txn_i, .valid_o, .txn_o(txn), .state_o(state),
    .state_i(state_d)
  );

  // A plain ACK has no total, and the first total that a connection sees may count from anywhere.
  logic [23:0] acked_units_q, ahead, units;
  logic        is_stale;

  always_ff @(posedge clk_i) begin
    if (advance_i && valid_i) begin
      acked_units_q <= 24'((32'(txn_i.sack.newly_acked) * 32'(full_bytes_i) + 32'd128) >> 8);
    end
  end

  assign ahead    = txn.ev.total - state.total;
  assign is_stale = state.has_total && ahead[23];
  assign units    = !(txn.ev.has_total && state.has_total) ? acked_units_q : is_stale ? '0 : ahead;

  logic [31:0] queued_ns;
  logic [19:0] delay_ns;
  logic        starts, is_least;

  assign starts    = !state.running || txn.ev.kind == record_pkg::EventOpen;
  assign is_least  = txn.signal.has_rtt && txn.signal.rtt_ns < 32'(state.base_rtt_ns);
  assign queued_ns = is_least ? '0 : txn.signal.rtt_ns - 32'(state.base_rtt_ns);
  assign delay_ns  = queued_ns[31:20] != '0 ? '1 : queued_ns[19:0];

  // A long delay with no mark is one slow path's, which should not shrink the window of all.
  assign sample_ns_o = !txn.signal.has_rtt ? base_rtt_ns_i
                     : !txn.ev.c_flag && delay_ns > target_ns_i ? state.base_rtt_ns >> 2 : delay_ns;

  always_comb begin
    state_d = state;
    if (txn.ev.has_total) state_d.has_total = 1'b1;
    if (txn.ev.has_total && !is_stale) state_d.total = txn.ev.total;
    if (is_least) state_d.base_rtt_ns = txn.signal.rtt_ns[19:0];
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
    txn_o.nscc.delay_ns    = delay_ns;
    txn_o.nscc.base_rtt_ns = state_d.base_rtt_ns;
  end
endmodule
