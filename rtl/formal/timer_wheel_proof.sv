// A connection that is put on timer_wheel comes out within a fixed number of cycles of the first
// tick at or after its time, however far off that is, and whatever the other connection does.
module timer_wheel_proof #(
  parameter int PeriodNs = 24  // 24 or more
) (
  input logic        clk_i,
  input logic        rst_ni,
  input logic        pick_slot_i,
  input logic        time_passes_i,
  input logic        arm_i,
  input logic        arm_slot_i,
  input logic [31:0] arm_wake_ns_i,
  input logic        ready_i
);
  localparam int ReachNs    = 1 << 30;  // the longest timeout
  localparam int PastNs     = 1 << 29;
  localparam int Shift      = $clog2(PeriodNs + 1) - 1;
  localparam int SpanNs     = 1 << Shift;
  localparam int ListCycles = 11;  // for one list of the wheel; a tick has up to three
  localparam int MaxCycles  = 3 * ListCycles + 5;

  logic [31:0] now_ns_q, tick_ns_q, tick_ns, sleep_until_ns;
  logic        due_valid, due_slot, idle;

  timer_wheel #(.NumConnections(2)) u_dut (
    .clk_i, .rst_ni, .ram_error_o(), .now_ns_i(now_ns_q), .period_ns_i(27'(PeriodNs)),
    .arm_i, .arm_slot_i, .arm_wake_ns_i,
    .due_valid_o(due_valid), .due_ready_i(ready_i), .due_slot_o(due_slot), .tick_ns_o(tick_ns),
    .idle_o(idle), .wake_ns_o(sleep_until_ns)
  );

  logic signed [31:0] since_tick_ns, arm_ahead_ns, ahead_ns;
  logic [31:0] wake_ns_q;
  logic [5:0]  late_cycles_q;
  logic [1:0]  armed_q, arms, leaves;
  logic        slot_q, stalled_q, started_q, is_armed, is_overdue;

  assign since_tick_ns = now_ns_q - tick_ns_q;
  assign arm_ahead_ns  = arm_wake_ns_i - now_ns_q;
  assign ahead_ns      = wake_ns_q - now_ns_q;
  assign arms          = 2'(arm_i) << arm_slot_i;
  assign leaves        = 2'(due_valid && ready_i) << due_slot;
  assign is_armed      = armed_q[slot_q];
  assign is_overdue    = is_armed && $signed(tick_ns_q - wake_ns_q) >= 0;

  always_comb begin
    armed_once: assume ((arms & armed_q) == '0);
    within_reach: assume (arm_ahead_ns >= -PastNs && arm_ahead_ns <= ReachNs);
    taken_in_two_cycles: assume (ready_i || !stalled_q);
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      slot_q        <= pick_slot_i;
      now_ns_q      <= '0;
      tick_ns_q     <= '0;
      armed_q       <= '0;
      stalled_q     <= 1'b0;
      started_q     <= 1'b0;
      late_cycles_q <= '0;
    end else begin
      now_ns_q      <= now_ns_q + 32'(time_passes_i);
      armed_q       <= armed_q & ~leaves | arms;
      stalled_q     <= due_valid && !ready_i;
      started_q     <= 1'b1;
      late_cycles_q <= is_overdue && !leaves[slot_q] ? late_cycles_q + 1'b1 : '0;
      if (since_tick_ns == PeriodNs) tick_ns_q <= now_ns_q;
      if (arms[slot_q]) wake_ns_q <= arm_wake_ns_i;
    end
  end

  always_comb begin
    if (rst_ni) begin
      comes_out_in_time: assert (late_cycles_q < 6'(MaxCycles));
      only_what_went_in: assert (!due_valid || armed_q[due_slot]);
      ticks_are_multiples: assert (tick_ns == tick_ns_q);
      if (idle && is_armed) begin
        never_idle_when_due: assert (!is_overdue);
        wakes_in_time:
          assert (sleep_until_ns == tick_ns_q + PeriodNs ||
                  $signed(wake_ns_q - sleep_until_ns) >= 0);
        sleeps_beyond_a_tick: cover ($signed(sleep_until_ns - tick_ns_q) > PeriodNs);
      end
      comes_out_second: cover (leaves[slot_q] && late_cycles_q > 6'd4);
    end
  end

  if (PeriodNs < 32) begin : gen_near_tick
    logic steady_q;  // time has passed in every cycle, which spares the solver a search

    always_ff @(posedge clk_i) steady_q <= !rst_ni || (steady_q && time_passes_i);
    always_comb begin
      comes_out_at_a_tick:
        cover (rst_ni && steady_q && leaves[slot_q] && is_overdue && wake_ns_q == PeriodNs);
    end
  end

  // Lemmas. A connection that went in is arriving for a cycle, then in a list, and then taken.
  logic [63:0] occupied;
  logic [31:0] cursor_ns, horizon_ns, rest_until_ns, arm_wake_ns, arm_rest_ns, stride_ns, next_ns;
  logic [26:0] period_ns;
  logic [5:0]  list, steps;
  logic [4:0]  shift;
  logic [0:0]  heads[64], tails[64], links[2];
  logic        arm, arm_slot, take, link, last_due, may_rest, was_resting, rests, has_limit;
  logic        revisit, behind;

  assign heads         = u_dut.heads;
  assign tails         = u_dut.tails;
  assign links         = u_dut.u_links.u_ram.u_array.mem;
  assign link          = u_dut.link;
  assign last_due      = u_dut.last_due_q;
  assign occupied      = u_dut.occupied_q;
  assign list          = u_dut.list;
  assign take          = u_dut.take;
  assign arm           = u_dut.arm_q;
  assign arm_slot      = u_dut.arm_slot_q;
  assign arm_wake_ns   = u_dut.arm_wake_ns_q;
  assign arm_rest_ns   = u_dut.arm_rest_ns_q;
  assign cursor_ns     = u_dut.cursor_ns_q;
  assign horizon_ns    = u_dut.horizon_ns_q;
  assign shift         = u_dut.shift_q;
  assign steps         = u_dut.steps_q;
  assign may_rest      = u_dut.may_rest_q;
  assign was_resting   = u_dut.was_resting_q;
  assign rests         = u_dut.rests;
  assign has_limit     = u_dut.has_limit_q;
  assign rest_until_ns = u_dut.rest_until_ns_q;
  assign revisit       = u_dut.revisit_q;
  assign behind        = u_dut.behind;
  assign period_ns     = u_dut.u_ticks.period_q;
  assign stride_ns     = u_dut.u_ticks.stride_q;
  assign next_ns       = u_dut.u_ticks.next_ns_o;

  logic [5:0] list_0_q, list_1_q, cursor, lists_ahead, lag;
  logic [3:0] busy_cycles_q;  // since a list was last taken
  logic [1:0] arriving_q, listed_q, taken, under_cursor;
  logic       is_limited, shares;
  logic signed [31:0] limit_ahead_ns, turned;

  assign cursor       = cursor_ns[Shift+:6];
  assign under_cursor = {list_1_q == cursor, list_0_q == cursor};
  assign taken        = armed_q & ~arriving_q & ~listed_q;
  assign shares       = &listed_q && list_0_q == list_1_q;
  assign lists_ahead  = (slot_q ? list_1_q : list_0_q) - cursor;
  assign lag          = tick_ns_q[Shift+:6] - cursor;
  assign is_limited   = has_limit && $signed(wake_ns_q - rest_until_ns) >= 128 * SpanNs;

  assign limit_ahead_ns = rest_until_ns - cursor_ns;
  assign turned         = 32'(steps);

  always_ff @(posedge clk_i) begin
    if (arriving_q[0]) list_0_q <= list;
    if (arriving_q[1]) list_1_q <= list;
    arriving_q    <= rst_ni ? arms : '0;
    listed_q      <= rst_ni ? listed_q & ~(take ? under_cursor : '0) | arriving_q : '0;
    busy_cycles_q <= rst_ni && !take && !rests && (behind || revisit) ? busy_cycles_q + 1'b1 : '0;
  end

  // The most cycles that can pass before a list is taken, if one is wanted: a taken connection
  // leaves in two, its return blocks one, a tick two, and the end of a rest one or two.
  logic [3:0] blocked_cycles;
  logic       tick_is_near;

  assign tick_is_near   = since_tick_ns + ListCycles - 32'(busy_cycles_q) > PeriodNs;
  assign blocked_cycles =
      4'd2 * (4'(taken[0]) + 4'(taken[1])) - 4'(stalled_q) + 4'(!listed_q[0]) + 4'(!listed_q[1]) +
      (stride_ns != PeriodNs ? 4'd1 : tick_is_near ? 4'd2 : 4'd0) +
      (listed_q == '0 && !arm ? 4'd1 + 4'(may_rest && has_limit) : 4'(may_rest));

  always_comb begin
    if (rst_ni && !started_q) begin
      lemma_start:
        assert (now_ns_q == '0 && tick_ns_q == '0 && period_ns == '0 && armed_q == '0 && may_rest &&
                !has_limit && !revisit && busy_cycles_q == '0);
    end
    if (rst_ni) begin
      lemma_shift: assert (shift == 5'(Shift));
      lemma_places:
        assert (((arriving_q | listed_q) & ~armed_q) == '0 && (arriving_q & listed_q) == '0 &&
                arriving_q == 2'(arm) << arm_slot && due_valid == |taken &&
                (due_valid || !stalled_q));
      lemma_occupied:
        assert (occupied == (64'(listed_q[0]) << list_0_q | 64'(listed_q[1]) << list_1_q));
      lemma_lists:
        assert (shares ? heads[list_0_q] != tails[list_0_q] &&
                         links[heads[list_0_q]] == tails[list_0_q]
                       : (!listed_q[0] || {heads[list_0_q], tails[list_0_q]} == 2'b00) &&
                         (!listed_q[1] || {heads[list_1_q], tails[list_1_q]} == 2'b11));
      lemma_taken:
        assert (!due_valid || (&taken ? due_slot != last_due && link == last_due
                                      : taken[due_slot] && due_slot == last_due));
      lemma_not_late: assert (is_overdue || late_cycles_q == '0);
    end
    if (rst_ni && started_q) begin
      lemma_ticks:
        assert (period_ns == 27'(PeriodNs) && next_ns == tick_ns_q + stride_ns &&
                since_tick_ns >= 0 && since_tick_ns <= PeriodNs &&
                (stride_ns == PeriodNs || (stride_ns == 2 * PeriodNs && since_tick_ns <= 1)));
      lemma_cursor:
        assert (cursor_ns[Shift-1:0] == '0 && horizon_ns == cursor_ns + 64 * SpanNs &&
                now_ns_q - cursor_ns < 6 * SpanNs);
      lemma_lag:
        assert (!behind ||
                (lag <= 6'd2 &&
                 since_tick_ns <= 32'(busy_cycles_q) + (lag == 6'd2 ? 1 : ListCycles + 1)));
      lemma_progress: assert (5'(busy_cycles_q) + 5'(blocked_cycles) < 5'(ListCycles));
      lemma_woken:
        assert (!was_resting ||
                (may_rest && (!has_limit || $signed(rest_until_ns - now_ns_q) >= 0)));
      if (has_limit) begin
        lemma_limit_in_reach:
          assert (limit_ahead_ns <= ReachNs &&
                  limit_ahead_ns >= -PastNs - (129 + (may_rest ? 64 : turned)) * SpanNs);
      end
      if (arm) begin
        lemma_arriving:
          assert (arm_rest_ns == arm_wake_ns - 128 * SpanNs &&
                  arm_wake_ns - now_ns_q + PastNs + 1 <= PastNs + ReachNs + 1 &&
                  (arm_slot != slot_q || (arm_wake_ns == wake_ns_q && late_cycles_q == '0)));
      end
      if (is_armed) begin
        lemma_in_reach:
          assert (ahead_ns <= ReachNs && ahead_ns >= -PastNs - 1 - $signed(32'(late_cycles_q)));
      end
      if (listed_q[slot_q]) begin
        lemma_list_not_late:
          assert (lists_ahead == '0 ||
                  $signed(wake_ns_q - cursor_ns) >= $signed(32'(lists_ahead) * SpanNs));
        lemma_limited_or_in_this_turn:
          assert (is_limited || (!may_rest && 7'(lists_ahead) + 7'(steps) < 7'd64));
      end
      if (listed_q[slot_q] && is_overdue) begin
        lemma_wanted: assert (revisit || behind);
        lemma_late_in_list:
          assert (lists_ahead <= 6'd2 && late_cycles_q <=
                  6'(busy_cycles_q) + (6'd2 - lists_ahead) * 6'(ListCycles) + 6'd1);
      end
      if (taken[slot_q]) begin
        lemma_late_when_taken:
          assert (late_cycles_q <= 6'(3 * ListCycles + 1) + 6'(stalled_q) +
                                   (&taken && due_slot != slot_q ? 6'd0 : 6'd2));
      end
    end
  end
endmodule
