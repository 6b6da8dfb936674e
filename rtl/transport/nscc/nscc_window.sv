// The last stage of nscc: the window itself. Every case is one product and three terms, so the
// cases share a multiplier.
module nscc_window #(
  parameter int NumConnections = 1024,
  parameter int RamParity      = 0
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  output logic             ram_error_o,
  input  logic [15:0]      full_bytes_i,
  input  logic [19:0]      eta_bytes_i,
  input  logic [15:0]      fast_gain_i,

  input  logic             advance_i,
  input  logic             valid_i,
  input  record_pkg::txn_t txn_i,
  input  logic [23:0]      max_bytes_i,  // these four are nscc_period's
  input  logic [23:0]      flight_bytes_i,
  input  logic [15:0]      achieved_units_i,
  input  logic             adds_eta_i,

  output logic             valid_o,
  output record_pkg::txn_t txn_o,           // as it came
  output logic [23:0]      window_bytes_o,  // before the event; the rest go with it
  input  logic             is_fast_i,
  input  logic [31:0]      fast_increase_i,
  input  logic [31:0]      increase_i,  // unless fast
  input  logic [15:0]      factor_i,
  output logic [23:0]      resized_bytes_o
);
  typedef struct packed {
    logic [23:0] window_bytes;
    logic [23:0] saved_bytes;  // the window before a penalty, or 0
  } state_t;

  state_t state, state_d;

  connection_stage #(.NumConnections(NumConnections), .Width($bits(state)), .RamParity(RamParity))
  u_stage (
    .clk_i, .rst_ni, .ram_error_o, .advance_i, .valid_i, .txn_i, .valid_o, .txn_o, .state_o(state),
    .state_i(state_d)
  );

  logic [23:0] fast_bytes_q, max_bytes_q, flight_bytes_q, penalty_bytes_q;
  logic [15:0] achieved_units_q;
  logic        adds_eta_q;

  always_ff @(posedge clk_i) begin
    if (advance_i && valid_i) begin
      fast_bytes_q     <= nscc_pkg::capped(30'((32'(txn_i.nscc.new_units) * 32'(fast_gain_i)) >> 2));
      penalty_bytes_q  <= 24'(txn_i.ev.penalty) * 24'({txn_i.nscc.new_units, 1'b0});
      max_bytes_q      <= max_bytes_i;
      flight_bytes_q   <= flight_bytes_i;
      achieved_units_q <= achieved_units_i;
      adds_eta_q       <= adds_eta_i;
    end
  end

  // The terms: first + added - taken.
  record_pkg::window_action_e action;
  logic [24:0] added;
  logic [23:0] window, first, taken;

  assign action         = txn_o.nscc.action;
  assign window         = state.window_bytes;
  assign window_bytes_o = window;

  always_comb begin
    first = window;
    added = (is_fast_i ? 25'(fast_bytes_q) : '0) +
            (txn_o.nscc.adjusts && adds_eta_q ? 25'(eta_bytes_i) : '0);
    taken = '0;
    case (action)
      record_pkg::WindowStart:      first = max_bytes_q;
      record_pkg::WindowQuickAdapt: first = {achieved_units_q, 8'd0};
      record_pkg::WindowDecrease:   first = '0;
      record_pkg::WindowRestore:    if (state.saved_bytes != '0) first = state.saved_bytes;
      record_pkg::WindowLoss:       {added, taken} = {25'd0, 24'(full_bytes_i)};
      record_pkg::WindowPenalty: begin
        if (flight_bytes_q < window) first = flight_bytes_q;
        {added, taken} = {25'd0, penalty_bytes_q};
      end
      default: ;
    endcase
  end

  // The product: the window times the factor, or the increase over 256 windows. A dividend of more
  // than 40 bits exceeds every largest window.
  logic [54:0] dividend;
  logic [39:0] multiplicand;
  logic [31:0] increase;
  logic [26:0] gross, net;
  logic [24:0] product;
  logic [15:0] reciprocal, multiplier;
  logic [4:0]  shift;
  logic        decreases, is_above, is_below;

  reciprocal u_reciprocal (.divisor_i(window), .shift_o(shift), .reciprocal_o(reciprocal));

  assign decreases    = action == record_pkg::WindowDecrease;
  assign increase     = is_fast_i ? fast_increase_i : increase_i;
  assign dividend     = txn_o.nscc.adjusts ? 55'(increase) << shift : '0;
  assign multiplicand = decreases ? 40'({window, 15'd0}) : dividend[39:0];
  assign multiplier   = decreases ? factor_i : reciprocal;
  assign product      = 25'((56'(multiplicand) * 56'(multiplier)) >> 31);
  assign gross        = 27'(first) + 27'(added) + 27'(product);
  assign net          = gross > 27'(taken) ? gross - 27'(taken) : '0;
  assign is_above     = dividend[54:40] != '0 || net > 27'(max_bytes_q);
  assign is_below     = net <= 27'(full_bytes_i);

  always_comb begin
    state_d = state;
    if (action == record_pkg::WindowPenalty && state.saved_bytes == '0) state_d.saved_bytes = window;
    if (action == record_pkg::WindowRestore || action == record_pkg::WindowStart) begin
      state_d.saved_bytes = '0;
    end
    state_d.window_bytes = is_above ? max_bytes_q : is_below ? 24'(full_bytes_i) : net[23:0];
  end

  assign resized_bytes_o = state_d.window_bytes;
endmodule
