// Looks the congestion signals up in a table, and applies the cell's multiplier and step to the
// connection's rate. Writes fill a shadow bank; a swap is an event, so no look-up mixes two tables.
// Latency is two cycles, at one event a cycle.
module rate_table #(
  parameter int NumConnections = 1024
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  input  logic             enable_i,
  input  logic [20:0]      line_rate_mbps_i,
  input  logic [20:0]      min_rate_mbps_i,

  input  logic             valid_i,
  output logic             ready_o,
  input  record_pkg::txn_t txn_i,

  output logic             valid_o,
  input  logic             ready_i,
  output record_pkg::txn_t txn_o
);
  localparam int SlotWidth     = $clog2(NumConnections);
  localparam int NumCeEdges    = 4;
  localparam int NumDeltaEdges = 6;
  localparam logic [15:0] One  = 16'h8000;

  // Input: the buckets, and writes to the shadow bank.
  logic        accept, swap, bank_q;
  logic [17:0] address;
  logic [31:0] data;
  logic [NumCeEdges-1:0]    above_ce;
  logic [NumDeltaEdges-1:0] above_delta;

  assign ready_o = !valid_o || ready_i;
  assign accept  = valid_i && ready_o;
  assign address = txn_i.ev.address;
  assign data    = txn_i.ev.data;
  assign swap    = accept && csr_pkg::is_rate_swap(address);

  for (genvar i = 0; i < NumCeEdges; i++) begin : gen_ce_edge
    logic [3:0] shadow_q, edge_q;
    always_ff @(posedge clk_i) begin
      if (accept && csr_pkg::is_rate_ce_edge(address) && address[3:2] == 2'(i)) shadow_q <= data[3:0];
      if (swap) edge_q <= shadow_q;
    end
    assign above_ce[i] = {txn_i.signal.ce_count, 4'd0} > 12'(txn_i.signal.pkt_count) * 12'(edge_q);
  end

  for (genvar i = 0; i < NumDeltaEdges; i++) begin : gen_delta_edge
    logic [31:0] shadow_q, edge_q;
    always_ff @(posedge clk_i) begin
      if (accept && csr_pkg::is_rate_delta_edge(address) && address[4:2] == 3'(i)) shadow_q <= data;
      if (swap) edge_q <= shadow_q;
    end
    assign above_delta[i] = $signed(txn_i.signal.delta_ns) > $signed(edge_q);
  end

  (* no_rw_check *) logic [31:0] cells[1024];  // one bank is read, the other written
  logic [31:0] cell_q;
  logic [15:0] shadow_timeout_cut_q, timeout_cut_q;
  logic [8:0]  cell_index;

  // The two top bits are the NPM bucket: 0, since no report arrives.
  assign cell_index = {2'd0, txn_i.signal.c_flag, 3'($countones(above_ce)),
                       txn_i.signal.has_rtt ? 3'($countones(above_delta)) + 3'd1 : 3'd0};

  always_ff @(posedge clk_i) begin
    if (accept) cell_q <= cells[{bank_q, cell_index}];
    if (accept && csr_pkg::is_rate_cell(address)) cells[{!bank_q, address[10:2]}] <= data;
    if (accept && csr_pkg::is_rate_timeout_cut(address)) shadow_timeout_cut_q <= data[15:0];
    if (swap) timeout_cut_q <= shadow_timeout_cut_q;
  end

  // Stage 1: the rate. Each change needs the result of the one before, so the multiplication is
  // inside the loop: the price of never stalling.
  record_pkg::txn_t apply_q;
  logic             apply_valid_q, timed_out_q;

  typedef struct packed {
    logic [20:0] rate_mbps;
    logic        has_cut;
    logic [31:0] cut_ns;
    logic        has_changed;
    logic [31:0] changed_ns;
  } state_t;

  state_t      state, state_d;
  logic [15:0] multiplier, step_mbps;
  logic [37:0] product;
  logic [22:0] scaled;
  logic [31:0] now_ns, sent_ns;
  logic        is_open, acts, cuts, raises, unused_ready;

  assign multiplier = timed_out_q ? timeout_cut_q : cell_q[csr_pkg::RateCellMultiplierLsb+:16];
  assign step_mbps  = timed_out_q ? '0 : cell_q[csr_pkg::RateCellStepMbpsLsb+:16];
  assign product    = 38'(state.rate_mbps) * 38'(multiplier) + 38'({step_mbps, 15'h4000});
  assign scaled     = 23'(product >> 15);

  // A change counts only if its evidence is younger than the last one: one cut a round trip.
  assign now_ns  = apply_q.ev.now_ns;
  assign sent_ns = apply_q.signal.sent_ns;
  assign is_open = apply_q.ev.kind == record_pkg::EventOpen;
  assign acts    = enable_i && (timed_out_q || apply_q.signal.steers);
  assign cuts    = acts && multiplier < One &&
                   !(state.has_cut && wrap_pkg::is_within(state.cut_ns, sent_ns, now_ns));
  assign raises  = acts && multiplier >= One && (multiplier != One || step_mbps != '0) &&
                   !(state.has_changed && wrap_pkg::is_within(state.changed_ns, sent_ns, now_ns));

  always_comb begin
    state_d = state;
    if (cuts || raises) begin
      if (scaled > 23'(line_rate_mbps_i))     state_d.rate_mbps = line_rate_mbps_i;
      else if (scaled < 23'(min_rate_mbps_i)) state_d.rate_mbps = min_rate_mbps_i;
      else                                    state_d.rate_mbps = scaled[20:0];
      state_d.has_changed = 1'b1;
      state_d.changed_ns  = now_ns;
    end
    if (cuts) begin
      state_d.has_cut = 1'b1;
      state_d.cut_ns  = now_ns;
    end
    if (is_open) begin
      state_d           = '0;
      state_d.rate_mbps = line_rate_mbps_i;
    end
  end

  state_ram #(.Depth(NumConnections), .Width(87)) u_state (
    .clk_i, .rst_ni, .ready_o(unused_ready),
    .read_i(accept), .read_addr_i(SlotWidth'(txn_i.lookup.slot)), .read_data_o(state),
    .write_i(ready_o && apply_valid_q && (is_open || acts)),
    .write_addr_i(SlotWidth'(apply_q.lookup.slot)), .write_data_i(state_d)
  );

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      bank_q        <= 1'b0;
      apply_valid_q <= 1'b0;
      valid_o       <= 1'b0;
    end else if (ready_o) begin
      bank_q        <= bank_q ^ swap;
      apply_valid_q <= valid_i;
      valid_o       <= apply_valid_q;
    end
  end

  always_ff @(posedge clk_i) begin
    if (accept) begin
      apply_q                 <= txn_i;
      apply_q.rate.bank       <= bank_q;
      apply_q.rate.cell_index <= cell_index;
      timed_out_q             <= txn_i.ev.expiry && txn_i.pool.resend;
    end
    if (ready_o && apply_valid_q) begin
      txn_o                  <= apply_q;
      txn_o.rate.action      <= cuts ? record_pkg::RateCut
                              : raises ? record_pkg::RateRaise : record_pkg::RateHold;
      txn_o.rate.rate_mbps   <= state_d.rate_mbps;
      txn_o.rate.has_cut     <= state_d.has_cut;
      txn_o.rate.cut_ns      <= state_d.cut_ns;
      txn_o.rate.has_changed <= state_d.has_changed;
      txn_o.rate.changed_ns  <= state_d.changed_ns;
    end
  end
endmodule
