// The first stage of sack_bitmap: where a connection's window lies, whether an event fits it, and
// how many pages of the packet pool it holds. The outputs describe the event in the stage.
module psn_window #(
  parameter int NumConnections = 1024,
  parameter int Window         = 256,
  parameter int PoolPackets    = 8192,
  parameter int RamParity      = 0
) (
  input  logic                    clk_i,
  input  logic                    rst_ni,
  output logic                    ram_error_o,
  output logic                    cleared_o,

  input  logic                    advance_i,
  input  logic                    valid_i,
  input  record_pkg::txn_t        txn_i,

  output logic                    valid_o,
  output record_pkg::txn_t        txn_o,
  output logic [$clog2(Window):0] target_ahead_o,  // from the old base, if the target is live
  output logic [$clog2(Window):0] retired_o,       // how far the base moves
  output logic [17:0]             cack_lag_o,      // signed: the new base - 1 minus cack_psn

  // For ack_mask.
  output logic [$clog2(Window)-1:0] old_base_o,
  output logic                      passes_o,  // cack_psn is in the window,
  output logic [$clog2(Window)-1:0] cack_end_o,  // and this is the PSN after it
  output logic [$clog2(Window)-1:0] sack_base_o,
  output logic [11:0]               sack_word_o,
  output logic [63:0]               sack_bits_o
);
  localparam int SlotWidth  = $clog2(NumConnections);
  localparam int CountWidth = $clog2(Window) + 1;
  localparam int FreeWidth  = $clog2(PoolPackets / 8) + 1;

  logic [1:0] ram_errors;
  assign ram_error_o = |ram_errors;

  typedef struct packed {
    logic                  is_open;
    logic                  is_opening;  // it is scheduled, and has had no ACK
    logic [CountWidth-1:0] used;
    logic [CountWidth-1:0] head_pos;  // 0 while the window is empty
    logic [31:0]           base_psn;  // from here on, set by the open
    logic                  scheduled;
    logic                  in_order;
    logic [15:0]           history;   // packets sent before the base; saturates
    logic [17:0]           cack_lag;
    logic                  distrusts;  // cack_psn passes packets whose result is still to come
    logic [Window-1:0]     answered;   // bit PSN modulo Window: its response has come
  } state_t;

  record_pkg::txn_t txn_q;
  logic [31:0] target_psn_q, input_psn;
  logic [17:0] sack_base_q;
  logic [15:0] ack_offset, sack_offset;

  assign input_psn   = txn_i.ev.psn;
  assign ack_offset  = txn_i.ev.ack_offset;
  assign sack_offset = txn_i.ev.sack_offset;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni)        valid_o <= 1'b0;
    else if (advance_i) valid_o <= valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (advance_i && valid_i) begin
      txn_q        <= txn_i;
      target_psn_q <= input_psn + {{16{ack_offset[15]}}, ack_offset};
      sack_base_q  <= input_psn[17:0] + {{2{sack_offset[15]}}, sack_offset};
    end
  end

  state_t state, state_d;
  record_pkg::sack_result_t result, with_peer;
  record_pkg::verdict_e     peer_verdict;

  state_ram #(.Depth(NumConnections), .Width($bits(state)), .ClearBits(2 + 2 * CountWidth),
              .RamParity(RamParity)) u_state (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[0]), .ready_o(cleared_o),
    .read_i(advance_i && valid_i), .read_addr_i(SlotWidth'(txn_i.lookup.slot)), .read_data_o(state),
    .write_i(advance_i && valid_o && result.verdict == record_pkg::VerdictAccepted),
    .write_addr_i(SlotWidth'(txn_q.lookup.slot)), .write_data_i(state_d)
  );

  peer_check #(.NumConnections(NumConnections), .RamParity(RamParity)) u_peer (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[1]),
    .read_i(advance_i && valid_i), .slot_i(txn_i.lookup.slot),
    .leaves_i(advance_i && valid_o), .event_i(txn_q.ev), .event_slot_i(txn_q.lookup.slot),
    .result_i(result), .verdict_o(peer_verdict), .result_o(with_peer)
  );

  // Pages are counted one event late, which keeps the sum out of the loop through the state.
  logic [FreeWidth-1:0] free_pages_q, free_pages, opening_pages_q;
  logic [8:0]           freed_q;
  logic                 taken_q, pool_is_empty;

  assign free_pages    = free_pages_q + FreeWidth'(freed_q) - FreeWidth'(taken_q);
  assign pool_is_empty = freed_q == '0 && free_pages_q == FreeWidth'(taken_q);

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      free_pages_q <= FreeWidth'(PoolPackets / 8);
      freed_q      <= '0;
      taken_q      <= 1'b0;
    end else if (advance_i && valid_o) begin
      free_pages_q <= free_pages;
      freed_q      <= result.freed_pages;
      taken_q      <= result.take_page;
    end
  end

  // An offset has 16 bits, so 18 hold the distance of all that an ACK near the window names.
  logic [31:0] distance;
  logic [17:0] psn_ahead, target_ahead, used, earliest;
  logic        is_near, psn_sent, target_sent, in_window, is_next, starts_page, is_full;
  logic        lacks_a_page, has_its_share;

  assign distance     = txn_q.ev.psn - state.base_psn;
  assign is_near      = distance[31:16] == '0 || distance[31:16] == '1;
  assign psn_ahead    = distance[17:0];
  assign target_ahead = txn_q.ev.first ? '0 : target_psn_q[17:0] - 18'(state.base_psn);
  assign used         = 18'(state.used);
  assign earliest     = {2'b11, ~state.history};  // cack_psn before the first packet arrives
  assign psn_sent     = is_near && (psn_ahead[17] ? psn_ahead >= earliest : psn_ahead < used);
  assign target_sent  = target_ahead[17] ? target_ahead >= earliest : target_ahead < used;
  assign in_window    = (is_near || txn_q.ev.first) && target_ahead < used;
  assign is_next      = is_near && psn_ahead == used;
  assign starts_page  = 3'(state.head_pos + state.used) == '0;
  assign is_full      = state.used == CountWidth'(Window);
  assign lacks_a_page = starts_page && pool_is_empty;

  // Connections that a full peer refuses keep their pages. Had they all, those that hold the peer's
  // slots could not finish. So a quarter of the pool is for connections that have had an ACK.
  assign has_its_share = txn_q.ev.scheduled && state.is_opening && starts_page &&
                         opening_pages_q >= FreeWidth'(PoolPackets / 32 * 3);

  // A turn of tx_scheduler is accepted even if its packet no longer fits, so that it can plan anew.
  record_pkg::verdict_e verdict;

  always_comb begin
    verdict = record_pkg::VerdictAccepted;
    case (txn_q.ev.kind)
      record_pkg::EventFrame, record_pkg::EventWrite: verdict = record_pkg::VerdictNone;
      record_pkg::EventAck, record_pkg::EventNack, record_pkg::EventClose,
      record_pkg::EventSend, record_pkg::EventPost, record_pkg::EventNpm,
      record_pkg::EventInspect, record_pkg::EventFail, record_pkg::EventRequest,
      record_pkg::EventNote: begin
        if (!txn_q.lookup.found || !state.is_open || (txn_q.ev.scheduled && !state.scheduled)) begin
          verdict = record_pkg::VerdictUnknownConnection;
        end else if (peer_verdict != record_pkg::VerdictAccepted) begin
          verdict = peer_verdict;
        end else if (txn_q.ev.kind == record_pkg::EventAck) begin
          if (!psn_sent || !target_sent) verdict = record_pkg::VerdictNeverSent;
        end else if (txn_q.ev.kind == record_pkg::EventSend && !in_window &&
                     !txn_q.ev.scheduled) begin
          if (!is_next)          verdict = record_pkg::VerdictOutOfSequence;
          else if (is_full)      verdict = record_pkg::VerdictWindowFull;
          else if (lacks_a_page) verdict = record_pkg::VerdictPoolEmpty;
        end
      end
      default: ;
    endcase
  end

  logic                  accepted, is_ack, resets, fits, fresh, moves, drains;
  logic [CountWidth-1:0] retired;
  logic [CountWidth:0]   held_end, moved_end;  // from the start of the base's page
  logic [16:0]           history;
  logic                  unused_offsets;

  assign accepted     = verdict == record_pkg::VerdictAccepted;
  assign is_ack       = txn_q.ev.kind == record_pkg::EventAck;
  assign resets       = txn_q.ev.kind == record_pkg::EventOpen ||
                        txn_q.ev.kind == record_pkg::EventClose;
  assign fits         = txn_q.ev.kind == record_pkg::EventSend && is_next && !is_full &&
                        !lacks_a_page && !(txn_q.ev.scheduled && txn_q.ev.retx);
  assign fresh        = fits && !has_its_share;
  assign moves        = is_ack && retired != '0;
  assign drains       = resets || (moves && retired == state.used);
  assign held_end     = (CountWidth + 1)'(3'(state.head_pos)) + (CountWidth + 1)'(state.used) +
                        (CountWidth + 1)'(7);
  assign moved_end    = (CountWidth + 1)'(3'(state.head_pos)) + (CountWidth + 1)'(retired);
  assign unused_offsets = ^{held_end[2:0], moved_end[2:0]};
  assign history      = 17'(state.history) + 17'(retired);

  // The base moves past what cack_psn passes, and on past the packets that have had their response.
  logic [Window-1:0]     answered, target_bit;
  logic [CountWidth-1:0] passed, trusted;
  logic [CountWidth:0]   run_end;  // from the base
  logic [CountWidth-2:0] run_from, unanswered;
  logic [17:0]           cack_lag;
  logic                  defers, has_unanswered;
  assign passes_o   = is_ack && !psn_ahead[17];
  assign passed     = passes_o ? CountWidth'(psn_ahead) + 1'b1 : '0;
  assign defers     = txn_q.ev.defers && state.scheduled;
  assign trusted    = state.distrusts || defers ? '0 : passed;
  assign target_bit = Window'(1) << target_psn_q[CountWidth-2:0];
  assign answered   = is_ack && in_window && !txn_q.ev.probe && !defers
                    ? state.answered | target_bit
                    : fresh ? state.answered & ~target_bit : state.answered;
  assign run_from   = old_base_o + trusted[CountWidth-2:0];
  assign run_end    = {1'b0, trusted} + {2'd0, unanswered - run_from};
  assign retired    = has_unanswered && run_end < {1'b0, state.used} ? CountWidth'(run_end)
                                                                     : state.used;
  assign cack_lag   = $signed(~psn_ahead) < $signed(state.cack_lag) ? ~psn_ahead : state.cack_lag;

  ring_search #(.Width(Window)) u_unanswered (
    .bits_i(~answered), .from_i(run_from), .found_o(has_unanswered), .index_o(unanswered)
  );

  always_comb begin
    state_d          = state;
    state_d.answered = answered;
    if (fresh) state_d.used = state.used + 1'b1;
    if (is_ack) begin
      state_d.is_opening = 1'b0;
      state_d.base_psn   = state.base_psn + 32'(retired);
      state_d.used       = state.used - retired;
      state_d.head_pos   = state.head_pos + retired;
      state_d.history    = history[16] ? '1 : history[15:0];
      state_d.cack_lag   = cack_lag + 18'(retired);
      state_d.distrusts  = (state.distrusts || defers) && retired != state.used;
    end
    if (drains) begin
      state_d.used     = '0;
      state_d.head_pos = '0;
    end
    if (resets) begin
      state_d.is_open   = txn_q.ev.kind == record_pkg::EventOpen;
      state_d.base_psn  = txn_q.ev.psn;
      state_d.scheduled = state_d.is_open && 1'(txn_q.ev.data >> csr_pkg::ConnOpenScheduledLsb);
      state_d.in_order  = state_d.scheduled && 1'(txn_q.ev.data >> csr_pkg::ConnOpenInOrderLsb);
      state_d.is_opening = state_d.scheduled;
      state_d.history   = 16'(txn_q.ev.data >> csr_pkg::ConnOpenHistoryLsb);
      state_d.cack_lag  = 18'(state_d.history);
      state_d.distrusts = 1'b0;
    end
  end

  always_comb begin
    result            = '0;
    result.verdict    = verdict;
    result.psn        = txn_q.ev.first ? state.base_psn : target_psn_q;
    result.live       = accepted && !resets && txn_q.ev.kind != record_pkg::EventWalkEnd &&
                        !txn_q.ev.probe && (in_window || fresh);
    result.fresh      = accepted && fresh;
    result.was_empty  = state.used == '0;
    result.base_moved = accepted && moves;
    result.scheduled  = state_d.scheduled;
    result.in_order   = state_d.in_order;
    result.base_psn   = state_d.base_psn;
    result.used       = 12'(state_d.used);
    result.pos        = 12'(CountWidth'(state.head_pos + CountWidth'(target_ahead)));
    result.head_pos   = 12'(state.head_pos);
    result.take_page  = accepted && fresh && starts_page;
    if (accepted && drains)     result.freed_pages = 9'(held_end[CountWidth:3]);
    else if (accepted && moves) result.freed_pages = 9'(moved_end[CountWidth:3]);
    result.pool_is_empty = result.freed_pages == '0 && free_pages == FreeWidth'(result.take_page);
    result.page_withheld = accepted && fits && has_its_share;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      opening_pages_q <= '0;
    end else if (advance_i && valid_o && accepted && state.is_opening) begin
      opening_pages_q <= is_ack || resets ? opening_pages_q - FreeWidth'(held_end[CountWidth:3])
                                          : opening_pages_q + FreeWidth'(result.take_page);
    end
  end

  assign target_ahead_o = CountWidth'(target_ahead);
  assign retired_o      = is_ack ? retired : '0;
  assign cack_lag_o     = state_d.cack_lag;
  assign old_base_o     = (CountWidth - 1)'(state.base_psn);
  assign cack_end_o     = old_base_o + passed[CountWidth-2:0];
  assign sack_base_o    = sack_base_q[CountWidth-2:0];
  assign sack_word_o    = sack_base_q[17:6] - 12'(state.base_psn >> 6);
  assign sack_bits_o    = 64'({txn_q.ev.sack_bitmap, txn_q.ev.sack_bitmap} <<
                              sack_base_q[5:0] >> 64);

  always_comb begin
    txn_o      = txn_q;
    txn_o.sack = with_peer;
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (rst_ni) begin
      window_is_not_overrun: assert (!valid_o || state_d.used <= CountWidth'(Window));
      pages_are_counted: assert (free_pages <= FreeWidth'(PoolPackets / 8));
    end
  end
`endif
endmodule
