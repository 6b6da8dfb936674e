// What firmware needs beyond plain registers: the queues of expiries and errors with their
// interrupt, and a copy of one connection's window.
module firmware_port #(
  parameter int NumConnections = 1024,
  parameter int Window         = 256,
  parameter int RamParity      = 0
) (
  input  logic                          clk_i,
  input  logic                          rst_ni,
  output logic                          ram_error_o,
  input  logic [1:0]                    enable_i,
  input  logic [1:0]                    force_i,
  input  logic [5:0]                    word_i,

  input  logic                          write_i,  // a write passes the arbiter
  input  logic [csr_pkg::AddrWidth-1:0] write_addr_i,
  input  logic [1:0]                    write_data_i,

  input  logic                          commit_i,
  input  record_pkg::txn_t              txn_i,

  input  logic                          window_valid_i,  // an event leaves sack_bitmap
  input  record_pkg::txn_t              window_i,
  input  logic [Window-1:0]             waiting_i,
  input  logic [Window-1:0]             starts_i,

  output csr_pkg::status_t              status_o,  // 0 in the fields that are not its own
  output logic                          overflows_o,
  output logic                          irq_o
);
  localparam int SlotWidth   = $clog2(NumConnections);
  localparam int WordWidth   = $clog2(Window / 32);
  localparam int MaxExpiries = 64;

  logic [1:0] ram_errors;
  assign ram_error_o = |ram_errors;

  typedef struct packed {
    logic [SlotWidth-1:0] slot;
    logic [7:0]           retries;
    logic [31:0]          psn;
  } expiry_t;

  typedef struct packed {
    logic [SlotWidth-1:0] slot;
    logic [1:0]           cause;  // an error_cause_e
  } error_t;

  expiry_t              expiry, new_expiry;
  error_t               error, new_error;
  logic [SlotWidth-1:0] slot;
  logic [SlotWidth:0]   errors;
  logic [6:0]           expiries;
  logic [1:0]           pop_q, waits, arrives, fits;
  logic                 unused_bits;

  assign slot        = SlotWidth'(txn_i.lookup.slot);
  assign arrives     = commit_i ? {txn_i.timer.error != record_pkg::ErrorNone, txn_i.timer.expired}
                                : '0;
  assign fits        = {errors != (SlotWidth + 1)'(NumConnections), expiries != 7'(MaxExpiries)} |
                       pop_q;
  assign overflows_o = |(arrives & ~fits);
  assign irq_o       = |((waits | force_i) & enable_i);
  assign unused_bits = ^{txn_i, window_i, word_i};

  assign new_expiry.slot    = slot;
  assign new_expiry.retries = txn_i.timer.retries;
  assign new_expiry.psn     = txn_i.sack.psn;
  assign new_error.slot     = slot;
  assign new_error.cause    = txn_i.timer.error;

  // A lost expiry is not fatal: its timer has restarted, and comes again.
  fifo #(.Depth(MaxExpiries), .Width($bits(expiry)), .RamParity(RamParity)) u_expiries (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[0]),
    .push_i(arrives[0] && fits[0]), .data_i(new_expiry),
    .valid_o(waits[0]), .ready_i(pop_q[0]), .data_o(expiry), .count_o(expiries)
  );

  fifo #(.Depth(NumConnections), .Width($bits(error)), .RamParity(RamParity)) u_errors (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[1]),
    .push_i(arrives[1] && fits[1]), .data_i(new_error),
    .valid_o(waits[1]), .ready_i(pop_q[1]), .data_o(error), .count_o(errors)
  );

  logic [Window-1:0] waiting_q, starts_q;
  logic [31:0]       base_psn_q;
  logic [11:0]       used_q, acked_span_q;
  logic [2:0]        inspections_q;  // under way
  logic              inspects, is_open_q;

  assign inspects = window_valid_i && window_i.ev.kind == record_pkg::EventInspect;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      pop_q         <= '0;
      inspections_q <= '0;
      is_open_q     <= 1'b0;
    end else begin
      pop_q         <= write_i && csr_pkg::is_irq_pop(write_addr_i) ? write_data_i : '0;
      inspections_q <= inspections_q + 3'(write_i && csr_pkg::is_conn_inspect(write_addr_i)) -
                       3'(inspects);
      if (inspects) is_open_q <= window_i.sack.verdict == record_pkg::VerdictAccepted;
    end
  end

  always_ff @(posedge clk_i) begin
    if (inspects) begin
      waiting_q    <= waiting_i;
      starts_q     <= starts_i;
      base_psn_q   <= window_i.sack.base_psn;
      used_q       <= window_i.sack.used;
      acked_span_q <= window_i.sack.acked_span;
    end
  end

  always_comb begin
    status_o                   = '0;
    status_o.irq_status_expiry = waits[0] || force_i[0];
    status_o.irq_status_error  = waits[1] || force_i[1];
    status_o.inspected_ready   = inspections_q == '0;
    if (waits[0]) begin
      status_o.expiry_slot    = 14'(expiry.slot);
      status_o.expiry_retries = expiry.retries;
      status_o.expiry_psn     = expiry.psn;
    end
    if (waits[1]) begin
      status_o.error_slot  = 14'(error.slot);
      status_o.error_cause = error.cause;
    end
    if (is_open_q) begin
      status_o.inspected_is_open      = 1'b1;
      status_o.inspected_used         = used_q;
      status_o.inspected_acked_span   = acked_span_q;
      status_o.inspected_base_psn     = base_psn_q;
      status_o.inspected_waiting_bits = waiting_q[{word_i[WordWidth-1:0], 5'd0}+:32];
      status_o.inspected_starts_bits  = starts_q[{word_i[WordWidth-1:0], 5'd0}+:32];
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (rst_ni) begin
      inspects_only_when_asked: assert (!inspects || inspections_q != '0);
    end
  end
`endif
endmodule
