// The increase that builds up between two adjustments of the window, and fast increase. Its sums
// are made in the third stage of nscc, and the fourth, which has the window, only picks among them.
module nscc_increase #(
  parameter int NumConnections = 1024,
  parameter int RamParity      = 0
) (
  input  logic                              clk_i,
  input  logic                              rst_ni,
  output logic                              ram_error_o,
  input  logic [19:0]                       target_ns_i,
  input  logic [23:0]                       fair_bytes_i,

  input  logic                              advance_i,
  input  logic [2:0]                        valid_i,  // of the second, third and fourth stage
  input  logic [$clog2(NumConnections)-1:0] second_slot_i,
  input  record_pkg::txn_t                  third_i,
  input  logic [23:0]                       gain_bytes_i,  // in the third
  input  record_pkg::txn_t                  fourth_i,
  input  logic [23:0]                       window_bytes_i,  // before the fourth's event

  output logic                              is_fast_o,
  output logic [31:0]                       before_o,  // the increase before the fourth's event,
  output logic [31:0]                       after_o,   // after it unless it is fast,
  output logic [31:0]                       kept_o     // and what is left for the next
);
  localparam int          SlotWidth = $clog2(NumConnections);
  localparam logic [19:0] NoQueueNs = 20'd1000;

  typedef struct packed {
    logic [31:0] increase;
    logic [15:0] calm_units;  // received with no queue
    logic        fast;
  } state_t;

  state_t stored, current, state_q, state_d;
  logic   stores, unused_ready, unused_fields;

  assign stores        = valid_i[2] && fourth_i.sack.verdict == record_pkg::VerdictAccepted;
  assign current       = stores && fourth_i.lookup.slot == third_i.lookup.slot ? state_d : stored;
  assign unused_fields = ^{third_i, fourth_i};

  state_ram #(.Depth(NumConnections), .Width($bits(stored)), .RamParity(RamParity)) u_state (
    .clk_i, .rst_ni, .ram_error_o, .ready_o(unused_ready),
    .read_i(advance_i && valid_i[0]), .read_addr_i(second_slot_i), .read_data_o(stored),
    .write_i(advance_i && stores), .write_addr_i(SlotWidth'(fourth_i.lookup.slot)),
    .write_data_i(state_d)
  );

  // The third stage.
  logic [40:0] sum;
  logic [31:0] sum_q;
  logic [23:0] unit_bytes;
  logic [15:0] calm_units_q;
  logic        is_calm, is_calm_q;

  assign unit_bytes = third_i.nscc.delay_ns >= target_ns_i ? fair_bytes_i : gain_bytes_i;
  assign sum        = 41'(unit_bytes) * 41'(third_i.nscc.new_units) + 41'(current.increase);
  assign is_calm    = third_i.nscc.delay_ns < NoQueueNs;

  always_ff @(posedge clk_i) begin
    if (advance_i && valid_i[1]) begin
      state_q      <= current;
      sum_q        <= sum[40:32] != '0 ? '1 : sum[31:0];
      is_calm_q    <= is_calm;
      calm_units_q <= is_calm ? nscc_pkg::add_units(current.calm_units, third_i.nscc.new_units) : '0;
    end
  end

  // The fourth.
  record_pkg::window_action_e action;

  assign action    = fourth_i.nscc.action;
  assign is_fast_o = action == record_pkg::WindowProportional && is_calm_q &&
                     (state_q.fast || {calm_units_q, 8'd0} > window_bytes_i);
  assign before_o  = state_q.increase;
  assign after_o   = action == record_pkg::WindowProportional || action == record_pkg::WindowFair
                   ? sum_q : before_o;
  assign kept_o    = state_d.increase;

  always_comb begin
    state_d          = state_q;
    state_d.increase = fourth_i.nscc.adjusts || action == record_pkg::WindowIgnore ||
                       action == record_pkg::WindowQuickAdapt ? '0 : is_fast_o ? before_o : after_o;
    if (action == record_pkg::WindowProportional) begin
      state_d.calm_units = calm_units_q;
      state_d.fast       = is_fast_o;
    end
    if (action == record_pkg::WindowCongested || action == record_pkg::WindowDecrease) begin
      state_d.calm_units = '0;
      state_d.fast       = 1'b0;
    end
    if (action == record_pkg::WindowStart) state_d = '0;
  end
endmodule
