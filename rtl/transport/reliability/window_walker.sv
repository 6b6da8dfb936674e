// Walks one connection's window at a time, as a series of step events: the whole window for the
// timer wheel and a probe's ACK, up to the highest acknowledged packet for an ACK that left holes.
// It offers a step a cycle, and jumps over acknowledged packets when sack_bitmap reports where the
// next one waits.
module window_walker (
  input  logic               clk_i,
  input  logic               rst_ni,

  input  logic               due_valid_i,
  output logic               due_ready_o,
  input  logic [13:0]        due_slot_i,
  input  logic [31:0]        tick_ns_i,

  input  logic               holes_valid_i,
  output logic               holes_ready_o,
  input  logic [13:0]        holes_slot_i,
  input  logic               holes_whole_i,

  input  logic               hint_valid_i,  // an event leaves sack_bitmap
  input  record_pkg::txn_t   hint_i,
  input  logic               young_valid_i, // a first step found that no later packet can be due or lost
  input  logic               young_timed_i,
  input  logic [13:0]        young_slot_i,
  input  logic               may_step_i,    // there is room for the resends that steps may propose

  output logic               valid_o,
  input  logic               ready_i,
  output logic               urgent_o,      // a timer is waiting for this walk or for its end
  output record_pkg::event_t event_o,
  output logic               idle_o
);
  typedef enum logic [1:0] {Idle, Start, Await, Stream} state_e;

  state_e      state_q;
  logic        timed_q, whole_q, hinted_q, pointless, exhausted, at_end, issued, load, unused_hint;
  logic [13:0] slot_q;
  logic [31:0] tick_ns_q, base_psn_q;
  logic [11:0] cursor_q, limit_q, stepped;  // from base_psn_q
  logic [15:0] hint_ahead;
  record_pkg::txn_t hint_q;  // a cycle late, to keep sack_bitmap's search out of the cursor's loop

  assign hint_ahead    = 16'(hint_q.sack.base_psn) - base_psn_q[15:0] + 16'(hint_q.sack.next_ahead);
  assign pointless     = young_valid_i && young_timed_i == timed_q && young_slot_i == slot_q;
  assign exhausted     = hinted_q && (!hint_q.sack.has_next || hint_ahead[15:12] != '0);
  assign at_end        = state_q == Stream && cursor_q >= limit_q;
  assign valid_o       = at_end || (may_step_i && (state_q == Start || state_q == Stream));
  assign issued        = valid_o && ready_i;
  assign stepped       = cursor_q + 12'(issued);
  assign load          = state_q == Idle || (at_end && ready_i);
  assign due_ready_o   = load;
  assign holes_ready_o = load && !due_valid_i;
  assign urgent_o      = timed_q || due_valid_i;
  assign idle_o        = state_q == Idle;
  assign unused_hint   = ^hint_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni)                         state_q <= Idle;
    else if (load)                       state_q <= due_valid_i || holes_valid_i ? Start : Idle;
    else if (state_q == Start && issued) state_q <= Await;
    else if (state_q == Await && hinted_q && hint_q.ev.first) state_q <= Stream;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) hinted_q <= 1'b0;
    else         hinted_q <= hint_valid_i && hint_i.ev.kind == record_pkg::EventStep;
  end

  always_ff @(posedge clk_i) begin
    if (hint_valid_i) hint_q <= hint_i;
    if (load) begin
      timed_q   <= due_valid_i;
      whole_q   <= !due_valid_i && holes_whole_i;
      slot_q    <= due_valid_i ? due_slot_i : holes_slot_i;
      tick_ns_q <= tick_ns_i;
    end
    if (state_q == Await) begin
      base_psn_q <= hint_q.sack.base_psn;
      cursor_q   <= hint_q.sack.next_ahead;
      limit_q    <= !hint_q.sack.has_next ? '0
                  : timed_q || whole_q ? hint_q.sack.used : hint_q.sack.acked_span;
    end else if (pointless || exhausted) begin
      limit_q <= '0;
    end else begin
      cursor_q <= hinted_q && hint_ahead[11:0] > stepped ? hint_ahead[11:0] : stepped;
    end
  end

  always_comb begin
    event_o       = '0;
    event_o.kind  = at_end ? record_pkg::EventWalkEnd : record_pkg::EventStep;
    event_o.slot  = slot_q;
    event_o.first = state_q == Start;
    event_o.timed = timed_q;
    event_o.whole = whole_q;
    if (timed_q) event_o.stamp_ns = tick_ns_q;
    if (state_q == Stream && !at_end) event_o.psn = base_psn_q + 32'(cursor_q);
  end
endmodule
