// The last stage of nscc: the window itself. Every case is one product plus three terms, so that
// the loop through the window holds one adder.
module nscc_window #(
  parameter int NumConnections = 1024
) (
  input  logic             clk_i,
  input  logic             rst_ni,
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
  localparam logic [5:0] Point = 6'd31, Sign = 6'd58;  // of the sum

  typedef struct packed {
    logic [23:0] window_bytes;
    logic [23:0] saved_bytes;  // the window before a penalty, or 0
  } state_t;

  state_t state, state_d;

  connection_stage #(.NumConnections(NumConnections), .Width(48)) u_stage (
    .clk_i, .rst_ni, .advance_i, .valid_i, .txn_i, .valid_o, .txn_o, .state_o(state),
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

  function automatic logic [63:0] fixed(input logic [23:0] bytes);
    fixed = 64'(bytes) << Point;
  endfunction

  // The terms. ~x is -x - 1, and the third term gives the 1 back.
  record_pkg::window_action_e action;
  logic [63:0] second, third;
  logic [23:0] window, first;

  assign action         = txn_o.nscc.action;
  assign window         = state.window_bytes;
  assign window_bytes_o = window;

  always_comb begin
    first  = window;
    second = is_fast_i ? fixed(fast_bytes_q) : '0;
    third  = txn_o.nscc.adjusts && adds_eta_q ? fixed(24'(eta_bytes_i)) : '0;
    case (action)
      record_pkg::WindowStart:      first = max_bytes_q;
      record_pkg::WindowQuickAdapt: first = {achieved_units_q, 8'd0};
      record_pkg::WindowDecrease:   first = '0;
      record_pkg::WindowRestore:    if (state.saved_bytes != '0) first = state.saved_bytes;
      record_pkg::WindowLoss:       {second, third} = {~fixed(24'(full_bytes_i)), 64'd1};
      record_pkg::WindowPenalty: begin
        if (flight_bytes_q < window) first = flight_bytes_q;
        {second, third} = {~fixed(penalty_bytes_q), 64'd1};
      end
      default: ;
    endcase
  end

  // The product: the window times the factor, or the increase over 256 windows. A dividend of more
  // than 40 bits exceeds every largest window.
  logic [127:0] sum;
  logic [54:0]  dividend;
  logic [15:0]  reciprocal;
  logic [4:0]   shift;
  logic         decreases, is_above, is_below;

  reciprocal u_reciprocal (.divisor_i(window), .shift_o(shift), .reciprocal_o(reciprocal));

  assign decreases = action == record_pkg::WindowDecrease;
  // Both are shifted, since is_fast_i comes later than the shift.
  assign dividend  = !txn_o.nscc.adjusts ? '0
                   : is_fast_i ? 55'(fast_increase_i) << shift : 55'(increase_i) << shift;

  product_tree u_sum (
    .a_i(decreases ? fixed(window) >> 16 : 64'(dividend[39:0])),
    .b_i(decreases ? factor_i : reciprocal),
    .addends_i(adder_pkg::compress(fixed(first), second, third)), .pair_o(sum)
  );

  // Whether the sum, rounded down, is at most `bytes`.
  function automatic logic is_at_most(input logic [127:0] pair, input logic [23:0] bytes);
    is_at_most = adder_pkg::sum_bit(
        adder_pkg::compress(pair[127:64], pair[63:0], ~(64'(bytes)) << Point), Sign);
  endfunction

  assign is_above = dividend[54:40] != '0 || !is_at_most(sum, max_bytes_q);
  assign is_below = is_at_most(sum, 24'(full_bytes_i));

  always_comb begin
    state_d = state;
    if (action == record_pkg::WindowPenalty && state.saved_bytes == '0) state_d.saved_bytes = window;
    if (action == record_pkg::WindowRestore || action == record_pkg::WindowStart) begin
      state_d.saved_bytes = '0;
    end
    state_d.window_bytes = is_above ? max_bytes_q
                         : is_below ? 24'(full_bytes_i) : 24'(adder_pkg::sum_from(sum, Point));
  end

  assign resized_bytes_o = state_d.window_bytes;
endmodule
