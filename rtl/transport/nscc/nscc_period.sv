// The third stage of nscc: quick adapt, and which of the cases an ACK is. None of it needs the
// window itself.
module nscc_period #(
  parameter int NumConnections = 1024,
  parameter int RamParity      = 0
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  output logic             ram_error_o,
  input  logic [15:0]      full_bytes_i,
  input  logic [19:0]      base_rtt_ns_i,
  input  logic [19:0]      target_ns_i,
  input  logic [20:0]      max_rate_i,
  input  logic [19:0]      alpha_i,
  input  logic             spare_last_hop_i,

  input  logic             advance_i,
  input  logic             valid_i,
  input  record_pkg::txn_t txn_i,

  output logic             valid_o,
  output record_pkg::txn_t txn_o,
  output logic [23:0]      max_bytes_o,       // the largest window
  output logic [23:0]      gain_bytes_o,      // of a proportional increase
  output logic [23:0]      flight_bytes_o,
  output logic [15:0]      achieved_units_o,  // in the period that a quick adapt ends
  output logic             adds_eta_o
);
  typedef struct packed {
    logic [15:0] achieved_units;
    logic [15:0] unapplied_units;
    logic [23:0] ignored_bytes;
    logic        armed;  // a trim has come since the last quick adapt
    logic        has_period;
    logic [31:0] period_ns;
    logic [31:0] decreased_ns;
    logic [31:0] adjusted_ns;
  } state_t;

  record_pkg::txn_t txn;
  state_t           state, state_d;

  connection_stage #(.NumConnections(NumConnections), .Width($bits(state)), .RamParity(RamParity))
  u_stage (
    .clk_i, .rst_ni, .ram_error_o,
    .advance_i, .valid_i, .txn_i, .valid_o, .txn_o(txn), .state_o(state),
    .state_i(state_d)
  );

  logic [39:0] gain_at_no_delay_q;
  logic [23:0] max_bytes_q;

  assign max_bytes_o = max_bytes_q < 24'(full_bytes_i) ? 24'(full_bytes_i) : max_bytes_q;

  always_ff @(posedge clk_i) begin
    gain_at_no_delay_q <= 40'(alpha_i) * 40'(target_ns_i);
    if (advance_i && valid_i) begin
      max_bytes_q  <= nscc_pkg::capped(30'((42'(txn_i.nscc.base_rtt_ns) * 42'(max_rate_i)) >> 12));
      gain_bytes_o <= nscc_pkg::capped(
          30'((gain_at_no_delay_q - 40'(alpha_i) * 40'(txn_i.nscc.delay_ns)) >> 10));
    end
  end

  record_pkg::window_action_e action;
  logic [31:0] now_ns;
  logic [28:0] flight_bytes;  // signed
  logic [23:0] passed_bytes, ignored_bytes;
  logic [15:0] unapplied_units;
  logic declared, is_trim, is_loss, is_ack, is_pushed_back, adapts, ignores, closes, fires;
  logic is_delayed, decreases, adjusts;

  assign now_ns         = txn.ev.now_ns;
  assign declared       = txn.timer.resend != record_pkg::CauseNone;
  assign is_trim        = nscc_pkg::is_trim(txn.ev.trimmed, declared, txn.sack.in_order);
  assign is_loss        = is_trim || declared;
  assign is_pushed_back = txn.ev.penalty != '0 || txn.ev.restore;
  assign is_ack         = txn.ev.kind == record_pkg::EventAck && !txn.ev.probe && !is_pushed_back;

  assign flight_bytes     = 29'(txn.nscc.unreceived_bytes) -
                            29'(txn.nscc.waiting) * 29'(full_bytes_i);
  assign flight_bytes_o   = $signed(flight_bytes) < 0 ? '0 : flight_bytes[23:0];
  assign achieved_units_o = nscc_pkg::add_units(state.achieved_units, txn.nscc.new_units);
  assign unapplied_units  = nscc_pkg::add_units(state.unapplied_units, txn.nscc.new_units);
  assign passed_bytes     = is_loss ? 24'(full_bytes_i) : {txn.nscc.new_units, 8'd0};
  assign ignored_bytes    = state.ignored_bytes > passed_bytes ? state.ignored_bytes - passed_bytes
                                                               : '0;

  assign adapts  = is_trim || is_ack;
  assign ignores = adapts && state.ignored_bytes > passed_bytes &&
                   (txn.ev.c_flag || txn.ev.trimmed);
  assign closes  = adapts && !ignores &&
                   (!state.has_period || 32'(now_ns - state.period_ns) >=
                                         32'(txn.nscc.base_rtt_ns) + 32'(target_ns_i));
  assign fires   = closes && state.has_period &&
                   (state.armed || is_trim || 22'(txn.nscc.delay_ns) > {target_ns_i, 2'd0}) &&
                   {achieved_units_o, 8'd0} < max_bytes_o >> 3;

  assign is_delayed = txn.nscc.delay_ns >= target_ns_i;
  assign decreases  = txn.nscc.mean_delay[27:8] > target_ns_i &&
                      32'(now_ns - state.decreased_ns) > 32'(txn.nscc.base_rtt_ns);
  assign adds_eta_o = 32'(now_ns - state.adjusted_ns) >= 32'(base_rtt_ns_i);

  always_comb begin
    action = record_pkg::WindowHold;
    if (txn.nscc.action == record_pkg::WindowStart) action = record_pkg::WindowStart;
    else if (ignores)              action = record_pkg::WindowIgnore;
    else if (fires)                action = record_pkg::WindowQuickAdapt;
    else if (is_loss)              action = txn.ev.last_hop && spare_last_hop_i
                                          ? record_pkg::WindowHold : record_pkg::WindowLoss;
    else if (txn.ev.penalty != '0) action = record_pkg::WindowPenalty;
    else if (txn.ev.restore)       action = record_pkg::WindowRestore;
    else if (is_ack && !txn.ev.c_flag) action = is_delayed ? record_pkg::WindowFair
                                                           : record_pkg::WindowProportional;
    else if (is_ack && is_delayed) action = decreases ? record_pkg::WindowDecrease
                                                      : record_pkg::WindowCongested;
  end

  // A decrease leaves this to the next ACK, so that no event needs two products in series.
  assign adjusts = is_ack && !ignores && !fires && action != record_pkg::WindowStart &&
                   action != record_pkg::WindowDecrease &&
                   (adds_eta_o || {unapplied_units, 8'd0} > 24'({full_bytes_i, 3'd0}));

  always_comb begin
    state_d                 = state;
    state_d.achieved_units  = closes ? '0 : achieved_units_o;
    state_d.unapplied_units = ignores || fires || adjusts ? '0 : unapplied_units;
    state_d.ignored_bytes   = fires ? flight_bytes_o : ignored_bytes;
    state_d.armed           = (state.armed || is_trim) && !fires;
    if (closes) begin
      state_d.has_period = 1'b1;
      state_d.period_ns  = now_ns;
    end
    if (action == record_pkg::WindowDecrease) state_d.decreased_ns = now_ns;
    if (adjusts && adds_eta_o) state_d.adjusted_ns = now_ns;
    if (action == record_pkg::WindowStart) begin
      state_d              = '0;
      state_d.decreased_ns = now_ns;
      state_d.adjusted_ns  = now_ns;
    end
  end

  always_comb begin
    txn_o                     = txn;
    txn_o.nscc.action         = action;
    txn_o.nscc.adjusts        = adjusts;
    txn_o.nscc.achieved_units = state_d.achieved_units;
    txn_o.nscc.ignored_bytes  = state_d.ignored_bytes;
  end
endmodule
