// The last stage of nscc: the window itself, and the increase that has built up.
module nscc_window #(
  parameter int NumConnections = 1024
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  input  logic [15:0]      full_bytes_i,
  input  logic [19:0]      target_ns_i,
  input  logic [23:0]      fair_bytes_i,
  input  logic [19:0]      eta_bytes_i,
  input  logic [15:0]      fast_gain_i,

  input  logic             advance_i,
  input  logic             valid_i,
  input  record_pkg::txn_t txn_i,
  input  logic [23:0]      max_bytes_i,  // these five are nscc_period's
  input  logic [23:0]      gain_bytes_i,
  input  logic [23:0]      flight_bytes_i,
  input  logic [15:0]      achieved_units_i,
  input  logic             adds_eta_i,

  output logic             valid_o,
  output record_pkg::txn_t txn_o
);
  typedef struct packed {
    logic [23:0] window_bytes;
    logic [23:0] saved_bytes;  // the window before a penalty, or 0
    logic [31:0] increase;
    logic [15:0] calm_units;   // received with no queue
    logic        fast;
  } state_t;

  record_pkg::txn_t txn;
  state_t           state, state_d;

  connection_stage #(.NumConnections(NumConnections), .Width(97)) u_stage (
    .clk_i, .rst_ni, .advance_i, .valid_i, .txn_i, .valid_o, .txn_o(txn), .state_o(state),
    .state_i(state_d)
  );

  localparam logic [19:0] NoQueueNs = 20'd1000;

  // Input: all that does not need the window. The factor is 1 - 0.8 (D - T) / D, or 1/2.
  logic [35:0] ratio;
  logic [39:0] step_q;
  logic [29:0] fast_bytes_q;
  logic [23:0] max_bytes_q, flight_bytes_q, penalty_bytes_q, factor;
  logic [15:0] achieved_units_q, factor_q;
  logic        adds_eta_q, unused_ratio;

  logic [23:0] unit_bytes;

  quotient #(.Width(20)) u_ratio (
    .dividend_i(target_ns_i), .divisor_i(24'(txn_i.nscc.mean_delay[27:8])), .quotient_o(ratio)
  );

  assign unit_bytes   = txn_i.nscc.delay_ns >= target_ns_i ? fair_bytes_i : gain_bytes_i;
  assign factor       = 24'((25'(ratio[16:0]) * 25'd205) >> 8) + 24'd13056;
  assign unused_ratio = ^ratio[35:17];  // 0 when D is above T

  always_ff @(posedge clk_i) begin
    if (advance_i && valid_i) begin
      step_q <= 40'(unit_bytes) * 40'(txn_i.nscc.new_units);
      fast_bytes_q     <= 30'((32'(txn_i.nscc.new_units) * 32'(fast_gain_i)) >> 2);
      penalty_bytes_q  <= 24'(txn_i.ev.penalty) * 24'({txn_i.nscc.new_units, 1'b0});
      factor_q         <= factor[23:16] != '0 ? '1 : factor[15] ? factor[15:0] : 16'h8000;
      max_bytes_q      <= max_bytes_i;
      flight_bytes_q   <= flight_bytes_i;
      achieved_units_q <= achieved_units_i;
      adds_eta_q       <= adds_eta_i;
    end
  end

  record_pkg::window_action_e action;
  logic [47:0] applied;
  logic [40:0] sum, bytes;
  logic [31:0] increase;
  logic [23:0] window, resized;
  logic [15:0] calm_units;
  logic        is_calm, is_fast, builds_up;

  assign action     = txn.nscc.action;
  assign window     = state.window_bytes;
  assign is_calm    = txn.nscc.delay_ns < NoQueueNs;
  assign calm_units = is_calm ? nscc_pkg::add_units(state.calm_units, txn.nscc.new_units) : '0;
  assign is_fast    = action == record_pkg::WindowProportional && is_calm &&
                      (state.fast || {calm_units, 8'd0} > window);
  assign builds_up  = (action == record_pkg::WindowProportional && !is_fast) ||
                      action == record_pkg::WindowFair;
  assign sum        = 41'(state.increase) + 41'(step_q);
  assign increase   = !builds_up ? state.increase : sum[40:32] != '0 ? '1 : sum[31:0];

  quotient #(.Width(32)) u_applied (.dividend_i(increase), .divisor_i(window), .quotient_o(applied));

  always_comb begin
    case (action)
      record_pkg::WindowStart:      resized = max_bytes_q;
      record_pkg::WindowQuickAdapt: resized = {achieved_units_q, 8'd0};
      record_pkg::WindowDecrease:   resized = 24'((40'(window) * 40'(factor_q)) >> 16);
      record_pkg::WindowLoss:       resized = nscc_pkg::less(window, 28'(full_bytes_i));
      record_pkg::WindowPenalty:
        resized = nscc_pkg::less(window < flight_bytes_q ? window : flight_bytes_q,
                                 28'(penalty_bytes_q));
      record_pkg::WindowRestore:    resized = state.saved_bytes != '0 ? state.saved_bytes : window;
      default:                      resized = window;
    endcase
    bytes = 41'(resized) + (is_fast ? 41'(fast_bytes_q) : '0) +
            (txn.nscc.adjusts ? 41'(applied >> 8) : '0) +
            (txn.nscc.adjusts && adds_eta_q ? 41'(eta_bytes_i) : '0);
  end

  always_comb begin
    state_d          = state;
    state_d.increase = txn.nscc.adjusts || action == record_pkg::WindowIgnore ||
                       action == record_pkg::WindowQuickAdapt ? '0 : increase;
    if (action == record_pkg::WindowProportional) begin
      state_d.calm_units = calm_units;
      state_d.fast       = is_fast;
    end
    if (action == record_pkg::WindowCongested || action == record_pkg::WindowDecrease) begin
      state_d.calm_units = '0;
      state_d.fast       = 1'b0;
    end
    if (action == record_pkg::WindowPenalty && state.saved_bytes == '0) state_d.saved_bytes = window;
    if (action == record_pkg::WindowRestore) state_d.saved_bytes = '0;
    if (action == record_pkg::WindowStart) state_d = '0;
    state_d.window_bytes = bytes > 41'(max_bytes_q)  ? max_bytes_q
                         : bytes < 41'(full_bytes_i) ? 24'(full_bytes_i) : bytes[23:0];
  end

  always_comb begin
    txn_o                   = txn;
    txn_o.nscc.action       = is_fast ? record_pkg::WindowFast : action;
    txn_o.nscc.increase     = state_d.increase;
    txn_o.nscc.window_bytes = state_d.window_bytes;
  end
endmodule
