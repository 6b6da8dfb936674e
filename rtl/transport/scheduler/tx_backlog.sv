// The first half of tx_scheduler: what each connection has to send. That is the rest of one
// message, the packets that were declared lost, and errands. Latency is one cycle, at one event a
// cycle.
module tx_backlog #(
  parameter int NumConnections = 1024,
  parameter int Window         = 256,
  parameter int RamParity      = 0
) (
  input  logic                      clk_i,
  input  logic                      rst_ni,
  output logic                      ram_error_o,
  input  logic [14:0]               mtu_bytes_i,

  input  logic                      advance_i,
  input  logic                      valid_i,
  input  record_pkg::txn_t          txn_i,

  output logic                      valid_o,
  output record_pkg::txn_t          txn_o,
  output logic [14:0]               bytes_o,     // of the packet that goes; a resend counts as full
  output logic                      has_room_o,  // the window and the peer allow one more packet
  output logic                      has_errand_o,
  output logic [Window-1:0]         lost_o       // bit PSN modulo Window; unordered delivery only
);
  localparam int SlotWidth  = $clog2(NumConnections);
  localparam int IndexWidth = $clog2(Window);
  localparam int CountWidth = IndexWidth + 1;
  localparam logic [7:0] DefaultMpr = 8'd8;  // holds until an ACK has one

  typedef struct packed {
    logic                  has_message;
    logic                  starts_message;
    logic [31:0]           bytes_left;
    logic                  refused;
    logic                  timed_out;
    logic                  wants_probe;
    logic                  wants_query;
    logic                  wants_repeat;
    logic                  owes_clear;
    logic [7:0]            mpr;
    logic                  going_back;  // if ordered: until the base moves, NACKs are old news
    logic [CountWidth-1:0] lost;        // if ordered: the newest so many; else the ring's bits
    logic [Window-1:0]     ring;        // if not: bit PSN modulo Window is a lost packet
  } state_t;

  record_pkg::txn_t txn_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni)        valid_o <= 1'b0;
    else if (advance_i) valid_o <= valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (advance_i && valid_i) txn_q <= txn_i;
  end

  state_t state, state_d;
  logic [Window-1:0] ring;
  logic              active, unused_ready;

  assign ring   = state.ring;
  assign active = txn_q.sack.verdict == record_pkg::VerdictAccepted && txn_q.sack.scheduled;

  state_ram #(.Depth(NumConnections), .Width($bits(state)), .RamParity(RamParity)) u_state (
    .clk_i, .rst_ni, .ram_error_o, .ready_o(unused_ready),
    .read_i(advance_i && valid_i), .read_addr_i(SlotWidth'(txn_i.lookup.slot)),
    .read_data_o(state),
    .write_i(advance_i && valid_o && active), .write_addr_i(SlotWidth'(txn_q.lookup.slot)),
    .write_data_i(state_d)
  );

  logic [IndexWidth-1:0] target;
  logic [CountWidth-1:0] used, from_newest;  // 1 for the newest packet
  logic is_open, is_post, resends, sends_new, is_last, declared, leaves_ring, nacked, goes_back;

  assign target      = IndexWidth'(txn_q.sack.psn);
  assign used        = CountWidth'(txn_q.sack.used);
  assign from_newest = CountWidth'(txn_q.sack.base_psn) + used - CountWidth'(txn_q.sack.psn);
  assign is_open     = txn_q.ev.kind == record_pkg::EventOpen;
  assign is_post     = txn_q.ev.kind == record_pkg::EventPost;
  assign resends     = txn_q.ev.scheduled && txn_q.ev.retx;
  assign sends_new   = txn_q.ev.scheduled && txn_q.sack.fresh && state.has_message;
  assign is_last     = state.bytes_left <= 32'(mtu_bytes_i);
  assign declared    = txn_q.timer.resend != record_pkg::CauseNone;
  // An ACK leaves the ring alone: the bit of an acknowledged packet goes at its turn, unsent.
  // A turn that names a packet behind the window must not take that of one a whole ring later.
  assign leaves_ring = txn_q.sack.fresh ||
                       (resends && 16'(txn_q.sack.psn - txn_q.sack.base_psn) < 16'(Window));
  // Ordered delivery goes back to the packet that a NACK expects, or else to the oldest.
  logic [31:0] expected_ahead;
  assign nacked         = txn_q.sack.refuses || (txn_q.ev.action == record_pkg::NackResend &&
                                                 txn_q.sack.pending && !state.going_back);
  assign goes_back      = (declared && from_newest > state.lost) || nacked;
  assign expected_ahead = txn_q.ev.data - txn_q.sack.base_psn;

  // An errand takes a turn that has nothing else to send. The clear goes first, as what is asked
  // for next may be waiting for it.
  record_pkg::errand_e errand;
  logic                emits;

  always_comb begin
    if (!active || !resends || txn_q.timer.failed || txn_q.sack.pending) begin
      errand = record_pkg::ErrandNone;
    end else begin
      errand = state.owes_clear   ? record_pkg::ErrandClear
             : state.wants_repeat ? record_pkg::ErrandRepeat
             : state.wants_query  ? record_pkg::ErrandQuery
             : state.wants_probe  ? record_pkg::ErrandProbe : record_pkg::ErrandNone;
    end
  end

  assign emits = active && !txn_q.timer.failed &&
                 (sends_new || (resends && txn_q.sack.pending) || errand != record_pkg::ErrandNone);

  // A peer whose cack_psn lags keeps responses, and the clear that would end that may be lost.
  logic [17:0] cack_lag, span;
  logic        has_same_base, is_asked, is_held_up, has_cleared, is_paused;
  assign cack_lag      = 18'(txn_q.sack.base_psn) - 18'(txn_q.sack.cack_psn) - 1'b1;
  assign has_same_base = txn_q.sack.base_unanswered && !txn_q.sack.base_moved;
  assign is_asked      = txn_q.ev.clear_asked &&
                         (txn_q.ev.kind != record_pkg::EventAck ||
                          wrap_pkg::is_before(txn_q.sack.psn, txn_q.sack.base_psn));
  assign is_held_up    = !cack_lag[17] && cack_lag != '0 &&
                         (txn_q.sack.base_moved || txn_q.ev.kind == record_pkg::EventNack ||
                          txn_q.timer.expired || txn_q.timer.queries);
  assign has_cleared   = emits && errand != record_pkg::ErrandProbe &&
                         errand != record_pkg::ErrandQuery;
  // With no id, the peer is short of something for the whole connection.
  assign is_paused     = txn_q.ev.action == record_pkg::NackLater && !txn_q.sack.refuses &&
                         txn_q.ev.peer_pdcid == '0;

  always_comb begin
    state_d = state;
    lost_o  = ring;
    state_d.wants_probe  = txn_q.timer.probes ||
                           (state.wants_probe && errand != record_pkg::ErrandProbe &&
                            txn_q.sack.newly_acked == '0);
    state_d.wants_query  = txn_q.timer.queries ||
                           (state.wants_query && errand != record_pkg::ErrandQuery &&
                            has_same_base);
    state_d.wants_repeat = (txn_q.ev.wants_request && !txn_q.sack.pending) ||
                           (state.wants_repeat && errand != record_pkg::ErrandRepeat &&
                            has_same_base);
    state_d.owes_clear   = txn_q.sack.knows_peer && !txn_q.sack.closing &&
                           (is_asked || is_held_up || (state.owes_clear && !has_cleared));
    if (csr_pkg::is_conn_order(txn_q.ev.address) &&
        1'(txn_q.ev.data >> csr_pkg::ConnOrderCutLsb)) begin
      state_d.bytes_left = '0;
    end
    if (is_post && !state.has_message) begin
      state_d.has_message    = 1'b1;
      state_d.starts_message = 1'b1;
      state_d.bytes_left     = txn_q.ev.data;
    end
    if (sends_new) begin
      state_d.has_message    = !is_last;
      state_d.starts_message = 1'b0;
      state_d.bytes_left     = is_last ? '0 : state.bytes_left - 32'(mtu_bytes_i);
    end
    state_d.refused   = !txn_q.sack.knows_peer && (state.refused || txn_q.sack.refuses);
    state_d.timed_out = txn_q.timer.expired || is_paused ||
                        (state.timed_out && txn_q.sack.newly_acked == '0);
    if (txn_q.sack.base_moved) begin
      if (txn_q.ev.has_mpr) state_d.mpr = txn_q.ev.mpr;
      state_d.going_back = 1'b0;
    end
    // Those behind a packet whose resend must wait draw NACKs too.
    if (txn_q.sack.in_order && (goes_back || txn_q.ev.action == record_pkg::NackLater)) begin
      state_d.going_back = 1'b1;
    end

    if (!txn_q.sack.in_order) begin
      if (declared || leaves_ring) lost_o[target] = declared;
      if (declared && !ring[target])   state_d.lost = state.lost + 1'b1;
      if (leaves_ring && ring[target]) state_d.lost = state.lost - 1'b1;
    end else if (goes_back) begin
      state_d.lost = used -
                     (nacked && expected_ahead < 32'(used) ? CountWidth'(expected_ahead) : '0);
    end else if (state.lost > used) begin
      state_d.lost = used;
    end else if (txn_q.sack.fresh && state.lost != '0) begin
      state_d.lost = state.lost + 1'b1;
    end else if (resends && txn_q.sack.live && from_newest == state.lost) begin
      state_d.lost = state.lost - 1'b1;
    end

    if (is_open) begin
      state_d     = '0;
      state_d.mpr = DefaultMpr;
      lost_o      = '0;
    end
    state_d.ring = lost_o;
  end

  // A probe asks after packets in flight, or whether a peer that had no room has some now.
  assign has_errand_o = (state_d.wants_probe &&
                         (txn_q.sack.outstanding > 12'(state_d.lost) || state_d.refused)) ||
                        state_d.wants_query || state_d.wants_repeat ||
                        (state_d.owes_clear && state_d.lost == '0 &&
                         !(state_d.has_message && has_room_o));
  assign bytes_o      = sends_new && is_last ? state.bytes_left[14:0] : mtu_bytes_i;
  // The peer's window starts at its cack_psn. With all answered, the next packet's clear moves it.
  assign span         = 18'(used) + (cack_lag[17] ? '0 : cack_lag);
  assign has_room_o   = used == '0 || (span < 18'(Window) &&
                                       (state_d.mpr == '0 || span < 18'({state_d.mpr, 7'd0})));

  always_comb begin
    txn_o                       = txn_q;
    txn_o.schedule.emits        = emits;
    txn_o.schedule.errand       = errand;
    txn_o.schedule.message_sent = active && !txn_q.timer.failed && sends_new && is_last;
    txn_o.schedule.post_refused = is_post && (!active || state.has_message);
    txn_o.schedule.backs_off    = txn_q.sack.refuses && !state.refused;
    txn_o.schedule.refused      = state_d.refused;
    txn_o.schedule.timed_out    = state_d.timed_out;
    txn_o.schedule.owes_clear   = state_d.owes_clear;
    txn_o.schedule.has_message  = state_d.has_message;
    txn_o.schedule.bytes_left   = state_d.bytes_left;
    txn_o.schedule.lost         = 12'(state_d.lost);
    txn_o.schedule.offer_bytes  = state_d.bytes_left < 32'(mtu_bytes_i) ? state_d.bytes_left[14:0]
                                                                        : mtu_bytes_i;
    txn_o.schedule.offer_som    = state_d.starts_message;
  end
endmodule
