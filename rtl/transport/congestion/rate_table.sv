// Looks the congestion signals up in a table, and applies the cell's multiplier and step to the
// connection's rate. Writes fill a shadow bank; a swap is an event, so no look-up mixes two tables.
// Latency is two cycles, at one event a cycle. With RateStages = 2 the multiplication leaves the
// forwarding loop, and an ACK right behind a change of its own connection's rate waits a cycle.
module rate_table #(
  parameter int NumConnections = 1024,
  parameter int RateStages     = 1,
  parameter int RamParity      = 0
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  output logic             ram_error_o,
  input  logic             enable_i,
  input  logic             windowed_i,  // nscc is in charge, and rates stay at the line rate
  input  logic             limit_step_i,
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

  logic [2:0] ram_errors;
  assign ram_error_o = |ram_errors;

  // Input: the buckets, and writes to the shadow bank.
  logic        accept, swap, bank_q;
  logic [17:0] address;
  logic [31:0] data;
  logic [NumCeEdges-1:0]    above_ce;
  logic [NumDeltaEdges-1:0] above_delta;

  assign accept  = valid_i && ready_o;
  assign address = txn_i.ev.address;
  assign data    = txn_i.ev.data;
  assign swap    = accept && csr_pkg::is_rate_swap(address);

  for (genvar i = 0; i < NumCeEdges; i++) begin : gen_ce_edge
    logic [3:0] shadow_q, edge_q;
    always_ff @(posedge clk_i) begin
      if (accept && csr_pkg::is_rate_ce_edge(address) && address[3:2] == 2'(i)) begin
        shadow_q <= data[3:0];
      end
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

  logic [31:0] cell_word;
  logic [15:0] shadow_timeout_cut_q, timeout_cut_q;
  logic [8:0]  cell_index;
  logic [2:0]  marks_bucket, ce_bucket, delta_bucket;
  logic        unused_cells_ready;

  // A report has no marks to count, and takes the two CE buckets that no ACK reaches.
  assign cell_index   = {txn_i.signal.npm_bucket, txn_i.signal.c_flag, ce_bucket, delta_bucket};
  assign marks_bucket = 3'($countones(above_ce));
  assign ce_bucket    = txn_i.ev.kind == record_pkg::EventNpm ? {2'b11, !txn_i.signal.npm_escalates}
                                                              : marks_bucket;
  assign delta_bucket = txn_i.signal.has_rtt ? 3'($countones({above_delta, 1'b1})) : 3'd0;

  // One bank is read and the other written, so no access meets another.
  ram #(.Depth(1024), .Width(32), .RamParity(RamParity)) u_cells (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[0]), .ready_o(unused_cells_ready),
    .read_i(accept), .read_addr_i({bank_q, cell_index}), .read_data_o(cell_word),
    .write_i(accept && csr_pkg::is_rate_cell(address)), .write_addr_i({!bank_q, address[10:2]}),
    .write_data_i(data)
  );

  always_ff @(posedge clk_i) begin
    if (accept && csr_pkg::is_rate_timeout_cut(address)) shadow_timeout_cut_q <= data[15:0];
    if (swap) timeout_cut_q <= shadow_timeout_cut_q;
  end

  // Stage 1: whether the rate changes, and the multiplication.
  record_pkg::txn_t apply_q, result_q;
  logic             apply_valid_q, overflowed_q, same_slot_q, advance, applies;

  typedef struct packed {
    logic        has_cut;
    logic [31:0] cut_ns;
    logic        cut_is_partial;
    logic        has_changed;
    logic [31:0] changed_ns;
  } history_t;

  history_t    history, history_d;
  logic [15:0] multiplier, step_mbps;
  logic [31:0] now_ns, sent_ns;
  logic [20:0] stored_mbps, current_mbps, scaled_mbps, new_mbps;
  logic [1:0]  unused_ready;
  logic        restarts, acts, cuts, raises, follows_change, waits, changes_q, stores_q;

  assign multiplier = overflowed_q ? timeout_cut_q : cell_word[csr_pkg::RateCellMultiplierLsb+:16];
  assign step_mbps  = overflowed_q ? '0 : cell_word[csr_pkg::RateCellStepMbpsLsb+:16];

  // A change counts only if its evidence is younger than the last one: one cut a round trip.
  assign now_ns  = apply_q.ev.now_ns;
  assign sent_ns = apply_q.signal.sent_ns;
  assign acts    = enable_i && !windowed_i && (overflowed_q || apply_q.signal.steers);
  assign cuts    = acts && multiplier < One &&
                   (!(history.has_cut && wrap_pkg::is_within(history.cut_ns, sent_ns, now_ns)) ||
                    (history.cut_is_partial && apply_q.signal.npm_escalates));
  assign raises  = acts && multiplier >= One && (multiplier != One || step_mbps != '0) &&
                   !(history.has_changed &&
                     wrap_pkg::is_within(history.changed_ns, sent_ns, now_ns));

  assign restarts       = apply_q.ev.kind == record_pkg::EventOpen ||
                          (windowed_i && apply_q.sack.verdict == record_pkg::VerdictAccepted);
  assign follows_change = valid_o && stores_q && same_slot_q;
  assign current_mbps   = follows_change ? new_mbps : stored_mbps;
  assign waits          = RateStages == 2 && apply_valid_q && acts && follows_change;
  assign advance        = !valid_o || ready_i;
  assign applies        = advance && apply_valid_q && !waits;
  assign ready_o        = advance && !waits;

  always_comb begin
    history_d = history;
    if (cuts || raises) begin
      history_d.has_changed = 1'b1;
      history_d.changed_ns  = now_ns;
    end
    if (cuts) begin
      history_d.has_cut        = 1'b1;
      history_d.cut_ns         = now_ns;
      history_d.cut_is_partial = apply_q.ev.npm_level == 2'd2;
    end
    if (restarts) history_d = '0;
  end

  state_ram #(.Depth(NumConnections), .Width($bits(history)), .RamParity(RamParity)) u_history (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[1]), .ready_o(unused_ready[0]),
    .read_i(accept), .read_addr_i(SlotWidth'(txn_i.lookup.slot)), .read_data_o(history),
    .write_i(applies && (restarts || acts)), .write_addr_i(SlotWidth'(apply_q.lookup.slot)),
    .write_data_i(history_d)
  );

  rate_scaler #(.Split(RateStages == 2)) u_scaler (
    .clk_i, .min_mbps_i(min_rate_mbps_i), .max_mbps_i(line_rate_mbps_i), .limit_step_i,
    .load_i(applies), .rate_i(RateStages == 2 ? stored_mbps : current_mbps),
    .multiplier_i(multiplier), .step_i(step_mbps), .rate_o(scaled_mbps)
  );

  // Stage 2: the new rate is stored.
  assign new_mbps = changes_q ? scaled_mbps : result_q.rate.rate_mbps;

  state_ram #(.Depth(NumConnections), .Width($bits(new_mbps)), .RamParity(RamParity)) u_rates (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[2]), .ready_o(unused_ready[1]),
    .read_i(advance), .read_addr_i(SlotWidth'(waits ? apply_q.lookup.slot : txn_i.lookup.slot)),
    .read_data_o(stored_mbps),
    .write_i(valid_o && ready_i && stores_q), .write_addr_i(SlotWidth'(result_q.lookup.slot)),
    .write_data_i(new_mbps)
  );

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      bank_q        <= 1'b0;
      apply_valid_q <= 1'b0;
      valid_o       <= 1'b0;
    end else begin
      if (swap) bank_q <= !bank_q;
      if (ready_o) apply_valid_q <= valid_i;
      if (advance) valid_o <= applies;
    end
  end

  always_ff @(posedge clk_i) begin
    if (accept) begin
      apply_q                 <= txn_i;
      apply_q.rate.bank       <= bank_q;
      apply_q.rate.cell_index <= windowed_i ? '0 : cell_index;
      // A hole may be a chance loss, and one trim may be one path's. Silence, and a resend that is
      // trimmed as well, mean a queue that stays full.
      overflowed_q            <= (txn_i.pool.resend && (txn_i.ev.expiry || txn_i.ev.whole)) ||
                                 (txn_i.sack.pending && txn_i.ev.trimmed && txn_i.ev.retx);
      same_slot_q             <= txn_i.lookup.slot == apply_q.lookup.slot;
    end
    if (applies) begin
      changes_q                 <= cuts || raises;
      stores_q                  <= cuts || raises || restarts;
      result_q                  <= apply_q;
      result_q.rate.action      <= cuts ? record_pkg::RateCut
                                 : raises ? record_pkg::RateRaise : record_pkg::RateHold;
      result_q.rate.rate_mbps   <= restarts ? line_rate_mbps_i : current_mbps;
      result_q.rate.has_cut     <= history_d.has_cut;
      result_q.rate.cut_ns      <= history_d.cut_ns;
      result_q.rate.cut_is_partial <= history_d.cut_is_partial;
      result_q.rate.has_changed <= history_d.has_changed;
      result_q.rate.changed_ns  <= history_d.changed_ns;
    end
  end

  always_comb begin
    txn_o                = result_q;
    txn_o.rate.rate_mbps = new_mbps;
  end
endmodule
