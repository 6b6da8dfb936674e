// Keeps sack_bitmap's word on the request that ack_generator has in hand: whether that is of the
// return direction of a connection that this NIC opened. The request's event is the last of its
// kind in the pipeline, so the outputs are about it once none is under way.
module return_claim #(
  parameter int NumSlots  = 1024,
  parameter int RamParity = 0
) (
  input  logic                        clk_i,
  input  logic                        rst_ni,
  output logic                        ram_error_o,
  output logic                        cleared_o,

  input  logic                        issues_i,  // a request's event enters the pipeline
  input  logic                        commit_i,
  input  record_pkg::txn_t            txn_i,

  output logic                        valid_o,
  output logic                        holds_o,
  output logic                        is_wrong_o,  // it names an open connection that it is not of
  output logic [$clog2(NumSlots)-1:0] slot_o,
  output logic [31:0]                 start_psn_o,

  input  logic                        takes_i,
  output logic                        is_first_o,  // from a cycle after takes_i on
  input  logic                        sets_up_i,   // this slot's return direction now has state
  input  logic [$clog2(NumSlots)-1:0] set_up_slot_i
);
  localparam int SlotWidth = $clog2(NumSlots);

  logic [4:0] under_way_q;
  logic       commits, is_first_q, is_set_up, unused_bits;
  assign commits     = commit_i && txn_i.ev.kind == record_pkg::EventRequest;
  assign valid_o     = under_way_q == '0;
  assign is_first_o  = is_first_q || !is_set_up;
  assign unused_bits = ^txn_i;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) under_way_q <= '0;
    else         under_way_q <= under_way_q - 5'(commits) + 5'(issues_i);
  end

  always_ff @(posedge clk_i) begin
    if (commits) begin
      holds_o     <= txn_i.sack.verdict == record_pkg::VerdictAccepted;
      is_wrong_o  <= txn_i.sack.verdict == record_pkg::VerdictWrongPeer;
      is_first_q  <= txn_i.sack.first_return;
      slot_o      <= SlotWidth'(txn_i.lookup.slot);
      start_psn_o <= txn_i.sack.start_psn;
    end
  end

  state_ram #(.Depth(NumSlots), .Width(1), .ClearBits(1), .RamParity(RamParity)) u_set_up (
    .clk_i, .rst_ni, .ram_error_o, .ready_o(cleared_o),
    .read_i(takes_i), .read_addr_i(slot_o), .read_data_o(is_set_up),
    .write_i(sets_up_i), .write_addr_i(set_up_slot_i), .write_data_i(1'b1)
  );

`ifndef SYNTHESIS
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (rst_ni) begin
      commits_only_what_was_issued: assert (!commits || under_way_q != '0);
    end
  end
`endif
endmodule
