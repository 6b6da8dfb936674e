// Beside nscc_flight, in the second stage of nscc: the mean delay, which also stands in for the
// delay of an event that has no sample.
module nscc_mean #(
  parameter int NumConnections = 1024,
  parameter int RamParity      = 0
) (
  input  logic                              clk_i,
  input  logic                              rst_ni,
  output logic                              ram_error_o,

  input  logic                              enters_i,  // an event, with the next two
  input  logic [$clog2(NumConnections)-1:0] slot_i,
  input  logic [19:0]                       sample_ns_i,

  input  logic                              leaves_i,
  input  record_pkg::txn_t                  txn_i,  // the event in the stage
  output record_pkg::txn_t                  txn_o
);
  logic [27:0] mean, mean_d;  // in 1/256 ns
  logic        starts, is_trim, unused_ready;

  state_ram #(.Depth(NumConnections), .Width($bits(mean)), .RamParity(RamParity)) u_state (
    .clk_i, .rst_ni, .ram_error_o, .ready_o(unused_ready),
    .read_i(enters_i), .read_addr_i(slot_i), .read_data_o(mean),
    .write_i(leaves_i && txn_i.sack.verdict == record_pkg::VerdictAccepted),
    .write_addr_i($clog2(NumConnections)'(txn_i.lookup.slot)), .write_data_i(mean_d)
  );

  logic [19:0] sample_ns_q;

  always_ff @(posedge clk_i) begin
    if (enters_i) sample_ns_q <= sample_ns_i;
  end

  localparam logic [41:0] SampleWeight = 42'd205;  // of 2^14, which is 0.0125
  localparam logic [41:0] MeanWeight = 42'd16384 - SampleWeight;

  logic [27:0] blended;

  assign blended = 28'((42'({sample_ns_q, 8'd0}) * SampleWeight + 42'(mean) * MeanWeight) >> 14);
  assign starts  = txn_i.nscc.action == record_pkg::WindowStart;
  assign is_trim = nscc_pkg::is_trim(txn_i.ev.trimmed, txn_i.timer.resend != record_pkg::CauseNone,
                                     txn_i.sack.in_order);
  assign mean_d  = starts ? '0 : txn_i.signal.has_rtt || is_trim ? blended : mean;

  always_comb begin
    txn_o                 = txn_i;
    txn_o.nscc.mean_delay = mean_d;
    txn_o.nscc.delay_ns   = starts ? '0 : txn_i.signal.has_rtt ? txn_i.nscc.delay_ns : mean[27:8];
  end
endmodule
