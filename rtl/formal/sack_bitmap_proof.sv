// Follows one place of one connection's ring, both chosen freely at reset, and so every packet that
// ever takes that place. A reference, written from docs/design/transport.md with plain 32-bit distances,
// runs beside the block and says what each event means for that packet.
module sack_bitmap_proof #(
  parameter int Window = 64
) (
  input logic                      clk_i,
  input logic                      rst_ni,
  input logic                      pick_slot_i,
  input logic [$clog2(Window)-1:0] pick_place_i,
  input logic                      valid_i,
  input record_pkg::txn_t          txn_i,
  input logic                      ready_i
);
  localparam int IndexWidth = $clog2(Window);
  localparam int CountWidth = IndexWidth + 1;
  localparam int StateWidth = 71 + 2 * CountWidth + Window;

  record_pkg::txn_t  txn;
  logic [Window-1:0] waiting, unused_starts;
  logic              ready, valid;

  sack_bitmap #(.NumConnections(2), .Window(Window), .PoolPackets(Window)) u_dut (
    .clk_i, .rst_ni, .ram_error_o(), .valid_i, .ready_o(ready), .txn_i,
    .valid_o(valid), .ready_i, .txn_o(txn), .waiting_o(waiting), .starts_o(unused_starts)
  );

  always_comb begin
    events_are_well_formed:
      assume (event_pkg::is_well_formed(txn_i.ev.kind, txn_i.ev.first, txn_i.ev.probe,
                                        txn_i.ev.ack_offset));
  end

  // The reference follows the block's verdict, its choice to take a new packet, which depends on
  // the pool, and how far it moves the base, which depends on the other packets. Assertions bound
  // all three.
  record_pkg::txn_t      window_txn;
  logic [CountWidth-1:0] window_retired;
  logic [3:0]            peer_verdict;
  assign window_txn     = u_dut.window_txn;
  assign window_retired = u_dut.window_retired;
  assign peer_verdict   = u_dut.u_window.peer_verdict;

  // What an event came to. It moves beside the event from the second stage on.
  typedef struct packed {
    logic        accepted;
    logic        is_open;
    logic        continues;  // the connection was open, and this is no open or close
    logic        targets;    // the event's own PSN is the packet's
    logic        waited;
    logic        acked;
    logic        waits;
    logic [31:0] base_psn;
    logic [31:0] old_cack_psn;
    logic [31:0] cack_psn;
  } effect_t;

  record_pkg::txn_t      event_q;
  effect_t               effect, second_q, third_q;
  logic [IndexWidth-1:0] place_q, base_place, ring_ahead;
  logic [CountWidth-1:0] used_q;
  logic [31:0]           base_psn_q, cack_psn_q, shown_cack_psn_q;
  logic [2:0]            mine_q;  // for each stage: it holds an event of the connection
  logic                  slot_q, is_open_q, waits_q, advance, is_ack, resets, fresh, named;
  logic                  scheduled_q, distrusts_q, answered_q, answered, defers, is_done;

  // Distances from the window's base.
  logic signed [31:0] used, packet_ahead, cack_ahead, ack_ahead, sack_bit, retired;
  logic        [31:0] packet_psn, ack_psn, sack_psn;
  logic        [15:0] ack_offset, sack_offset;
  logic        [63:0] sack_bitmap;

  assign ack_offset   = event_q.ev.ack_offset;
  assign sack_offset  = event_q.ev.sack_offset;
  assign sack_bitmap  = event_q.ev.sack_bitmap;
  assign base_place   = IndexWidth'(base_psn_q);
  assign ring_ahead   = place_q - base_place;
  assign used         = 32'(used_q);
  assign packet_ahead = 32'(ring_ahead);
  assign cack_ahead   = event_q.ev.psn - base_psn_q;
  assign packet_psn   = {base_psn_q[31:IndexWidth] + (32 - IndexWidth)'(place_q < base_place),
                         place_q};
  assign ack_psn      = event_q.ev.psn + {{16{ack_offset[15]}}, ack_offset};
  assign sack_psn     = event_q.ev.psn + {{16{sack_offset[15]}}, sack_offset};
  assign ack_ahead    = ack_psn - base_psn_q;
  assign sack_bit     = packet_psn - sack_psn;
  assign named        = packet_ahead <= cack_ahead ||
                        (packet_psn == ack_psn && !event_q.ev.probe) ||
                        (sack_bit[31:6] == '0 && sack_bitmap[sack_bit[5:0]]);

  assign advance = !valid || ready_i;
  assign is_ack  = effect.accepted && event_q.ev.kind == record_pkg::EventAck;
  assign resets  = effect.accepted && (event_q.ev.kind == record_pkg::EventOpen ||
                                       event_q.ev.kind == record_pkg::EventClose);
  assign fresh   = window_txn.sack.fresh;
  assign retired = is_ack ? 32'(window_retired) : 0;

  // Once a result is still to come, cack_psn stands for no response until the window has drained.
  assign defers   = is_ack && event_q.ev.defers && scheduled_q;
  assign answered = answered_q || (is_ack && packet_psn == ack_psn && !event_q.ev.probe && !defers);
  assign is_done  = answered || (packet_ahead <= cack_ahead && !distrusts_q && !defers);

  assign effect.accepted     = window_txn.sack.verdict == record_pkg::VerdictAccepted;
  assign effect.is_open      = resets ? event_q.ev.kind == record_pkg::EventOpen : is_open_q;
  assign effect.continues    = is_open_q && !resets;
  assign effect.targets      = event_q.ev.first ? packet_psn == base_psn_q : packet_psn == ack_psn;
  assign effect.waited       = waits_q;
  assign effect.acked        = is_ack && waits_q && named;
  assign effect.waits        = !resets && !effect.acked &&
                               (waits_q || (fresh && packet_ahead == used));
  assign effect.base_psn     = resets ? event_q.ev.psn : base_psn_q + retired;
  assign effect.old_cack_psn = cack_psn_q;
  assign effect.cack_psn     =
      resets ? event_q.ev.psn - 1 - (event_q.ev.data >> csr_pkg::ConnOpenHistoryLsb)
             : is_ack && $signed(event_q.ev.psn - cack_psn_q) > 0 ? event_q.ev.psn : cack_psn_q;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      slot_q    <= pick_slot_i;
      place_q   <= pick_place_i;
      mine_q    <= '0;
      is_open_q <= 1'b0;
      waits_q   <= 1'b0;
      used_q    <= '0;
    end else if (advance) begin
      mine_q   <= {mine_q[1:0], valid_i && ready && 1'(txn_i.lookup.slot) == slot_q};
      event_q  <= txn_i;
      second_q <= effect;
      third_q  <= second_q;
      if (mine_q[0]) begin
        is_open_q  <= effect.is_open;
        waits_q    <= effect.waits;
        base_psn_q <= effect.base_psn;
        cack_psn_q <= effect.cack_psn;
        used_q     <= resets ? '0 : CountWidth'(used - retired + 32'(fresh));
        answered_q <= answered && !(fresh && packet_ahead == used);
        if (resets) scheduled_q <= 1'(event_q.ev.data >> csr_pkg::ConnOpenScheduledLsb);
        distrusts_q <= (distrusts_q || defers) && !resets && !(is_ack && retired == used);
      end
      if (mine_q[2] && third_q.accepted) shown_cack_psn_q <= txn.sack.cack_psn;
    end
  end

  logic [Window-1:0] newly_acked;
  logic              judged, shows, is_target;

  assign newly_acked = u_dut.newly_acked_q;
  assign judged      = rst_ni && mine_q[0];
  assign shows       = rst_ni && mine_q[2] && third_q.accepted && third_q.is_open;
  assign is_target   = IndexWidth'(txn.sack.psn) == place_q;

  logic [CountWidth-1:0] credits;

  assign credits = CountWidth'($countones(newly_acked));

  always_comb begin
    if (judged && is_ack) begin
      no_false_ack__names_only_what_was_sent:
        assert (is_open_q && cack_ahead < used && ack_ahead < used && retired <= used);
    end
    if (judged && is_ack && packet_ahead < used) begin
      no_false_ack__base_passes_only_what_is_done: assert (packet_ahead >= retired || is_done);
      no_false_ack__base_stops_only_at_what_is_not: assert (packet_ahead != retired || !is_done);
      no_false_ack__base_ahead_of_cack: cover (packet_ahead < retired && packet_ahead > cack_ahead);
      no_false_ack__base_behind_cack: cover (packet_ahead == retired && packet_ahead <= cack_ahead);
    end
    if (judged && fresh) begin
      no_false_ack__packets_leave_in_sequence:
        assert (is_open_q && event_q.ev.kind == record_pkg::EventSend && cack_ahead == used &&
                used < Window);
    end
    if (shows) begin
      no_false_ack__waits_until_named: assert (waiting[place_q] || !third_q.waits);
      no_false_ack__base_is_reported: assert (txn.sack.base_psn == third_q.base_psn);
      no_false_ack__credited_once: assert (newly_acked[place_q] == third_q.acked);
      no_false_ack__count_is_of_credits: assert (txn.sack.newly_acked == 12'(credits));
      no_false_ack__by_cack: cover (third_q.acked && txn.sack.base_moved);
      no_false_ack__by_sack_across_the_wrap:
        cover (third_q.acked && txn.ev.probe && third_q.base_psn == '1 && place_q == '0);
      no_false_ack__sack_a_ring_later_disregarded:
        cover (third_q.waited && third_q.waits && txn.ev.kind == record_pkg::EventAck &&
               txn.ev.sack_offset == 16'(Window + 1) && txn.ev.sack_bitmap == '1);
    end
    if (rst_ni && mine_q[2]) begin
      no_false_ack__ack_refused: cover (txn.sack.verdict == record_pkg::VerdictNeverSent);
    end

    if (judged && is_open_q && event_q.ev.kind == record_pkg::EventAck && event_q.lookup.found &&
        !event_q.ev.scheduled && cack_ahead >= -1 && cack_ahead < used && ack_ahead >= -1 &&
        ack_ahead < used && peer_verdict == record_pkg::VerdictAccepted) begin
      no_resend_after_ack__ack_is_taken: assert (is_ack);
    end
    if (rst_ni && mine_q[2] && is_target) begin
      no_resend_after_ack__pending_only_while_waiting:
        assert (!txn.sack.pending || (third_q.waited && third_q.targets));
    end
    if (shows) begin
      no_resend_after_ack__waits_no_longer: assert (!waiting[place_q] || third_q.waits);
    end
    if (shows && is_target && txn.ev.kind == record_pkg::EventResend) begin
      no_resend_after_ack__resend_allowed: cover (txn.sack.pending);
      no_resend_after_ack__resend_refused: cover (txn.sack.live && !txn.sack.pending);
    end

    if (shows) begin
      cack_never_goes_back__is_the_latest: assert (txn.sack.cack_psn == third_q.cack_psn);
    end
    if (shows && third_q.continues) begin
      cack_never_goes_back__from_event_to_event:
        assert ($signed(txn.sack.cack_psn - shown_cack_psn_q) >= 0);
      cack_never_goes_back__across_the_wrap: cover (txn.sack.cack_psn < shown_cack_psn_q);
      cack_never_goes_back__old_ack:
        cover (txn.ev.kind == record_pkg::EventAck && txn.ev.psn == shown_cack_psn_q - 1);
      cack_never_goes_back__behind_the_base:
        cover (txn.sack.cack_psn != shown_cack_psn_q && !txn.sack.base_moved);
    end
  end

  // Lemmas, which tie the block's state to the reference's so that induction closes.
  typedef struct packed {
    logic                  is_open;
    logic                  unused_is_opening;
    logic [CountWidth-1:0] used;
    logic [CountWidth-1:0] unused_head_pos;
    logic [31:0]           base_psn;
    logic                  scheduled;
    logic [16:0]           unused_rest;
    logic [17:0]           cack_lag;
    logic                  distrusts;
    logic [Window-1:0]     answered;
  } state_t;

  record_pkg::txn_t      update;
  state_t                stored, state;
  logic [StateWidth-1:0] states[2];
  logic [2*Window-1:0]   bitmaps[2], stored_bitmaps;
  logic [Window-1:0]     read_waiting, waiting_d, newly_acked_d, stored_answered;
  logic [31:0]           target_psn;
  logic [17:0]           sack_base, cack_lag, stored_lag;
  logic signed [31:0]    lag;
  logic [1:0]            cleared;
  logic                  window_valid, update_valid, was_waiting;

  assign states        = u_dut.u_window.u_state.u_ram.u_array.mem;
  assign cleared       = u_dut.u_window.u_state.u_ram.cleared_q;
  assign state         = u_dut.u_window.state;
  assign target_psn    = u_dut.u_window.target_psn_q;
  assign sack_base     = u_dut.u_window.sack_base_q;
  assign window_valid  = u_dut.window_valid;
  assign update        = u_dut.update_q;
  assign update_valid  = u_dut.update_valid_q;
  assign cack_lag      = u_dut.cack_lag_q;
  assign bitmaps       = u_dut.u_bitmaps.u_ram.u_array.mem;
  assign read_waiting  = u_dut.waiting;
  assign waiting_d     = u_dut.waiting_d;
  assign newly_acked_d = u_dut.newly_acked;
  assign was_waiting   = u_dut.was_waiting;

  assign stored          = states[slot_q];
  assign stored_bitmaps  = bitmaps[slot_q];
  assign stored_answered = stored.answered;
  assign stored_lag      = stored.cack_lag;
  assign lag             = {{14{stored_lag[17]}}, stored_lag};

  // The reference's state as each later stage has yet to see it.
  logic [31:0] second_cack_psn, third_cack_psn;
  logic        second_open, third_open;

  assign second_cack_psn = mine_q[1] ? second_q.old_cack_psn : cack_psn_q;
  assign second_open     = mine_q[1] ? second_q.continues : is_open_q;
  assign third_cack_psn  = mine_q[2] && third_q.accepted ? third_q.cack_psn : shown_cack_psn_q;
  assign third_open      = mine_q[2] ? third_q.is_open : 1'b1;

  always_comb begin
    if (rst_ni) begin
      lemma_stages:
        assert (mine_q == {valid && 1'(txn.lookup.slot) == slot_q,
                           update_valid && 1'(update.lookup.slot) == slot_q,
                           window_valid && 1'(window_txn.lookup.slot) == slot_q});
      lemma_clearing:
        assert (cleared == 2'd2 ||
                (cleared < 2'd2 && !window_valid && !update_valid && !valid && !is_open_q));
      lemma_used: assert (used <= Window && (is_open_q || used == 0));
      lemma_waits_in_window: assert (!waits_q || packet_ahead < used);
      if (cleared > 2'(slot_q)) begin
        lemma_stored_window: assert (stored.is_open == is_open_q && stored.used == used_q);
      end
      if (is_open_q) begin
        lemma_stored_base: assert (stored.base_psn == base_psn_q);
        lemma_stored_cack: assert (cack_psn_q == base_psn_q - 1 - lag);
        lemma_lag: assert (lag >= -Window && lag <= 65535 + Window);
        lemma_stored_trust:
          assert (stored.scheduled == scheduled_q && stored.distrusts == distrusts_q);
      end
      if (packet_ahead < used) begin
        lemma_answered: assert (stored_answered[place_q] == answered_q && !(answered_q && waits_q));
      end
      if (!mine_q[1] && is_open_q) begin
        lemma_stored_bit: assert (stored_bitmaps[{1'b0, place_q}] == waits_q);
      end
      if (mine_q[0]) begin
        lemma_first_state: assert (state == stored);
        lemma_first_event:
          assert (window_txn.ev == event_q.ev && window_txn.lookup == event_q.lookup &&
                  event_pkg::is_well_formed(event_q.ev.kind, event_q.ev.first, event_q.ev.probe,
                                            ack_offset));
        lemma_first_sums: assert (target_psn == ack_psn && sack_base == 18'(sack_psn));
      end
      if (mine_q[1]) begin
        lemma_second_effect:
          assert (second_q.accepted == (update.sack.verdict == record_pkg::VerdictAccepted) &&
                  second_q.is_open == is_open_q && second_q.waits == waits_q &&
                  (second_q.accepted || second_q.continues == is_open_q));
        lemma_second_bitmap: assert (read_waiting == stored_bitmaps[Window-1:0]);
        lemma_second_pending:
          assert (!was_waiting || IndexWidth'(update.sack.psn) != place_q ||
                  (second_q.waited && second_q.targets));
      end
      if (mine_q[1] && is_open_q) begin
        lemma_second_bit:
          assert ((second_q.accepted ? waiting_d[place_q] : read_waiting[place_q]) == waits_q);
        lemma_second_cack: assert (second_q.cack_psn == cack_psn_q);
      end
      if (mine_q[1] && is_open_q && second_q.accepted) begin
        lemma_second_credit: assert (newly_acked_d[place_q] == second_q.acked);
        lemma_second_base:
          assert (update.sack.base_psn == base_psn_q && second_q.base_psn == base_psn_q &&
                  cack_lag == stored.cack_lag);
      end
      if (mine_q[1] && second_q.continues) begin
        lemma_second_order:
          assert (second_q.accepted ? $signed(second_q.cack_psn - second_q.old_cack_psn) >= 0
                                    : second_q.cack_psn == second_q.old_cack_psn);
      end
      if (second_open) begin
        lemma_shown_cack: assert (third_open && second_cack_psn == third_cack_psn);
      end
    end
  end
endmodule
