// The connections that have something to send, served round robin. One whose pause is not over goes
// to the back, at one a cycle; after a whole turn of those the line rests until the earliest is due.
// A connection must not be put in again before it came out.
module tx_line #(
  parameter int NumConnections = 1024,
  parameter int RamParity      = 0
) (
  input  logic                              clk_i,
  input  logic                              rst_ni,
  output logic                              ram_error_o,
  input  logic [31:0]                       now_ns_i,

  input  logic                              push_i,
  input  logic [$clog2(NumConnections)-1:0] push_slot_i,
  input  logic [31:0]                       push_due_ns_i,

  output logic                              valid_o,
  input  logic                              ready_i,
  output logic [$clog2(NumConnections)-1:0] slot_o,

  output logic                              idle_o,
  output logic                              has_wake_o,
  output logic [31:0]                       wake_ns_o
);
  localparam int SlotWidth = $clog2(NumConnections);

  typedef struct packed {
    logic [SlotWidth-1:0] slot;
    logic [31:0]          due_ns;
  } entry_t;

  entry_t             head, pushed;
  logic [SlotWidth:0] count, seen_q;
  logic               has_head, is_due, resting_q, wakes, rotates, restarts;

  assign is_due    = !wrap_pkg::is_before(now_ns_i, head.due_ns);
  assign valid_o   = has_head && is_due;
  assign wakes     = resting_q && has_wake_o && !wrap_pkg::is_before(now_ns_i, wake_ns_o);
  assign rotates   = has_head && !is_due && !resting_q && !push_i;
  assign restarts  = wakes || (valid_o && ready_i);
  assign slot_o    = head.slot;
  assign idle_o    = resting_q && !wakes && !valid_o;

  assign pushed.slot   = push_i ? push_slot_i : head.slot;
  assign pushed.due_ns = push_i ? push_due_ns_i : head.due_ns;

  fifo #(.Depth(NumConnections), .Width($bits(head)), .RamParity(RamParity)) u_entries (
    .clk_i, .rst_ni, .ram_error_o, .push_i(push_i || rotates), .data_i(pushed),
    .valid_o(has_head), .ready_i(rotates || (valid_o && ready_i)), .data_o(head), .count_o(count)
  );

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      resting_q  <= 1'b1;
      has_wake_o <= 1'b0;
      seen_q     <= '0;
    end else if (restarts) begin
      resting_q  <= 1'b0;
      has_wake_o <= 1'b0;
      seen_q     <= '0;
    end else begin
      if (seen_q >= count) resting_q <= 1'b1;
      else if (rotates)    seen_q <= seen_q + 1'b1;
      if (push_i || rotates) has_wake_o <= 1'b1;
    end
  end

  always_ff @(posedge clk_i) begin
    if ((push_i || rotates) && (!has_wake_o || wrap_pkg::is_before(pushed.due_ns, wake_ns_o))) begin
      wake_ns_o <= pushed.due_ns;
    end
  end

`ifndef SYNTHESIS
  membership_check #(.NumSlots(NumConnections)) u_slots_check (
    .clk_i, .rst_ni, .enters_i(push_i), .entering_i(push_slot_i),
    .leaves_i(valid_o && ready_i), .leaving_i(slot_o)
  );
`endif
endmodule
