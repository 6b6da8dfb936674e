// The receiving side: opens a connection on a SYN, knows which packets have arrived, offers each
// new one to the host exactly once, and answers with coalesced ACKs or a NACK. It does the same for
// the return direction of the connections that this NIC opened, which sack_bitmap tells it of. It
// works on one request or flush timer at a time, for five cycles and those that it waits for the
// host or for sack_bitmap.
module ack_generator #(
  parameter int NumConnections = 1024,
  parameter int Window         = 256,
  parameter int RamParity      = 0
) (
  input  logic                        clk_i,
  input  logic                        rst_ni,
  output logic                        ram_error_o,
  input  logic [31:0]                 now_ns_i,
  input  logic [11:0]                 every_pkts_i,
  input  logic                        on_mark_i,
  input  logic                        mid_stream_i,
  input  logic                        syn_waits_i,
  input  logic                        extension_i,
  input  logic [15:0]                 target_pdcid_i,
  input  logic [7:0]                  beyond_udp_i,  // signed
  input  logic [19:0]                 flush_ns_i,
  input  logic [28:0]                 linger_ns_i,

  input  logic                        valid_i,
  output logic                        ready_o,  // does not depend on valid_i
  input  record_pkg::request_fields_t request_i,

  input  logic                        commit_i,  // each request without SYN has an event
  input  record_pkg::txn_t            txn_i,

  output logic                        place_valid_o,
  input  logic                        place_ready_i,
  output logic [13:0]                 place_slot_o,
  output logic [15:0]                 place_pdcid_o,
  output logic [31:0]                 place_start_psn_o,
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
  localparam int CountWidth = IndexWidth + 1;
  localparam int MaxFlushes = 128;

  logic [5:0] ram_errors;
  assign ram_error_o = |ram_errors;

  typedef enum logic [2:0] {Idle, Find, Judge, Claim, Place, Record, Answer} step_e;

  typedef struct packed {
    logic                  closed;
    logic                  in_order;
    logic                  owes_ack;     // a packet beyond a gap asked for one
    logic                  is_past_syn;
    logic [21:0]           syn_ended;    // in 1024 ns: no request with SYN left after this
    logic [15:0]           own_pdcid;
    logic [15:0]           peer_pdcid;
    logic [31:0]           start_psn;
    logic [31:0]           base_psn;     // the one after cack_psn
    logic [CountWidth-1:0] settled;      // packets from it up to the first that is missing
    logic [IndexWidth-1:0] held;         // those that arrived beyond that
    logic [31:0]           total_bytes;
    logic [11:0]           unanswered;   // these three are about the packets since the last ACK
    logic [7:0]            marks;
    logic [31:0]           flush_ns;
    logic [15:0]           last_psn;     // from here on, about the latest new packet
    logic                  last_marked;
    logic                  last_retx;
    logic                  last_is_data;
    logic [15:0]           last_message_id;
    logic                  last_has_stamp;
    logic [31:0]           last_stamp_ns;
    logic [31:0]           last_arrival_ns;
  } state_t;

  // A connection's word of RAM. In its two rings, bit PSN modulo Window stands for that packet.
  typedef struct packed {
    state_t            state;
    logic [Window-1:0] arrived;
    logic [Window-1:0] kept;
  } connection_t;

  typedef struct packed {
    logic                 asks;  // the connection is to be asked to close
    logic                 is_return;
    logic [SlotWidth-1:0] slot;
    logic [31:0]          due_ns;
  } flush_t;

  step_e step_q;
  record_pkg::request_fields_t request_q;
  record_pkg::outcome_e        outcome_q;
  record_pkg::route_t          stored_route;
  connection_t          connection, connection_d;
  flush_t               flush, new_flush;
  state_t               state_q, stored, answered;
  logic [Window-1:0]    arrived_q, kept_q, stored_arrived;
  logic [31:0]          now_ns_q, due_ns_q, syn_psn_q;
  logic [SlotWidth-1:0] slot_q, peer_slot, asked_slot;
  logic [7:0]           flushes;
  logic [2:0]           cleared;
  logic [1:0]           unused_ready;
  logic flush_due, takes_flush, takes_request, is_flush_q, commits, found_q, opened_q;
  logic asks_close_q, is_return_q, stores_peer;

  assign flush_due     = has_wake_o && !wrap_pkg::is_before(now_ns_i, wake_ns_o);
  assign takes_flush   = step_q == Idle && flush_due;
  assign takes_request = valid_i && ready_o;
  assign ready_o       = step_q == Idle && !flush_due && &cleared;
  assign idle_o        = ready_o;
  assign valid_o       = step_q == Answer;
  assign commits       = valid_o && ready_i;
  assign stores_peer   = commits && found_q && !is_flush_q && !is_return_q;

  assign place_valid_o     = step_q == Place;
  assign place_slot_o      = 14'(slot_q);
  assign place_pdcid_o     = state_q.own_pdcid;
  assign place_start_psn_o = state_q.start_psn;

  assign new_flush.asks      = receipt_o.asks;
  assign new_flush.is_return = is_return_q;
  assign new_flush.slot      = receipt_o.asks ? asked_slot : slot_q;
  assign new_flush.due_ns    = now_ns_q + 32'(flush_ns_i);
  assign wake_ns_o           = flush.due_ns;

  // Every timer runs equally long, so they come due in order. An ACK does not stop one: it finds
  // nothing to do.
  fifo #(.Depth(MaxFlushes), .Width($bits(flush)), .RamParity(RamParity)) u_flushes (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[0]),
    .push_i(commits && (receipt_o.arms || receipt_o.asks)),
    .data_i(new_flush), .valid_o(has_wake_o), .ready_i(takes_flush), .data_o(flush),
    .count_o(flushes)
  );

  // peer_lookup's answer.
  typedef struct packed {
    logic found;
    logic is_abandoned;
    logic has_other_start;
    logic was_closed;
    logic has_room;
  } match_t;

  match_t match, match_q;

  // Only a request with SYN can open a connection again, so a closed one is remembered for as long
  // as one of those may be on its way.
  peer_lookup #(.NumSlots(NumSlots), .RamParity(RamParity)) u_peers (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[1]),
    .cleared_o(cleared[0]), .now_ns_i, .linger_ns_i, .find_i(takes_request),
    .key_i({request_i.route.is_v6, request_i.route.ip_high, request_i.route.ip_low,
            request_i.spdcid}),
    .syn_i(request_q.syn), .start_psn_i(syn_psn_q), .found_o(match.found),
    .is_abandoned_o(match.is_abandoned), .has_other_start_o(match.has_other_start),
    .was_closed_o(match.was_closed), .has_room_o(match.has_room),
    .slot_o(peer_slot), .store_i(stores_peer), .closed_i(state_q.closed),
    .stored_psn_i(state_q.start_psn),
    .since_i(state_q.closed ? answered.syn_ended : now_ns_q[31:10]),
    .asked_slot_o(asked_slot), .asked_i(commits && receipt_o.asks)
  );

  // The own ids that are open, by their low bits.
  typedef struct packed {
    logic        is_open;
    logic [15:0] pdcid;
  } id_t;

  id_t id, new_id;

  assign new_id.is_open = !state_q.closed;
  assign new_id.pdcid   = state_q.own_pdcid;

  state_ram #(.Depth(NumSlots), .Width($bits(id)), .ClearBits(1), .RamParity(RamParity)) u_ids (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[2]), .ready_o(cleared[1]),
    .read_i(step_q == Find), .read_addr_i(SlotWidth'(request_q.dpdcid)), .read_data_o(id),
    .write_i(stores_peer), .write_addr_i(SlotWidth'(state_q.own_pdcid)), .write_data_i(new_id)
  );

  logic [SlotWidth-1:0] claim_slot;
  logic [31:0]          claim_psn;
  logic claim_valid, claim_holds, claim_is_wrong, claim_is_first, takes_claim, has_claim_q;
  assign takes_claim = step_q == Claim && claim_valid;

  return_claim #(.NumSlots(NumSlots), .RamParity(RamParity)) u_claim (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[3]), .cleared_o(cleared[2]), .commit_i, .txn_i,
    .issues_i(takes_request && !request_i.syn && request_i.kind != record_pkg::RequestRudi),
    .valid_o(claim_valid), .holds_o(claim_holds), .is_wrong_o(claim_is_wrong),
    .slot_o(claim_slot), .start_psn_o(claim_psn), .takes_i(takes_claim),
    .is_first_o(claim_is_first), .sets_up_i(commits && is_return_q), .set_up_slot_i(slot_q)
  );

  assign stored               = connection.state;
  assign stored_arrived       = connection.arrived;
  assign connection_d.state   = answered;
  assign connection_d.arrived = arrived_q;
  assign connection_d.kept    = kept_q;

  // The upper half of these two is for return directions, by sending slot.
  state_ram #(.Depth(2 * NumSlots), .Width($bits(connection)), .RamParity(RamParity)) u_state (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[4]), .ready_o(unused_ready[0]),
    .read_i(step_q == Find || (takes_claim && claim_holds)),
    .read_addr_i(takes_claim ? {1'b1, claim_slot}
                             : {is_return_q, is_flush_q ? slot_q : peer_slot}),
    .read_data_o(connection),
    .write_i(commits && found_q), .write_addr_i({is_return_q, slot_q}), .write_data_i(connection_d)
  );

  state_ram #(.Depth(2 * NumSlots), .Width($bits(stored_route)), .RamParity(RamParity)) u_routes (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[5]), .ready_o(unused_ready[1]),
    .read_i(takes_flush), .read_addr_i({flush.is_return, flush.slot}), .read_data_o(stored_route),
    .write_i(commits && (opened_q || outcome_q == record_pkg::OutcomeFresh)),
    .write_addr_i({is_return_q, slot_q}), .write_data_i(request_q.route)
  );

  // Judge: whether the request has a connection, and how it fits the window.
  logic [7:0] owner_code;
  logic       needs_claim, found, owner_opens, opens;
  assign opens = owner_opens && !is_flush_q;

  request_owner u_owner (
    .mid_stream_i, .extension_i, .request_i(request_q), .peer_found_i(match_q.found),
    .is_abandoned_i(match_q.is_abandoned), .has_other_start_i(match_q.has_other_start),
    .was_closed_i(match_q.was_closed), .has_room_i(match_q.has_room),
    .own_pdcid_i(stored.own_pdcid), .is_return_i(is_return_q), .is_first_return_i(claim_is_first),
    .names_open_id_i(claim_is_wrong || (id.is_open && id.pdcid == request_q.dpdcid)),
    .needs_claim_o(needs_claim), .found_o(found), .opens_o(owner_opens), .code_o(owner_code)
  );

  state_t      current;
  logic [31:0] ahead, clear_psn_q, clear_ahead;
  logic [15:0] clear_offset;
  logic [7:0]  code;
  logic is_data, is_close, is_probe, is_query, is_clear, asks_to_close, takes_psn;
  logic in_window, has_arrived, clears;
  assign is_data       = request_q.kind == record_pkg::RequestData;
  assign is_close      = request_q.kind == record_pkg::RequestClose;
  assign is_probe      = request_q.kind == record_pkg::RequestProbe;
  assign is_query      = request_q.kind == record_pkg::RequestQuery;
  assign is_clear      = request_q.kind == record_pkg::RequestClear;
  assign asks_to_close = request_q.kind == record_pkg::RequestCloseRequest;
  assign takes_psn     = is_data || is_close || asks_to_close ||
                         request_q.kind == record_pkg::RequestNoOp;
  assign clear_offset  = request_q.clear_offset;
  assign ahead         = (is_probe ? request_q.stamp_ns : request_q.psn) - current.base_psn;
  assign clear_ahead   = clear_psn_q - current.base_psn;
  assign in_window     = ahead[31:IndexWidth] == '0;
  // Beyond what ack_psn_offset can name, an old packet is outside the window.
  assign has_arrived   = ahead[31:15] == '1 ||
                         (in_window && !opens && stored_arrived[IndexWidth'(request_q.psn)]);
  // A packet that is refused still clears, as that is what makes room for its resend.
  assign clears        = clear_ahead[31:IndexWidth] == '0 &&
                         (is_clear || (is_data && clear_offset[15] && code != nack_pkg::WrongMode));

  always_comb begin
    current = stored;
    if (opens) begin
      current            = '0;
      current.in_order   = request_q.in_order;
      current.own_pdcid  = target_pdcid_i != '0 ? target_pdcid_i : 16'h8000 | 16'(slot_q);
      current.peer_pdcid = request_q.spdcid;
      // Without SYN, the sender's oldest unanswered packet stands in for its first.
      current.start_psn  = request_q.syn ? syn_psn_q
                         : mid_stream_i && is_data ? clear_psn_q + 1'b1 : claim_psn;
      current.base_psn   = current.start_psn;
      current.last_psn   = 16'(current.start_psn) - 1'b1;
    end
    if (!is_flush_q && !request_q.syn && (opens || !is_return_q)) begin
      current.own_pdcid = request_q.dpdcid;
    end
  end

  // The first packet of a return direction may be a control packet, which need not tell the mode.
  // A sender that has failed closes with packets missing, and perhaps from beyond the window.
  always_comb begin
    code = '0;
    if (owner_code != '0) code = owner_code;
    else if (request_q.kind == record_pkg::RequestUnassigned) code = nack_pkg::Unexpected;
    else if (asks_to_close && !is_return_q) code = nack_pkg::Mismatch;
    else if (is_query) code = has_arrived ? '0 : nack_pkg::NeverReceived;
    else if (is_data && !is_return_q && request_q.in_order != current.in_order) begin
      code = nack_pkg::WrongMode;
    end
    else if (!takes_psn || has_arrived) code = '0;
    else if (is_close) code = ahead[31:14] == '0 ? '0 : nack_pkg::OutsideWindow;
    else if (!in_window) code = nack_pkg::OutsideWindow;
    else if (request_q.in_order && !asks_to_close && CountWidth'(ahead) != current.settled) begin
      code = nack_pkg::OutOfOrder;
    end
  end

  // Record: the packet's bits, and how far the window moves.
  logic [Window-1:0]     arrived, kept;
  logic [CountWidth-1:0] cleared_q, gap_ahead, base_ahead;
  logic [IndexWidth-1:0] probe_ahead_q;
  logic [31:0]           counted_bytes;
  logic [7:0]            code_q;
  logic                  keeps_q, is_fresh, records, counts;
  assign counted_bytes = 32'(request_q.bytes) + {{24{beyond_udp_i[7]}}, beyond_udp_i};
  assign is_fresh      = outcome_q == record_pkg::OutcomeFresh;
  assign records       = is_fresh && !is_close;
  assign counts        = is_data && (is_fresh || outcome_q == record_pkg::OutcomeDuplicate);

  receive_window #(.Window(Window)) u_window (
    .base_i(IndexWidth'(state_q.base_psn)), .arrived_i(arrived_q), .kept_i(kept_q),
    .cleared_i(is_fresh && is_close ? CountWidth'(Window) : cleared_q), .records_i(records),
    .keeps_i(keeps_q), .psn_i(IndexWidth'(request_q.psn)), .arrived_o(arrived), .kept_o(kept),
    .gap_ahead_o(gap_ahead), .base_ahead_o(base_ahead)
  );

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      step_q <= Idle;
    end else begin
      unique case (step_q)
        Idle:    if (takes_flush || takes_request) step_q <= Find;
        Find:    step_q <= Judge;
        Judge:   step_q <= needs_claim && !is_flush_q && !has_claim_q ? Claim
                         : is_data && code == '0 && !has_arrived ? Place : Record;
        Claim:   if (takes_claim) step_q <= Judge;
        Place:   if (place_ready_i) step_q <= Record;
        Record:  step_q <= Answer;
        default: if (ready_i) step_q <= Idle;
      endcase
    end
  end

  always_ff @(posedge clk_i) begin
    if (takes_flush || takes_request) begin
      request_q    <= request_i;
      syn_psn_q    <= request_i.psn - 32'(request_i.dpdcid);
      is_flush_q   <= takes_flush;
      asks_close_q <= takes_flush && flush.asks;
      is_return_q  <= takes_flush && flush.is_return;
      has_claim_q  <= 1'b0;
      now_ns_q     <= now_ns_i;
      due_ns_q     <= wake_ns_o;
      slot_q       <= flush.slot;
      if (takes_flush) request_q.kind <= record_pkg::RequestNone;
    end
    if (step_q == Find) begin
      match_q     <= match;
      clear_psn_q <= is_clear ? request_q.stamp_ns
                              : request_q.psn + {{16{clear_offset[15]}}, clear_offset};
      if (!is_flush_q) slot_q <= peer_slot;
    end
    if (takes_claim) begin
      has_claim_q <= 1'b1;
      is_return_q <= claim_holds;
      if (claim_holds) slot_q <= claim_slot;
    end
    if (step_q == Judge) begin
      found_q       <= is_flush_q || found;
      opened_q      <= opens;
      state_q       <= current;
      arrived_q     <= opens ? '0 : stored_arrived;
      kept_q        <= opens ? '0 : connection.kept;
      keeps_q       <= 1'b0;
      cleared_q     <= clears ? {1'b0, clear_ahead[IndexWidth-1:0]} + 1'b1 : '0;
      code_q        <= is_flush_q ? '0 : code;
      probe_ahead_q <= !in_window ? '0 : ahead[IndexWidth-1:0] >= IndexWidth'(Window - 56) ? '1
                                       : ahead[IndexWidth-1:0] + IndexWidth'(56);
      outcome_q     <= is_flush_q  ? record_pkg::OutcomeNone
                     : code != '0  ? record_pkg::OutcomeRefused
                     : !takes_psn  ? record_pkg::OutcomeNone
                     : has_arrived ? record_pkg::OutcomeDuplicate : record_pkg::OutcomeFresh;
    end
    if (step_q == Place && place_ready_i) begin
      keeps_q <= placement_i == record_pkg::PlacementKept;
      if (placement_i == record_pkg::PlacementNotNow ||
          placement_i == record_pkg::PlacementNever) begin
        outcome_q <= record_pkg::OutcomeRefused;
        code_q    <= placement_i == record_pkg::PlacementNotNow ? nack_pkg::NoMessages
                                                                : nack_pkg::Unexpected;
      end
    end
    if (step_q == Record) begin
      arrived_q        <= arrived;
      kept_q           <= kept;
      state_q.base_psn <= state_q.base_psn + 32'(base_ahead);
      state_q.settled  <= gap_ahead - base_ahead;
      state_q.held     <= state_q.held + IndexWidth'(records) -
                          IndexWidth'(gap_ahead - state_q.settled);
      if (is_fresh && is_close) state_q.closed <= 1'b1;
      if (is_fresh && is_data) begin
        state_q.total_bytes <= state_q.total_bytes + counted_bytes;
      end
    end
    if (step_q == Record && counts) begin
      state_q.unanswered <= state_q.unanswered + 1'b1;
      if (request_q.marked && state_q.marks != '1) state_q.marks <= state_q.marks + 1'b1;
      if (state_q.unanswered == '0) state_q.flush_ns <= now_ns_q + 32'(flush_ns_i);
    end
    if (step_q == Record && records) begin
      state_q.last_psn        <= 16'(request_q.psn);
      state_q.last_marked     <= request_q.marked;
      state_q.last_retx       <= request_q.retx;
      state_q.last_is_data    <= is_data;
      state_q.last_message_id <= request_q.message_id;
      state_q.last_has_stamp  <= request_q.has_stamp;
      state_q.last_stamp_ns   <= request_q.stamp_ns;
      state_q.last_arrival_ns <= now_ns_q;
    end
  end

  // Answer. An ACK that asks to close names the last packet again, so it has no sample.
  record_pkg::reply_t reply;
  logic [15:0] ack_psn, ack_ahead, sack_offset;
  logic [63:0] sack_bitmap;
  logic [31:0] cack_psn;
  logic        needs_timer, acks, has_stamp, names_window, is_kept;
  assign cack_psn     = state_q.base_psn - 32'd1;
  assign ack_psn      = is_flush_q ? state_q.last_psn : 16'(request_q.psn);
  assign ack_ahead    = ack_psn - 16'(state_q.base_psn);
  assign names_window = ack_ahead[15:IndexWidth] == '0;
  assign is_kept      = names_window && kept_q[IndexWidth'(ack_psn)];
  assign needs_timer  = counts && state_q.unanswered == 12'd1;
  assign has_stamp    = is_flush_q ? state_q.last_has_stamp && !asks_close_q : request_q.has_stamp;

  // While a response is kept, cack_psn cannot speak for the packets behind it.
  always_comb begin
    if (asks_close_q) acks = !state_q.closed;
    else if (is_flush_q) acks = state_q.unanswered != '0 && state_q.flush_ns == due_ns_q;
    else if (!is_fresh || !is_data) acks = code_q == '0 && (takes_psn || is_probe || is_query);
    else acks = request_q.ack_request || (state_q.owes_ack && state_q.held == '0) || |kept_q ||
                (request_q.syn && (opened_q || !syn_waits_i)) ||
                (request_q.marked && on_mark_i) || state_q.unanswered >= every_pkts_i ||
                (needs_timer && flushes == 8'(MaxFlushes));
  end

  sack_extract #(.Window(Window)) u_sack (
    .ring_i(arrived_q), .base_i(IndexWidth'(state_q.base_psn)),
    .focus_ahead_i(is_probe ? probe_ahead_q : names_window ? IndexWidth'(ack_ahead) : '0),
    .offset_o(sack_offset), .bitmap_o(sack_bitmap)
  );

  // A probe's ACK names no packet, so it leaves the counts to the next that does.
  always_comb begin
    answered = state_q;
    // The sender that asked has stopped, and the packets that its last one overtook do not ask.
    if (counts) begin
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
    reply.spdcid    = code_q == nack_pkg::Mismatch && !request_q.syn ? request_q.dpdcid
                    : found_q ? state_q.own_pdcid : '0;
    reply.dpdcid    = acks ? state_q.peer_pdcid : request_q.spdcid;
    reply.rudi      = request_q.kind == record_pkg::RequestRudi;
    if (!acks && request_q.in_order) begin
      reply.expected_psn = found_q ? state_q.base_psn + 32'(state_q.settled)
                         : request_q.syn ? syn_psn_q : '0;
    end
    if (acks) begin
      reply.probe        = is_probe;
      reply.has_response = is_flush_q ? state_q.last_is_data : is_data || is_query;
      reply.message_id   = is_flush_q ? state_q.last_message_id : request_q.message_id;
      reply.repeats      = reply.has_response && !is_kept &&
                           (is_flush_q ? asks_close_q : !is_fresh);
      reply.asks_close   = asks_close_q;
      reply.asks_clear   = reply.has_response && is_kept && !asks_close_q;
      reply.ack_offset   = is_probe ? clear_offset : ack_ahead + 1'b1;
      reply.sack_offset  = sack_offset;
      reply.sack_bitmap  = sack_bitmap;
      reply.rcvd_bytes   = 24'(32'(state_q.total_bytes + 32'd255) >> 8);
      reply.ooo_count    = 16'(state_q.held);
      reply.echo_valid   = has_stamp;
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
    receipt_o.is_return  = is_return_q;
    receipt_o.slot       = 14'(slot_q);
    receipt_o.opened     = opened_q;
    receipt_o.closed     = state_q.closed;
    receipt_o.cack_psn   = cack_psn;
    receipt_o.unanswered = answered.unanswered;
    receipt_o.arms       = needs_timer && !acks;
    receipt_o.asks       = code_q == nack_pkg::NoConnections && flushes != 8'(MaxFlushes);
    receipt_o.asked_slot = 14'(asked_slot);
    receipt_o.replies    = acks || code_q != '0;
    receipt_o.reply      = reply;
    receipt_o.route      = is_flush_q ? stored_route : request_q.route;
  end

`ifndef SYNTHESIS
  handshake_check #(.Width(62)) u_place_check (
    .clk_i, .rst_ni, .valid_i(place_valid_o), .ready_i(place_ready_i),
    .data_i({place_slot_o, place_pdcid_o, place_start_psn_o})
  );

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (rst_ni) begin
      window_is_not_overrun:
        assert (!(valid_o && found_q) ||
                state_q.settled + CountWidth'(state_q.held) <= CountWidth'(Window));
    end
  end
`endif
endmodule
