// A pipeline stage with a word of state for each connection. While an event is in it, state_o is
// its connection's word; when it moves on, and if sack_bitmap accepted it, state_i takes that place.
module connection_stage #(
  parameter int NumConnections = 1024,
  parameter int Width          = 32,
  parameter int RamParity      = 0
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  output logic             ram_error_o,

  input  logic             advance_i,
  input  logic             valid_i,
  input  record_pkg::txn_t txn_i,

  output logic             valid_o,
  output record_pkg::txn_t txn_o,
  output logic [Width-1:0] state_o,
  input  logic [Width-1:0] state_i
);
  localparam int SlotWidth = $clog2(NumConnections);

  logic unused_ready;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni)        valid_o <= 1'b0;
    else if (advance_i) valid_o <= valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (advance_i && valid_i) txn_o <= txn_i;
  end

  state_ram #(.Depth(NumConnections), .Width(Width), .RamParity(RamParity)) u_state (
    .clk_i, .rst_ni, .ram_error_o, .ready_o(unused_ready),
    .read_i(advance_i && valid_i), .read_addr_i(SlotWidth'(txn_i.lookup.slot)),
    .read_data_o(state_o),
    .write_i(advance_i && valid_o && txn_o.sack.verdict == record_pkg::VerdictAccepted),
    .write_addr_i(SlotWidth'(txn_o.lookup.slot)), .write_data_i(state_i)
  );
endmodule
