// The receiving side: opens a connection on a SYN, knows which packets have arrived, offers each new
// one to the host exactly once, and answers with coalesced ACKs or a NACK. It works on one request
// or flush timer at a time, for five cycles and those that the host takes.
module ack_generator #(
  parameter int NumConnections = 1024,
  parameter int Window         = 256
) (
  input  logic                        clk_i,
  input  logic                        rst_ni,
  input  logic [31:0]                 now_ns_i,
  input  logic [11:0]                 every_pkts_i,
  input  logic                        on_mark_i,
  input  logic                        mid_stream_i,
  input  logic                        syn_waits_i,
  input  logic [7:0]                  beyond_udp_i,  // signed
  input  logic [19:0]                 flush_ns_i,
  input  logic [28:0]                 linger_ns_i,

  input  logic                        valid_i,
  output logic                        ready_o,  // does not depend on valid_i
  input  record_pkg::request_fields_t request_i,

  output logic                        place_valid_o,
  input  logic                        place_ready_i,
  output logic [13:0]                 place_slot_o,
  input  record_pkg::placement_e      placement_i,

  output logic                        valid_o,
  input  logic                        ready_i,
  output record_pkg::receipt_t        receipt_o,

  output logic                        idle_o,
  output logic                        has_wake_o,
  output logic [31:0]                 wake_ns_o
);
  localparam int NumSlots   = NumConnections < 16 ? 16 : NumConnections;
  localparam int SlotWidth  = $clog2(NumSlots);
  localparam int IndexWidth = $clog2(Window);
  localparam int MaxFlushes = 128;
  localparam int RouteBits  = 260;

  localparam logic [7:0] NackNoConnections = 8'h04, NackOutsideWindow = 8'h0B,
                         NackOutOfOrder = 8'h0D, NackUnknownConnection = 8'h0E,
                         NackClosing = 8'h10, NackNeverReceived = 8'h12, NackBadSyn = 8'h15,
                         NackWrongMode = 8'h16, NackUnexpected = 8'h19;

  typedef enum logic [2:0] {Idle, Find, Judge, Place, Record, Answer} step_e;

  typedef struct packed {
    logic                  closed;
    logic                  in_order;
    logic                  owes_ack;      // a packet beyond a gap asked for one
    logic                  is_past_syn;
    logic [21:0]           syn_ended;     // in 1024 ns: no request with SYN left after this
    logic [15:0]           own_pdcid;
    logic [15:0]           peer_pdcid;
    logic [31:0]           start_psn;
    logic [31:0]           expected_psn;  // the first that is missing
    logic [IndexWidth-1:0] held;          // packets that arrived beyond it
    logic [31:0]           total_bytes;
    logic [11:0]           unanswered;    // from here on, about the packets since the last ACK
    logic [7:0]            marks;
    logic [31:0]           flush_ns;
    logic [15:0]           last_psn;
    logic                  last_marked;
    logic                  last_retx;
    logic                  last_has_stamp;
    logic [31:0]           last_stamp_ns;
    logic [31:0]           last_arrival_ns;
  } state_t;

  step_e step_q;
  record_pkg::request_fields_t request_q;
  logic [31:0]          now_ns_q, due_ns_q;
  logic [SlotWidth-1:0] slot_q, peer_slot, flush_slot, asked_slot;
  logic [7:0]           flushes;
  logic cleared, flush_due, takes_flush, is_flush_q, peer_found, peer_has_room, commits, found_q;
  logic flush_asks, asks_close_q;

  state_t state_q, stored, answered;
  record_pkg::route_t stored_route;
  logic [Window-1:0]  ring_q, stored_ring;  // bit PSN modulo Window: it arrived beyond a gap
  logic [1:0]         unused_ready;

  assign flush_due   = has_wake_o && !wrap_pkg::is_before(now_ns_i, wake_ns_o);
  assign takes_flush = step_q == Idle && flush_due;
  assign ready_o     = step_q == Idle && !flush_due && cleared;
  assign idle_o      = ready_o;
  assign valid_o     = step_q == Answer;
  assign commits     = valid_o && ready_i;

  assign place_valid_o = step_q == Place;
  assign place_slot_o  = 14'(slot_q);

  // Every timer runs equally long, so they come due in order. An ACK does not stop one: it finds
  // nothing to do.
  fifo #(.Depth(MaxFlushes), .Width(SlotWidth + 33)) u_flushes (
    .clk_i, .rst_ni, .push_i(commits && (receipt_o.arms || receipt_o.asks)),
    .data_i({receipt_o.asks, receipt_o.asks ? asked_slot : slot_q,
             wrap_pkg::plus(now_ns_q, 32'(flush_ns_i))}),
    .valid_o(has_wake_o), .ready_i(takes_flush), .data_o({flush_asks, flush_slot, wake_ns_o}),
    .count_o(flushes)
  );

  // Only a request with SYN can open a connection again, so a closed one is remembered for as long
  // as one of those may be on its way.
  peer_lookup #(.NumSlots(NumSlots)) u_peers (
    .clk_i, .rst_ni, .cleared_o(cleared), .now_ns_i, .linger_ns_i,
    .find_i(valid_i && ready_o),
    .key_i({request_i.route.is_v6, request_i.route.ip_high, request_i.route.ip_low,
            request_i.spdcid}),
    .found_o(peer_found), .has_room_o(peer_has_room), .slot_o(peer_slot),
    .store_i(commits && found_q && !is_flush_q), .closed_i(state_q.closed),
    .since_i(state_q.closed ? answered.syn_ended : now_ns_q[31:10]),
    .asked_slot_o(asked_slot), .asked_i(commits && receipt_o.asks)
  );

  state_ram #(.Depth(NumSlots), .Width(289 + IndexWidth + Window)) u_state (
    .clk_i, .rst_ni, .ready_o(unused_ready[0]),
    .read_i(step_q == Find), .read_addr_i(is_flush_q ? slot_q : peer_slot),
    .read_data_o({stored, stored_ring}),
    .write_i(commits && found_q), .write_addr_i(slot_q), .write_data_i({answered, ring_q})
  );

  state_ram #(.Depth(NumSlots), .Width(RouteBits)) u_routes (
    .clk_i, .rst_ni, .ready_o(unused_ready[1]),
    .read_i(takes_flush), .read_addr_i(flush_slot), .read_data_o(stored_route),
    .write_i(commits && (opened_q || outcome_q == record_pkg::OutcomeFresh)),
    .write_addr_i(slot_q), .write_data_i(request_q.route)
  );

  // Judge: whether the request has a connection, and how it fits the window.
  state_t opened;
  logic [31:0] start_psn, expected_psn, ahead;
  logic [15:0] clear_offset;
  logic [7:0]  code;
  logic is_data, is_close, is_probe, is_query, is_trimmed, other_start, is_new, may_open, opens;
  logic in_window, is_recent, has_arrived, peer_found_q, peer_has_room_q;

  assign is_data      = request_q.kind == record_pkg::RequestData;
  assign is_close     = request_q.kind == record_pkg::RequestClose;
  assign is_probe     = request_q.kind == record_pkg::RequestProbe;
  assign is_query     = request_q.kind == record_pkg::RequestQuery;
  assign is_trimmed   = request_q.kind == record_pkg::RequestTrimmed ||
                        request_q.kind == record_pkg::RequestTrimmedLastHop;
  assign clear_offset = request_q.clear_offset;
  assign other_start  = request_q.syn && start_psn != stored.start_psn;
  assign is_new       = !peer_found_q || (stored.closed && other_start);
  assign may_open     = request_q.syn ? is_data || is_close || is_probe : is_data && mid_stream_i;
  assign opens        = is_new && may_open && peer_has_room_q;
  assign expected_psn = opens ? start_psn : stored.expected_psn;
  assign ahead        = wrap_pkg::minus(is_probe ? request_q.stamp_ns : request_q.psn, expected_psn);
  assign in_window    = ahead[31:IndexWidth] == '0;
  assign is_recent    = ahead[31:15] == '1;  // ack_psn_offset can still name it
  assign has_arrived  = is_recent ||
                        (in_window && !opens && stored_ring[IndexWidth'(request_q.psn)]);

  always_comb begin
    code = '0;
    if (is_trimmed) code = request_q.kind == record_pkg::RequestTrimmed ? 8'h01 : 8'h02;
    else if (is_new && !opens)            code = may_open ? NackNoConnections
                                                          : NackUnknownConnection;
    else if (!opens && other_start)       code = NackBadSyn;
    else if (is_probe)                    code = '0;
    else if (is_query)                    code = has_arrived ? '0 : NackNeverReceived;
    else if (!opens && is_data && request_q.in_order != stored.in_order) code = NackWrongMode;
    else if (has_arrived)                 code = '0;
    else if (!in_window)                  code = NackOutsideWindow;
    else if (!opens && stored.closed)     code = NackClosing;
    else if (ahead != '0 && (is_close || request_q.in_order)) code = NackOutOfOrder;
  end

  always_comb begin
    opened              = '0;
    opened.in_order     = request_q.in_order;
    opened.own_pdcid    = request_q.syn ? 16'h8000 | 16'(slot_q) : request_q.dpdcid;
    opened.peer_pdcid   = request_q.spdcid;
    opened.start_psn    = start_psn;
    opened.expected_psn = start_psn;
  end

  // Record: the packet's bit, and the run of packets that it frees.
  record_pkg::outcome_e  outcome_q;
  logic [IndexWidth-1:0] expected, gap_end, run, probe_ahead_q;
  logic [Window-1:0]     from_expected, from_gap_end;
  logic [7:0]            code_q;
  logic                  opened_q, fills_gap_q, counts, unused_found;

  logic [31:0] counted_bytes;

  assign counted_bytes = 32'(request_q.bytes) + {{24{beyond_udp_i[7]}}, beyond_udp_i};
  assign expected      = IndexWidth'(state_q.expected_psn);
  assign run           = gap_end - expected - 1'b1;
  assign from_expected = {Window{1'b1}} << expected;
  assign from_gap_end  = {Window{1'b1}} << gap_end;
  assign counts        = outcome_q == record_pkg::OutcomeFresh ||
                         outcome_q == record_pkg::OutcomeDuplicate;

  ring_search #(.Width(Window)) u_gap_end (
    .bits_i(~ring_q), .from_i(expected + 1'b1), .found_o(unused_found), .index_o(gap_end)
  );

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      step_q <= Idle;
    end else begin
      unique case (step_q)
        Idle:    if (takes_flush || (valid_i && ready_o)) step_q <= Find;
        Find:    step_q <= Judge;
        Judge:   step_q <= is_data && code == '0 && !has_arrived ? Place : Record;
        Place:   if (place_ready_i) step_q <= Record;
        Record:  step_q <= Answer;
        default: if (ready_i) step_q <= Idle;
      endcase
    end
  end

  always_ff @(posedge clk_i) begin
    if (takes_flush || (valid_i && ready_o)) begin
      request_q  <= request_i;
      is_flush_q <= takes_flush;
      asks_close_q <= takes_flush && flush_asks;
      now_ns_q   <= now_ns_i;
      due_ns_q   <= wake_ns_o;
      slot_q     <= flush_slot;
      if (takes_flush) request_q.kind <= record_pkg::RequestNone;
    end
    if (step_q == Find) {peer_found_q, peer_has_room_q} <= {peer_found, peer_has_room};
    if (step_q == Find && !is_flush_q) begin
      slot_q    <= peer_slot;
      // Without SYN, the sender's oldest unacknowledged packet stands in for its first.
      start_psn <= request_q.syn
                 ? wrap_pkg::minus(request_q.psn, 32'(request_q.dpdcid))
                 : wrap_pkg::minus(request_q.psn, ~{{16{clear_offset[15]}}, clear_offset});
    end
    if (step_q == Judge) begin
      found_q       <= is_flush_q || !is_new || opens;
      opened_q      <= opens;
      state_q       <= opens ? opened : stored;
      ring_q        <= opens ? '0 : stored_ring;
      code_q        <= is_flush_q ? '0 : code;
      fills_gap_q   <= ahead == '0;
      probe_ahead_q <= !in_window ? '0 : ahead[IndexWidth-1:0] >= IndexWidth'(Window - 56) ? '1
                                       : ahead[IndexWidth-1:0] + IndexWidth'(56);
      outcome_q     <= is_flush_q              ? record_pkg::OutcomeNone
                     : code != '0              ? record_pkg::OutcomeRefused
                     : !is_data && !is_close   ? record_pkg::OutcomeNone
                     : has_arrived             ? record_pkg::OutcomeDuplicate
                                               : record_pkg::OutcomeFresh;
    end
    if (step_q == Place && place_ready_i && placement_i != record_pkg::PlacementTaken) begin
      outcome_q <= placement_i == record_pkg::PlacementNotNow ? record_pkg::OutcomeDropped
                                                              : record_pkg::OutcomeRefused;
      if (placement_i != record_pkg::PlacementNotNow) code_q <= NackUnexpected;
    end
    if (step_q == Record && outcome_q == record_pkg::OutcomeFresh) begin
      if (fills_gap_q) begin
        state_q.expected_psn <= wrap_pkg::plus(state_q.expected_psn, 32'(run) + 32'd1);
        state_q.held         <= state_q.held - run;
        ring_q <= ring_q & ~(from_expected ^ from_gap_end ^ {Window{gap_end <= expected}});
      end else begin
        state_q.held                       <= state_q.held + 1'b1;
        ring_q[IndexWidth'(request_q.psn)] <= 1'b1;
      end
      if (is_close) state_q.closed <= 1'b1;
      else state_q.total_bytes <= wrap_pkg::plus(state_q.total_bytes, counted_bytes);
    end
    if (step_q == Record && counts && is_data) begin
      state_q.unanswered <= state_q.unanswered + 1'b1;
      if (request_q.marked && state_q.marks != '1) state_q.marks <= state_q.marks + 1'b1;
      if (state_q.unanswered == '0) state_q.flush_ns <= wrap_pkg::plus(now_ns_q, 32'(flush_ns_i));
      state_q.last_psn        <= 16'(request_q.psn);
      state_q.last_marked     <= request_q.marked;
      state_q.last_retx       <= request_q.retx;
      state_q.last_has_stamp  <= request_q.has_stamp;
      state_q.last_stamp_ns   <= request_q.stamp_ns;
      state_q.last_arrival_ns <= now_ns_q;
    end
  end

  // Answer.
  record_pkg::reply_t reply;
  logic [15:0] ack_ahead, sack_offset;
  logic [63:0] sack_bitmap;
  logic [31:0] cack_psn;
  logic        needs_timer, acks, has_stamp;

  assign cack_psn    = wrap_pkg::minus(state_q.expected_psn, 32'd1);
  // An ACK that asks to close is about no packet in particular, so it has no sample.
  assign ack_ahead   = asks_close_q ? '1 : (is_flush_q ? state_q.last_psn : 16'(request_q.psn)) -
                                           16'(state_q.expected_psn);
  assign needs_timer = counts && is_data && state_q.unanswered == 12'd1;
  assign has_stamp   = is_flush_q ? state_q.last_has_stamp && !asks_close_q : request_q.has_stamp;

  always_comb begin
    if (asks_close_q) acks = !state_q.closed;
    else if (is_flush_q) acks = state_q.unanswered != '0 && state_q.flush_ns == due_ns_q;
    else if (outcome_q != record_pkg::OutcomeFresh) acks = code_q == '0 &&
                                                           outcome_q != record_pkg::OutcomeDropped;
    else acks = is_close || request_q.ack_request || (state_q.owes_ack && state_q.held == '0) ||
                (request_q.syn && (opened_q || !syn_waits_i)) ||
                (request_q.marked && on_mark_i) || state_q.unanswered >= every_pkts_i ||
                (needs_timer && flushes == 8'(MaxFlushes));
  end

  sack_extract #(.Window(Window)) u_sack (
    .ring_i(ring_q), .expected_i(expected),
    .focus_ahead_i(is_probe ? probe_ahead_q : ack_ahead[15] ? '0 : IndexWidth'(ack_ahead)),
    .offset_o(sack_offset), .bitmap_o(sack_bitmap)
  );

  // A probe's ACK names no packet, so it leaves the counts to the next that does.
  always_comb begin
    answered = state_q;
    // The sender that asked has stopped, and the packets that its last one overtook do not ask.
    if (counts && is_data) begin
      answered.owes_ack = (request_q.ack_request || state_q.owes_ack) && state_q.held != '0;
    end
    if (!is_flush_q) begin
      if (!state_q.is_past_syn) answered.syn_ended = now_ns_q[31:10];
      if (!request_q.syn && !mid_stream_i) answered.is_past_syn = 1'b1;
    end
    if (acks && !is_probe && !asks_close_q) begin
      answered.unanswered = '0;
      answered.marks      = '0;
    end
  end

  always_comb begin
    reply           = '0;
    reply.nack_code = code_q;
    reply.marked    = is_flush_q ? state_q.last_marked && !asks_close_q : request_q.marked;
    reply.retx      = is_flush_q ? state_q.last_retx && !asks_close_q : request_q.retx;
    reply.psn       = acks ? cack_psn : request_q.psn;
    reply.spdcid    = found_q ? state_q.own_pdcid : '0;
    reply.dpdcid    = is_flush_q ? state_q.peer_pdcid : request_q.spdcid;
    if (acks) begin
      reply.probe       = is_probe;
      reply.asks_close  = asks_close_q;
      reply.ack_offset  = is_probe ? clear_offset : ack_ahead + 1'b1;
      reply.sack_offset = sack_offset;
      reply.sack_bitmap = sack_bitmap;
      reply.rcvd_bytes  = 24'(wrap_pkg::plus(state_q.total_bytes, 32'd255) >> 8);
      reply.ooo_count   = 16'(state_q.held);
      reply.echo_valid  = has_stamp;
      if (has_stamp) reply.rtt_echo = is_flush_q ? state_q.last_stamp_ns : request_q.stamp_ns;
      if (asks_close_q) begin
        reply.service_time = '1;
      end else if (is_flush_q) begin
        reply.service_time = 16'((23'(now_ns_q) - 23'(state_q.last_arrival_ns) + 23'd64) >> 7);
      end
      if (!is_probe && !asks_close_q) begin
        reply.ce_count  = state_q.marks;
        reply.pkt_count = state_q.unanswered > 12'd255 ? '1 : 8'(state_q.unanswered);
      end
    end
  end

  always_comb begin
    receipt_o.now_ns     = now_ns_q;
    receipt_o.is_flush   = is_flush_q;
    receipt_o.outcome    = outcome_q;
    receipt_o.found      = found_q;
    receipt_o.slot       = 14'(slot_q);
    receipt_o.opened     = opened_q;
    receipt_o.closed     = state_q.closed;
    receipt_o.cack_psn   = cack_psn;
    receipt_o.unanswered = answered.unanswered;
    receipt_o.arms       = needs_timer && !acks;
    receipt_o.asks       = code_q == NackNoConnections && flushes != 8'(MaxFlushes);
    receipt_o.asked_slot = 14'(asked_slot);
    receipt_o.replies    = acks || code_q != '0;
    receipt_o.reply      = reply;
    receipt_o.route      = is_flush_q ? stored_route : request_q.route;
  end
endmodule
