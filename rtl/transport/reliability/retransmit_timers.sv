// A timer for each outstanding message, and resends on timeouts, SACK evidence and NACKs.
// The wheel and ACKs with holes start walks over a window. A step only proposes a resend, which
// passes the arbiter as an event of its own: so no block has to reach back into an earlier one.
module retransmit_timers #(
  parameter int NumConnections = 1024,
  parameter int PoolPackets    = 8192,
  parameter int RamParity      = 0
) (
  input  logic               clk_i,
  input  logic               rst_ni,
  output logic               ram_error_o,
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

  logic [3:0] ram_errors;
  assign ram_error_o = |ram_errors;

  // A walk that an ACK has asked for.
  typedef struct packed {
    logic                 whole;
    logic [SlotWidth-1:0] slot;
  } holes_t;

  typedef struct packed {
    logic [1:0]           cause;  // a resend_cause_e
    logic                 expiry;
    logic                 whole;
    logic [SlotWidth-1:0] slot;
    logic [31:0]          psn;
    logic [31:0]          sent_ns;
  } proposal_t;

  holes_t               holes, new_holes;
  proposal_t            proposal, new_proposal;
  logic                 commits, due_valid, due_ready, holes_valid, holes_ready;
  logic                 wheel_idle, walker_idle;
  logic [SlotWidth-1:0] slot, due_slot;
  logic [SlotWidth:0]   unused_holes;
  logic [31:0]          tick_ns;
  logic [5:0]           proposals;

  assign commits = valid_o && ready_i;
  assign slot    = SlotWidth'(txn_o.lookup.slot);
  assign idle_o  = wheel_idle && walker_idle && !holes_valid && !resend_valid_o;

  loss_detector #(.NumConnections(NumConnections), .PoolPackets(PoolPackets), .RamParity(RamParity))
  u_detector (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[0]),
    .max_retries_i, .fast_i, .by_firmware_i, .reorder_shift_i,
    .reorder_min_ns_i, .reorder_max_ns_i, .probe_ns_i, .spread_i, .extension_i,
    .valid_i, .ready_o, .txn_i, .valid_o, .ready_i, .txn_o
  );

  timer_wheel #(.NumConnections(NumConnections), .RamParity(RamParity)) u_wheel (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[1]), .now_ns_i, .period_ns_i(tick_period_ns_i),
    .arm_i(commits && txn_o.timer.arm), .arm_slot_i(slot), .arm_wake_ns_i(txn_o.timer.wake_ns),
    .due_valid_o(due_valid), .due_ready_i(due_ready), .due_slot_o(due_slot), .tick_ns_o(tick_ns),
    .idle_o(wheel_idle), .wake_ns_o
  );

  assign new_holes.whole = txn_o.timer.walk_whole;
  assign new_holes.slot  = slot;

  fifo #(.Depth(NumConnections), .Width($bits(holes)), .RamParity(RamParity)) u_holes (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[2]), .push_i(commits && txn_o.timer.queue_walk),
    .data_i(new_holes), .valid_o(holes_valid), .ready_i(holes_ready), .data_o(holes),
    .count_o(unused_holes)
  );

  window_walker u_walker (
    .clk_i, .rst_ni,
    .due_valid_i(due_valid), .due_ready_o(due_ready), .due_slot_i(14'(due_slot)),
    .tick_ns_i(tick_ns),
    .holes_valid_i(holes_valid), .holes_ready_o(holes_ready), .holes_slot_i(14'(holes.slot)),
    .holes_whole_i(holes.whole), .young_timed_i(txn_o.ev.timed),
    .young_valid_i(commits && txn_o.timer.all_young), .young_slot_i(14'(slot)),
    .hint_valid_i, .hint_i, .may_step_i(proposals < 6'(MaxProposals / 2)),
    .valid_o(walk_valid_o), .ready_i(walk_ready_i), .urgent_o(walk_urgent_o), .event_o(walk_o),
    .idle_o(walker_idle)
  );

  assign new_proposal.cause   = txn_o.timer.propose;
  assign new_proposal.expiry  = txn_o.timer.expiry;
  assign new_proposal.whole   = txn_o.ev.whole;
  assign new_proposal.slot    = slot;
  assign new_proposal.psn     = txn_o.sack.psn;
  assign new_proposal.sent_ns = txn_o.pool.sent_ns;

  fifo #(.Depth(MaxProposals), .Width($bits(proposal)), .RamParity(RamParity)) u_proposals (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[3]),
    .push_i(commits && (txn_o.timer.propose != record_pkg::CauseNone || txn_o.timer.expiry)),
    .data_i(new_proposal), .valid_o(resend_valid_o), .ready_i(resend_ready_i), .data_o(proposal),
    .count_o(proposals)
  );

  always_comb begin
    resend_o          = '0;
    resend_o.kind     = record_pkg::EventResend;
    resend_o.slot     = 14'(proposal.slot);
    resend_o.psn      = proposal.psn;
    resend_o.stamp_ns = proposal.sent_ns;
    {resend_o.cause}  = proposal.cause;  // the braces stand for a cast, which Yosys 0.23 lacks
    resend_o.expiry   = proposal.expiry;
    resend_o.whole    = proposal.whole;
  end

`ifndef SYNTHESIS
  handshake_check #(.Width($bits(proposal))) u_resend_check (
    .clk_i, .rst_ni, .valid_i(resend_valid_o), .ready_i(resend_ready_i), .data_i(proposal)
  );
  membership_check #(.NumSlots(NumConnections)) u_holes_check (
    .clk_i, .rst_ni, .enters_i(commits && txn_o.timer.queue_walk), .entering_i(slot),
    .leaves_i(holes_valid && holes_ready), .leaving_i(holes.slot)
  );
`endif
endmodule
