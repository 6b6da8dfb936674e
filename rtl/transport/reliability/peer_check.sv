// Beside psn_window, in the first stage of sack_bitmap: who is at the other end of each sending
// connection, and whether a frame is from there. The outputs describe the event in the stage.
module peer_check #(
  parameter int NumConnections = 1024,
  parameter int RamParity      = 0
) (
  input  logic                     clk_i,
  input  logic                     rst_ni,
  output logic                     ram_error_o,
  input  logic                     read_i,   // an event enters the stage
  input  logic [13:0]              slot_i,
  input  logic                     leaves_i,
  input  record_pkg::event_t       event_i,  // the one in it,
  input  logic [13:0]              event_slot_i,
  input  record_pkg::sack_result_t result_i,  // and psn_window's result
  output record_pkg::verdict_e     verdict_o,  // if its connection is open
  output record_pkg::sack_result_t result_o
);
  localparam int SlotWidth = $clog2(NumConnections);

  typedef struct packed {
    logic [128:0] address;  // an address_t, which Yosys 0.23 cannot nest here
    logic [31:0]  start_psn;
    logic [15:0]  pdcid;
    logic         has_address;
    logic         has_pdcid;
    logic         answers;  // it is the return direction of one that the peer opened
    logic         has_returned;
    logic         closing;
  } state_t;

  record_pkg::address_t staged_q;
  logic [128:0] source;
  state_t      state, state_d;
  logic [17:0] address;
  logic [31:0] data;
  logic        is_staged_q, is_open, is_ack, is_nack, is_request, accepted;
  logic        unused_ready, unused_bits;
  assign address     = event_i.address;
  assign source      = event_i.source;
  assign data        = event_i.data;
  assign is_open     = event_i.kind == record_pkg::EventOpen;
  assign is_ack      = event_i.kind == record_pkg::EventAck;
  assign is_nack     = event_i.kind == record_pkg::EventNack;
  assign is_request  = event_i.kind == record_pkg::EventRequest;
  assign accepted    = result_i.verdict == record_pkg::VerdictAccepted;
  assign unused_bits = ^{event_i, slot_i, event_slot_i};

  always_ff @(posedge clk_i) begin
    if (leaves_i && csr_pkg::is_conn_peer(address)) begin
      staged_q.is_v6 <= data[csr_pkg::ConnPeerIsV6Lsb];
    end
    if (leaves_i && csr_pkg::is_conn_peer_ip(address)) begin
      if (address[3:2] == 2'd0) staged_q.low[31:0] <= data;
      if (address[3:2] == 2'd1) staged_q.low[63:32] <= data;
      if (address[3:2] == 2'd2) staged_q.high[31:0] <= data;
      if (address[3:2] == 2'd3) staged_q.high[63:32] <= data;
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) is_staged_q <= 1'b0;
    else if (leaves_i && is_open) is_staged_q <= 1'b0;
    else if (leaves_i && csr_pkg::is_conn_peer_ip(address) && address[3:2] == '0) begin
      is_staged_q <= 1'b1;
    end
  end

  state_ram #(.Depth(NumConnections), .Width($bits(state)), .RamParity(RamParity)) u_state (
    .clk_i, .rst_ni, .ram_error_o, .ready_o(unused_ready),
    .read_i, .read_addr_i(SlotWidth'(slot_i)), .read_data_o(state),
    .write_i(leaves_i && accepted), .write_addr_i(SlotWidth'(event_slot_i)),
    .write_data_i(state_d)
  );

  logic is_stranger;
  assign is_stranger = (state.has_address && source != state.address) ||
                       (state.has_pdcid && event_i.peer_pdcid != state.pdcid &&
                        !(is_nack && event_i.peer_pdcid == '0));

  // What the opener of a connection sends is ack_generator's alone, but for a request to clear.
  always_comb begin
    if (is_request && state.answers && !event_i.clear_asked) begin
      verdict_o = record_pkg::VerdictUnknownConnection;
    end else if (is_request ? is_stranger || !state.has_address || !event_i.may_return
                            : is_stranger && (is_ack || is_nack)) begin
      verdict_o = record_pkg::VerdictWrongPeer;
    end else begin
      verdict_o = record_pkg::VerdictAccepted;
    end
  end

  always_comb begin
    state_d = state;
    if (is_open) begin
      state_d             = '0;
      state_d.address     = staged_q.is_v6 ? staged_q : 129'(staged_q.low[31:0]);
      state_d.start_psn   = event_i.psn - 32'(data[csr_pkg::ConnOpenHistoryLsb+:16]);
      state_d.has_address = is_staged_q || data[csr_pkg::ConnOpenScheduledLsb];
    end
    if (is_ack || is_request) begin
      state_d.has_pdcid = 1'b1;
      state_d.pdcid     = event_i.peer_pdcid;
    end
    if (is_request) state_d.has_returned = 1'b1;
    if (event_i.kind == record_pkg::EventNote && csr_pkg::is_conn_join(address)) begin
      state_d.has_pdcid = 1'b1;
      state_d.pdcid     = data[csr_pkg::ConnJoinPeerPdcidLsb+:16];
      state_d.answers   = data[csr_pkg::ConnJoinAnswersLsb];
    end
    if (csr_pkg::is_conn_order(address) && data[csr_pkg::ConnOrderClosingLsb]) begin
      state_d.closing = 1'b1;
    end
  end

  always_comb begin
    result_o              = result_i;
    result_o.knows_peer   = state_d.has_pdcid;
    result_o.peer_pdcid   = state_d.pdcid;
    result_o.closing      = state_d.closing;
    result_o.start_psn    = state_d.start_psn;
    result_o.first_return = is_request && !state.has_returned;
    result_o.refuses      = accepted && event_i.no_room && result_i.scheduled && !state.has_pdcid;
  end
endmodule
