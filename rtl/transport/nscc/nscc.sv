// Ultra Ethernet's sender window, in fixed point; docs/design/congestion.md has the equations. Each stage owns a
// part of the state and needs only what the stages before it found, so ACKs of one connection can
// follow each other with no stall. Latency is four cycles, at one event a cycle.
module nscc #(
  parameter int NumConnections = 1024,
  parameter int RamParity      = 0
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  output logic             ram_error_o,
  input  csr_pkg::config_t cfg_i,

  input  logic             valid_i,
  output logic             ready_o,
  input  record_pkg::txn_t txn_i,

  output logic             valid_o,
  input  logic             ready_i,
  output record_pkg::txn_t txn_o
);
  localparam int SlotWidth = $clog2(NumConnections);

  logic [5:0] ram_errors;
  assign ram_error_o = |ram_errors;

  record_pkg::txn_t delay, flight, mean, period, fourth;
  logic [31:0] old_increase, increase, kept_increase;
  logic [23:0] max_bytes, gain_bytes, flight_bytes, window_bytes, resized_bytes;
  logic [19:0] sample_ns;
  logic [15:0] full_bytes_q, achieved_units, factor;
  logic        delay_valid, flight_valid, period_valid, adds_eta, is_fast, unused_cfg;

  assign ready_o    = !valid_o || ready_i;
  assign unused_cfg = ^cfg_i;

  // A cycle late is in time: settings change only while the pipeline is empty.
  always_ff @(posedge clk_i) begin
    full_bytes_q <= 16'(cfg_i.mtu_bytes) + 16'(cfg_i.counted_beyond_payload);
  end

  nscc_delay #(.NumConnections(NumConnections), .RamParity(RamParity)) u_delay (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[0]),
    .enable_i(cfg_i.cc_nscc), .full_bytes_i(full_bytes_q),
    .base_rtt_ns_i(cfg_i.nscc_base_rtt_ns), .target_ns_i(cfg_i.nscc_target_ns),
    .advance_i(ready_o), .valid_i, .txn_i, .valid_o(delay_valid), .txn_o(delay),
    .sample_ns_o(sample_ns)
  );

  nscc_flight #(.NumConnections(NumConnections), .RamParity(RamParity)) u_flight (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[1]),
    .full_bytes_i(full_bytes_q), .beyond_payload_i(cfg_i.counted_beyond_payload),
    .advance_i(ready_o), .valid_i(delay_valid), .txn_i(delay),
    .valid_o(flight_valid), .txn_o(flight)
  );

  nscc_mean #(.NumConnections(NumConnections), .RamParity(RamParity)) u_mean (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[2]),
    .enters_i(ready_o && delay_valid), .slot_i(SlotWidth'(delay.lookup.slot)),
    .sample_ns_i(sample_ns), .leaves_i(ready_o && flight_valid), .txn_i(flight), .txn_o(mean)
  );

  nscc_period #(.NumConnections(NumConnections), .RamParity(RamParity)) u_period (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[3]),
    .full_bytes_i(full_bytes_q), .base_rtt_ns_i(cfg_i.nscc_base_rtt_ns),
    .target_ns_i(cfg_i.nscc_target_ns), .max_rate_i(cfg_i.nscc_max_rate_q12),
    .alpha_i(cfg_i.nscc_alpha_q10), .spare_last_hop_i(cfg_i.cc_spare_last_hop),
    .advance_i(ready_o), .valid_i(flight_valid), .txn_i(mean),
    .valid_o(period_valid), .txn_o(period), .max_bytes_o(max_bytes), .gain_bytes_o(gain_bytes),
    .flight_bytes_o(flight_bytes), .achieved_units_o(achieved_units), .adds_eta_o(adds_eta)
  );

  nscc_factor u_factor (
    .clk_i, .enters_i(ready_o ? {period_valid, flight_valid} : '0),
    .target_ns_i(cfg_i.nscc_target_ns), .mean_delay_ns_i(mean.nscc.mean_delay[27:8]),
    .factor_o(factor)
  );

  nscc_increase #(.NumConnections(NumConnections), .RamParity(RamParity)) u_increase (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[4]),
    .target_ns_i(cfg_i.nscc_target_ns), .fair_bytes_i(cfg_i.nscc_fair_bytes),
    .advance_i(ready_o), .valid_i({valid_o, period_valid, flight_valid}),
    .second_slot_i(SlotWidth'(flight.lookup.slot)), .third_i(period), .gain_bytes_i(gain_bytes),
    .fourth_i(fourth), .window_bytes_i(window_bytes),
    .is_fast_o(is_fast), .before_o(old_increase), .after_o(increase), .kept_o(kept_increase)
  );

  nscc_window #(.NumConnections(NumConnections), .RamParity(RamParity)) u_window (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[5]),
    .full_bytes_i(full_bytes_q), .eta_bytes_i(cfg_i.nscc_eta_bytes),
    .fast_gain_i(cfg_i.nscc_fast_q10),
    .advance_i(ready_o), .valid_i(period_valid), .txn_i(period), .max_bytes_i(max_bytes),
    .flight_bytes_i(flight_bytes), .achieved_units_i(achieved_units), .adds_eta_i(adds_eta),
    .valid_o, .txn_o(fourth), .window_bytes_o(window_bytes), .is_fast_i(is_fast),
    .fast_increase_i(old_increase), .increase_i(increase), .factor_i(factor),
    .resized_bytes_o(resized_bytes)
  );

  // The stages compute whether or not NSCC is chosen.
  always_comb begin
    txn_o                   = fourth;
    txn_o.nscc.increase     = kept_increase;
    txn_o.nscc.window_bytes = resized_bytes;
    if (is_fast) txn_o.nscc.action = record_pkg::WindowFast;
    if (!cfg_i.cc_nscc || fourth.sack.verdict != record_pkg::VerdictAccepted) txn_o.nscc = '0;
  end
endmodule
