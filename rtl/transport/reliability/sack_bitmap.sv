// Knows which packets of each connection wait for an ACK, and which of them start a message.
// Latency is three cycles, at one event a cycle, on the same connection too: the window's position
// and the bitmaps each loop within one stage, and searches and counts follow in the third.
module sack_bitmap #(
  parameter int NumConnections = 1024,
  parameter int Window         = 256,
  parameter int PoolPackets    = 8192,
  parameter int RamParity      = 0
) (
  input  logic              clk_i,
  input  logic              rst_ni,
  output logic              ram_error_o,

  input  logic              valid_i,
  output logic              ready_o,
  input  record_pkg::txn_t  txn_i,

  output logic              valid_o,
  input  logic              ready_i,
  output record_pkg::txn_t  txn_o,
  output logic [Window-1:0] waiting_o,  // with txn_o: bit PSN modulo Window, after the event
  output logic [Window-1:0] starts_o    // likewise; with an inspect event only
);
  localparam int SlotWidth  = $clog2(NumConnections);
  localparam int IndexWidth = $clog2(Window);
  localparam int CountWidth = IndexWidth + 1;

  logic [1:0] ram_errors;
  assign ram_error_o = |ram_errors;

  logic advance, cleared;

  assign advance = !valid_o || ready_i;
  assign ready_o = advance && cleared;

  // Stage 1: the window.
  record_pkg::txn_t      window_txn;
  logic                  window_valid, window_passes;
  logic [CountWidth-1:0] window_ahead, window_retired;
  logic [IndexWidth-1:0] window_old_base, window_cack_end, window_sack_base;
  logic [11:0]           window_sack_word;
  logic [63:0]           window_sack_bits;
  logic [17:0]           window_cack_lag;

  psn_window #(.NumConnections(NumConnections), .Window(Window), .PoolPackets(PoolPackets),
               .RamParity(RamParity)) u_window (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[0]), .cleared_o(cleared),
    .advance_i(ready_o), .valid_i, .txn_i, .valid_o(window_valid), .txn_o(window_txn),
    .target_ahead_o(window_ahead), .retired_o(window_retired), .cack_lag_o(window_cack_lag),
    .old_base_o(window_old_base), .sack_base_o(window_sack_base), .sack_word_o(window_sack_word),
    .sack_bits_o(window_sack_bits), .passes_o(window_passes), .cack_end_o(window_cack_end)
  );

  // Stage 2: the bitmaps.
  record_pkg::txn_t      update_q;
  logic                  update_valid_q, passes_q;
  logic [CountWidth-1:0] ahead_q, retired_q;
  logic [IndexWidth-1:0] old_base_q, cack_end_q, sack_base_q;
  logic [11:0]           sack_word_q;
  logic [63:0]           sack_bits_q;
  logic [17:0]           cack_lag_q;

  always_ff @(posedge clk_i) begin
    if (advance && window_valid) begin
      update_q    <= window_txn;
      ahead_q     <= window_ahead;
      retired_q   <= window_retired;
      cack_lag_q  <= window_cack_lag;
      old_base_q  <= window_old_base;
      passes_q    <= window_passes;
      cack_end_q  <= window_cack_end;
      sack_base_q <= window_sack_base;
      sack_word_q <= window_sack_word;
      sack_bits_q <= window_sack_bits;
    end
  end

  typedef struct packed {
    logic [Window-1:0] starts;
    logic [Window-1:0] waiting;
  } bitmaps_t;

  bitmaps_t              bitmaps, bitmaps_d;
  logic [Window-1:0]     waiting, waiting_d, starts, starts_d, covered, newly_acked, target_bit;
  logic [IndexWidth-1:0] base, target, message_start;
  logic                  accepted, is_ack, was_waiting, in_window, unused_ready, unused_found;

  assign accepted    = update_q.sack.verdict == record_pkg::VerdictAccepted;
  assign is_ack      = update_q.ev.kind == record_pkg::EventAck;
  assign base        = IndexWidth'(update_q.sack.base_psn);
  assign target      = IndexWidth'(update_q.sack.psn);
  assign target_bit  = Window'(update_q.sack.live) << target;
  assign was_waiting = update_q.sack.live && waiting[target];
  assign in_window   = update_q.sack.live && ahead_q >= retired_q;
  assign newly_acked = is_ack ? waiting & (covered | target_bit) : '0;

  assign starts            = bitmaps.starts;
  assign waiting           = bitmaps.waiting;
  assign bitmaps_d.starts  = starts_d;
  assign bitmaps_d.waiting = waiting_d;

  state_ram #(.Depth(NumConnections), .Width($bits(bitmaps)), .RamParity(RamParity)) u_bitmaps (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[1]), .ready_o(unused_ready),
    .read_i(advance && window_valid), .read_addr_i(SlotWidth'(window_txn.lookup.slot)),
    .read_data_o(bitmaps),
    .write_i(advance && update_valid_q && accepted),
    .write_addr_i(SlotWidth'(update_q.lookup.slot)), .write_data_i(bitmaps_d)
  );

  ack_mask #(.Window(Window)) u_mask (
    .old_base_i(old_base_q), .new_base_i(cack_end_q), .base_moved_i(passes_q),
    .sack_base_i(sack_base_q), .sack_word_i(sack_word_q), .sack_bits_i(sack_bits_q),
    .mask_o(covered)
  );

  always_comb begin
    waiting_d = waiting & ~newly_acked;
    starts_d  = starts;
    if (update_q.sack.fresh) begin
      waiting_d = waiting | target_bit;
      starts_d  = update_q.ev.som ? starts | target_bit : starts & ~target_bit;
    end
    if (update_q.ev.kind == record_pkg::EventOpen ||
        update_q.ev.kind == record_pkg::EventClose) begin
      waiting_d = '0;
      starts_d  = '0;
    end
  end

  // The base counts as a start, so the search never leaves the window.
  ring_search #(.Width(Window), .Backward(1'b1)) u_message_start (
    .bits_i(starts_d | Window'(1) << base), .from_i(target),
    .found_o(unused_found), .index_o(message_start)
  );

  // A NACK may be the answer to a query, which is about a base that has arrived.
  logic answers_query;
  assign answers_query = update_q.sack.scheduled && update_q.sack.live && ahead_q == '0 &&
                         (update_q.ev.wants_request || update_q.ev.action == record_pkg::NackFail);

  // Stage 3: what follows from the bitmaps.
  record_pkg::txn_t      report_q;
  logic [Window-1:0]     newly_acked_q;
  logic [IndexWidth-1:0] message_start_q, next_from_q, newest_q;
  logic [CountWidth-1:0] after_target_q;  // from the new base; 0 for a target outside the window
  logic [CountWidth-1:0] base_pos_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      update_valid_q <= 1'b0;
      valid_o        <= 1'b0;
    end else if (advance) begin
      update_valid_q <= window_valid;
      valid_o        <= update_valid_q;
    end
  end

  always_ff @(posedge clk_i) begin
    if (advance && update_valid_q) begin
      report_q               <= update_q;
      report_q.sack.pending  <= was_waiting;
      report_q.sack.cack_psn <= update_q.sack.base_psn - 32'd1 -
                                {{14{cack_lag_q[17]}}, cack_lag_q};
      report_q.sack.base_unanswered <= update_q.sack.scheduled && update_q.sack.used != '0 &&
                                       !waiting_d[base];
      if (accepted && !was_waiting && !answers_query &&
          (update_q.ev.kind == record_pkg::EventNack ||
           update_q.ev.kind == record_pkg::EventResend)) begin
        report_q.sack.verdict <= record_pkg::VerdictNotOutstanding;
      end
      waiting_o       <= waiting_d;
      newly_acked_q   <= newly_acked;
      if (update_q.ev.kind == record_pkg::EventInspect) starts_o <= starts;
      message_start_q <= in_window ? message_start : base;
      next_from_q     <= in_window ? target + 1'b1 : base;
      newest_q        <= base + IndexWidth'(update_q.sack.used) - 1'b1;
      after_target_q  <= in_window ? ahead_q - retired_q + 1'b1 : '0;
      base_pos_q      <= CountWidth'(update_q.sack.head_pos) + retired_q;
    end
  end

  logic [IndexWidth-1:0] new_base, oldest, next, highest, oldest_ahead, next_ahead, highest_ahead;
  logic [CountWidth-1:0] used, acked_span, acked, outstanding;
  logic                  has_oldest, has_next, has_highest;

  assign new_base = IndexWidth'(report_q.sack.base_psn);
  assign used     = CountWidth'(report_q.sack.used);

  ring_search #(.Width(Window)) u_oldest (
    .bits_i(waiting_o), .from_i(message_start_q), .found_o(has_oldest), .index_o(oldest)
  );
  ring_search #(.Width(Window)) u_next (
    .bits_i(waiting_o), .from_i(next_from_q), .found_o(has_next), .index_o(next)
  );
  ring_search #(.Width(Window), .Backward(1'b1)) u_highest (
    .bits_i(~waiting_o), .from_i(newest_q), .found_o(has_highest), .index_o(highest)
  );

  bit_count #(.Width(Window)) u_acked (.bits_i(newly_acked_q), .count_o(acked));
  bit_count #(.Width(Window)) u_outstanding (.bits_i(waiting_o), .count_o(outstanding));

  assign oldest_ahead  = oldest - new_base;
  assign next_ahead    = next - new_base;
  assign highest_ahead = highest - new_base;
  assign acked_span    = has_highest && {1'b0, highest_ahead} < used ? {1'b0, highest_ahead} + 1'b1
                                                                     : '0;

  always_comb begin
    txn_o                       = report_q;
    txn_o.sack.newly_acked      = 12'(acked);
    txn_o.sack.outstanding      = 12'(outstanding);
    txn_o.sack.acked_span       = 12'(acked_span);
    txn_o.sack.is_hole          = after_target_q != '0 && after_target_q < acked_span;
    txn_o.sack.has_oldest       = has_oldest;
    txn_o.sack.oldest_pos       = 12'(CountWidth'(base_pos_q + {1'b0, oldest_ahead}));
    txn_o.sack.oldest_is_base   = oldest == new_base;
    txn_o.sack.oldest_is_target = after_target_q != '0 && oldest == IndexWidth'(report_q.sack.psn);
    txn_o.sack.has_next         = has_next && {1'b0, next_ahead} >= after_target_q;
    txn_o.sack.next_ahead       = 12'(next_ahead);
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (rst_ni) begin
      only_packets_in_the_window_wait:
        assert (!valid_o || report_q.sack.verdict != record_pkg::VerdictAccepted ||
                outstanding <= used);
    end
  end
`endif
endmodule
