// The second stage of nscc: the bytes that have been sent and not reported as received. The peer may
// count otherwise, or not at all; the packets that wait for an ACK bound the error.
module nscc_flight #(
  parameter int NumConnections = 1024,
  parameter int RamParity      = 0
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  output logic             ram_error_o,
  input  logic [15:0]      full_bytes_i,
  input  logic [7:0]       beyond_payload_i,

  input  logic             advance_i,
  input  logic             valid_i,
  input  record_pkg::txn_t txn_i,

  output logic             valid_o,
  output record_pkg::txn_t txn_o
);
  typedef struct packed {
    logic [23:0] unreceived_bytes;
    logic [11:0] waiting;  // to be resent
  } state_t;

  record_pkg::txn_t txn;
  state_t           state, state_d;

  connection_stage #(.NumConnections(NumConnections), .Width($bits(state)), .RamParity(RamParity))
  u_stage (
    .clk_i, .rst_ni, .ram_error_o,
    .advance_i, .valid_i, .txn_i, .valid_o, .txn_o(txn), .state_o(state),
    .state_i(state_d)
  );

  logic [27:0] bound_bytes_q;
  logic [15:0] sent_bytes_q;

  always_ff @(posedge clk_i) begin
    if (advance_i && valid_i) begin
      bound_bytes_q <= 28'(txn_i.sack.outstanding) * 28'(full_bytes_i);
      sent_bytes_q  <= !txn_i.sack.fresh ? '0
                     : txn_i.ev.scheduled ? 16'(txn_i.ev.data) + 16'(beyond_payload_i)
                                          : full_bytes_i;
    end
  end

  logic [27:0] bytes;
  logic [23:0] received_bytes;
  logic [12:0] waiting;
  logic        starts;

  assign starts         = txn.nscc.action == record_pkg::WindowStart;
  assign received_bytes = {txn.nscc.new_units, 8'd0};
  assign bytes          = state.unreceived_bytes < received_bytes ? 28'(sent_bytes_q)
                        : 28'(state.unreceived_bytes) + 28'(sent_bytes_q) - 28'(received_bytes);

  always_comb begin
    waiting = starts || txn.sack.fresh ? '0 : 13'(state.waiting);  // resends go first
    if (!starts && txn.timer.resend != record_pkg::CauseNone) waiting = waiting + 1'b1;
    if (txn.ev.kind == record_pkg::EventSend && txn.ev.retx && waiting != '0) begin
      waiting = waiting - 1'b1;
    end
    state_d.waiting          = waiting < 13'(txn.sack.outstanding) ? waiting[11:0]
                                                                   : txn.sack.outstanding;
    state_d.unreceived_bytes =
        nscc_pkg::capped({2'd0, starts || bound_bytes_q < bytes ? bound_bytes_q : bytes});
  end

  always_comb begin
    txn_o                       = txn;
    txn_o.nscc.unreceived_bytes = state_d.unreceived_bytes;
    txn_o.nscc.waiting          = state_d.waiting;
  end
endmodule
