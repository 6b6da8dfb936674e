// Ultra Ethernet's sender window, in fixed point; docs/nscc.md has the equations. Each stage owns a
// part of the state and needs only what the stages before it found, so ACKs of one connection can
// follow each other with no stall. Latency is four cycles, at one event a cycle.
module nscc #(
  parameter int NumConnections = 1024
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  input  csr_pkg::config_t cfg_i,

  input  logic             valid_i,
  output logic             ready_o,
  input  record_pkg::txn_t txn_i,

  output logic             valid_o,
  input  logic             ready_i,
  output record_pkg::txn_t txn_o
);
  record_pkg::txn_t delay, flight, period, resized;
  logic [23:0] max_bytes, gain_bytes, flight_bytes;
  logic [15:0] full_bytes, achieved_units;
  logic        delay_valid, flight_valid, period_valid, adds_eta, unused_cfg;

  assign ready_o    = !valid_o || ready_i;
  assign full_bytes = 16'(cfg_i.mtu_bytes) + 16'(cfg_i.counted_beyond_payload);
  assign unused_cfg = ^cfg_i;

  nscc_delay #(.NumConnections(NumConnections)) u_delay (
    .clk_i, .rst_ni, .enable_i(cfg_i.cc_nscc), .full_bytes_i(full_bytes),
    .base_rtt_ns_i(cfg_i.nscc_base_rtt_ns), .target_ns_i(cfg_i.nscc_target_ns),
    .advance_i(ready_o), .valid_i, .txn_i, .valid_o(delay_valid), .txn_o(delay)
  );

  nscc_flight #(.NumConnections(NumConnections)) u_flight (
    .clk_i, .rst_ni, .full_bytes_i(full_bytes), .beyond_payload_i(cfg_i.counted_beyond_payload),
    .advance_i(ready_o), .valid_i(delay_valid), .txn_i(delay),
    .valid_o(flight_valid), .txn_o(flight)
  );

  nscc_period #(.NumConnections(NumConnections)) u_period (
    .clk_i, .rst_ni, .full_bytes_i(full_bytes), .base_rtt_ns_i(cfg_i.nscc_base_rtt_ns),
    .target_ns_i(cfg_i.nscc_target_ns), .max_rate_i(cfg_i.nscc_max_rate_q12),
    .alpha_i(cfg_i.nscc_alpha_q10), .spare_last_hop_i(cfg_i.cc_spare_last_hop),
    .advance_i(ready_o), .valid_i(flight_valid), .txn_i(flight),
    .valid_o(period_valid), .txn_o(period), .max_bytes_o(max_bytes), .gain_bytes_o(gain_bytes),
    .flight_bytes_o(flight_bytes), .achieved_units_o(achieved_units), .adds_eta_o(adds_eta)
  );

  nscc_window #(.NumConnections(NumConnections)) u_window (
    .clk_i, .rst_ni, .full_bytes_i(full_bytes), .target_ns_i(cfg_i.nscc_target_ns),
    .fair_bytes_i(cfg_i.nscc_fair_bytes), .eta_bytes_i(cfg_i.nscc_eta_bytes),
    .fast_gain_i(cfg_i.nscc_fast_q10),
    .advance_i(ready_o), .valid_i(period_valid), .txn_i(period), .max_bytes_i(max_bytes),
    .gain_bytes_i(gain_bytes), .flight_bytes_i(flight_bytes), .achieved_units_i(achieved_units),
    .adds_eta_i(adds_eta), .valid_o, .txn_o(resized)
  );

  // The stages compute whether or not NSCC is chosen.
  always_comb begin
    txn_o = resized;
    if (!cfg_i.cc_nscc || resized.sack.verdict != record_pkg::VerdictAccepted) txn_o.nscc = '0;
  end
endmodule
