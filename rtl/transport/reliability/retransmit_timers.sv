// A timer for each outstanding message, and resends on timeouts, SACK evidence and NACKs.
// The wheel and ACKs with holes start walks over a window. A step only proposes a resend, which
// passes the arbiter as an event of its own: so no block has to reach back into an earlier one.
module retransmit_timers #(
  parameter int NumConnections = 1024,
  parameter int PoolPackets    = 8192
) (
  input  logic               clk_i,
  input  logic               rst_ni,
  input  logic [31:0]        now_ns_i,
  input  logic [26:0]        tick_period_ns_i,
  input  logic [7:0]         max_retries_i,
  input  logic               fast_i,
  input  logic               by_firmware_i,
  input  logic [1:0]         reorder_shift_i,
  input  logic [29:0]        reorder_min_ns_i,
  input  logic [29:0]        reorder_max_ns_i,
  input  logic [29:0]        probe_ns_i,
  input  logic               spread_i,
  input  logic               extension_i,

  input  logic               valid_i,
  output logic               ready_o,
  input  record_pkg::txn_t   txn_i,

  output logic               valid_o,
  input  logic               ready_i,
  output record_pkg::txn_t   txn_o,

  input  logic               hint_valid_i,  // an event leaves sack_bitmap
  input  record_pkg::txn_t   hint_i,

  output logic               walk_valid_o,
  input  logic               walk_ready_i,
  output logic               walk_urgent_o,
  output record_pkg::event_t walk_o,

  output logic               resend_valid_o,
  input  logic               resend_ready_i,
  output record_pkg::event_t resend_o,

  output logic               idle_o,
  output logic [31:0]        wake_ns_o
);
  localparam int SlotWidth = $clog2(NumConnections);
  // Steps stop when the queue is half full; fewer than the other half fit in the pipeline.
  localparam int MaxProposals = 32;

  logic                 commits, due_valid, due_ready, holes_valid, holes_ready;
  logic                 wheel_idle, walker_idle, resend_expiry, resend_whole, holes_whole;
  record_pkg::resend_cause_e resend_cause;
  logic [SlotWidth-1:0] slot, due_slot, holes_slot, resend_slot;
  logic [SlotWidth:0]   unused_holes;
  logic [31:0]          tick_ns, resend_psn, resend_sent_ns;
  logic [5:0]           proposals;

  assign commits = valid_o && ready_i;
  assign slot    = SlotWidth'(txn_o.lookup.slot);
  assign idle_o  = wheel_idle && walker_idle && !holes_valid && !resend_valid_o;

  loss_detector #(.NumConnections(NumConnections), .PoolPackets(PoolPackets)) u_detector (
    .clk_i, .rst_ni, .max_retries_i, .fast_i, .by_firmware_i, .reorder_shift_i,
    .reorder_min_ns_i, .reorder_max_ns_i, .probe_ns_i, .spread_i, .extension_i,
    .valid_i, .ready_o, .txn_i, .valid_o, .ready_i, .txn_o
  );

  timer_wheel #(.NumConnections(NumConnections)) u_wheel (
    .clk_i, .rst_ni, .now_ns_i, .period_ns_i(tick_period_ns_i),
    .arm_i(commits && txn_o.timer.arm), .arm_slot_i(slot), .arm_wake_ns_i(txn_o.timer.wake_ns),
    .due_valid_o(due_valid), .due_ready_i(due_ready), .due_slot_o(due_slot), .tick_ns_o(tick_ns),
    .idle_o(wheel_idle), .wake_ns_o
  );

  fifo #(.Depth(NumConnections), .Width(SlotWidth + 1)) u_holes (
    .clk_i, .rst_ni, .push_i(commits && txn_o.timer.queue_walk),
    .data_i({txn_o.timer.walk_whole, slot}), .valid_o(holes_valid), .ready_i(holes_ready),
    .data_o({holes_whole, holes_slot}), .count_o(unused_holes)
  );

  window_walker u_walker (
    .clk_i, .rst_ni,
    .due_valid_i(due_valid), .due_ready_o(due_ready), .due_slot_i(14'(due_slot)),
    .tick_ns_i(tick_ns),
    .holes_valid_i(holes_valid), .holes_ready_o(holes_ready), .holes_slot_i(14'(holes_slot)),
    .holes_whole_i(holes_whole), .young_timed_i(txn_o.ev.timed),
    .young_valid_i(commits && txn_o.timer.all_young), .young_slot_i(14'(slot)),
    .hint_valid_i, .hint_i, .may_step_i(proposals < 6'(MaxProposals / 2)),
    .valid_o(walk_valid_o), .ready_i(walk_ready_i), .urgent_o(walk_urgent_o), .event_o(walk_o),
    .idle_o(walker_idle)
  );

  fifo #(.Depth(MaxProposals), .Width(SlotWidth + 68)) u_proposals (
    .clk_i, .rst_ni,
    .push_i(commits && (txn_o.timer.propose != record_pkg::CauseNone || txn_o.timer.expiry)),
    .data_i({txn_o.timer.propose, txn_o.timer.expiry, txn_o.ev.whole, slot, txn_o.sack.psn,
             txn_o.pool.sent_ns}),
    .valid_o(resend_valid_o), .ready_i(resend_ready_i),
    .data_o({resend_cause, resend_expiry, resend_whole, resend_slot, resend_psn, resend_sent_ns}),
    .count_o(proposals)
  );

  always_comb begin
    resend_o          = '0;
    resend_o.kind     = record_pkg::EventResend;
    resend_o.slot     = 14'(resend_slot);
    resend_o.psn      = resend_psn;
    resend_o.stamp_ns = resend_sent_ns;
    resend_o.cause    = resend_cause;
    resend_o.expiry   = resend_expiry;
    resend_o.whole    = resend_whole;
  end
endmodule
