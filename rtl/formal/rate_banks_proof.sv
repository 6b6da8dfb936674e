// A look-up in rate_table takes its edges, its cell and the timeout's cut from the table that the
// last swap before it put in use, whatever has been written since. One cell, chosen at reset,
// stands for all.
module rate_banks_proof #(
  parameter int          RateStages = 1,
  parameter logic [31:0] CellBits   = '1  // those that are followed
) (
  input logic             clk_i,
  input logic             rst_ni,
  input logic [8:0]       pick_cell_i,
  input logic             enable_i,
  input logic             limit_step_i,
  input logic [20:0]      line_mbps_i,
  input logic [20:0]      min_mbps_i,
  input logic             valid_i,
  input record_pkg::txn_t txn_i,
  input logic             ready_i
);
  record_pkg::txn_t unused_txn;
  logic             unused_valid, ready;

  rate_table #(.NumConnections(2), .RateStages(RateStages)) u_dut (
    .clk_i, .rst_ni, .ram_error_o(), .enable_i, .limit_step_i, .windowed_i(1'b0),
    .line_rate_mbps_i(line_mbps_i), .min_rate_mbps_i(min_mbps_i),
    .valid_i, .ready_o(ready), .txn_i, .valid_o(unused_valid), .ready_i, .txn_o(unused_txn)
  );

  always_comb no_event_in_reset: assume (rst_ni || !valid_i);

  typedef struct packed {
    logic [31:0]  cell_word;
    logic [15:0]  timeout_cut;
    logic [15:0]  ce_edges;
    logic [191:0] delta_edges;
  } table_t;

  // The block's two tables.
  table_t       active, shadow;
  logic [31:0]  cells[1024];
  logic [207:0] active_edges, shadow_edges;
  logic [15:0]  active_cut, shadow_cut;
  logic [8:0]   cell_q, followed;
  logic         bank;

  assign cells        = u_dut.u_cells.u_array.mem;
  assign bank         = u_dut.bank_q;
  assign active_cut   = u_dut.timeout_cut_q;
  assign shadow_cut   = u_dut.shadow_timeout_cut_q;
  assign active_edges = {u_dut.gen_ce_edge[3].edge_q, u_dut.gen_ce_edge[2].edge_q,
                         u_dut.gen_ce_edge[1].edge_q, u_dut.gen_ce_edge[0].edge_q,
                         u_dut.gen_delta_edge[5].edge_q, u_dut.gen_delta_edge[4].edge_q,
                         u_dut.gen_delta_edge[3].edge_q, u_dut.gen_delta_edge[2].edge_q,
                         u_dut.gen_delta_edge[1].edge_q, u_dut.gen_delta_edge[0].edge_q};
  assign shadow_edges = {u_dut.gen_ce_edge[3].shadow_q, u_dut.gen_ce_edge[2].shadow_q,
                         u_dut.gen_ce_edge[1].shadow_q, u_dut.gen_ce_edge[0].shadow_q,
                         u_dut.gen_delta_edge[5].shadow_q, u_dut.gen_delta_edge[4].shadow_q,
                         u_dut.gen_delta_edge[3].shadow_q, u_dut.gen_delta_edge[2].shadow_q,
                         u_dut.gen_delta_edge[1].shadow_q, u_dut.gen_delta_edge[0].shadow_q};

  assign followed = rst_ni ? cell_q : pick_cell_i;
  assign active   = {cells[{bank, followed}] & CellBits, active_cut, active_edges};
  assign shadow   = {cells[{!bank, followed}] & CellBits, shadow_cut, shadow_edges};

  // The reference's. They start with whatever the block holds at reset, and from then on follow
  // the writes to the addresses of docs/reference/registers.md.
  table_t       used_q, written_q, seen_q;
  logic [191:0] delta_edges, delta_edges_d;
  logic [31:0]  data;
  logic [17:0]  address;
  logic [15:0]  ce_edges, ce_edges_d;
  logic [8:0]   index_q;
  logic [2:0]   ce_bucket, delta_bucket;
  logic         takes, swaps, overflowed_q, after_swap_q, swapped_q;

  assign address     = txn_i.ev.address;
  assign data        = txn_i.ev.data;
  assign takes       = valid_i && ready;
  assign swaps       = takes && address == 18'h300;
  assign ce_edges    = used_q.ce_edges;
  assign delta_edges = used_q.delta_edges;

  always_comb begin
    ce_edges_d    = written_q.ce_edges;
    delta_edges_d = written_q.delta_edges;
    ce_bucket     = '0;
    delta_bucket  = 3'd1;
    for (int i = 0; i < 4; i++) begin
      if (address == 18'h310 + 18'(4 * i)) ce_edges_d[4*i+:4] = data[3:0];
      if ({txn_i.signal.ce_count, 4'd0} > 12'(txn_i.signal.pkt_count) * 12'(ce_edges[4*i+:4])) begin
        ce_bucket = ce_bucket + 1'b1;
      end
    end
    for (int i = 0; i < 6; i++) begin
      if (address == 18'h320 + 18'(4 * i)) delta_edges_d[32*i+:32] = data;
      if ($signed(txn_i.signal.delta_ns) > $signed(delta_edges[32*i+:32])) begin
        delta_bucket = delta_bucket + 1'b1;
      end
    end
    if (txn_i.ev.kind == record_pkg::EventNpm) ce_bucket = txn_i.signal.npm_escalates ? 3'd6 : 3'd7;
    if (!txn_i.signal.has_rtt) delta_bucket = '0;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      cell_q    <= pick_cell_i;
      used_q    <= active;
      written_q <= shadow;
      swapped_q <= 1'b0;
    end else if (takes) begin
      written_q.ce_edges    <= ce_edges_d;
      written_q.delta_edges <= delta_edges_d;
      if (address == 18'h304) written_q.timeout_cut <= data[15:0];
      if (address == 18'h800 + 18'({cell_q, 2'b00})) written_q.cell_word <= data & CellBits;
      if (swaps) begin
        used_q              <= written_q;
        written_q.cell_word <= used_q.cell_word;
      end
      seen_q       <= used_q;
      index_q      <= {txn_i.signal.npm_bucket, txn_i.signal.c_flag, ce_bucket, delta_bucket};
      overflowed_q <= (txn_i.pool.resend && (txn_i.ev.expiry || txn_i.ev.whole)) ||
                      (txn_i.sack.pending && txn_i.ev.trimmed && txn_i.ev.retx);
      swapped_q    <= swaps;
      after_swap_q <= swapped_q;
    end
  end

  // What reaches the multiplier.
  record_pkg::txn_t applying;
  logic [15:0]      multiplier, step_mbps;
  logic             apply_valid, overflowed;

  assign applying    = u_dut.apply_q;
  assign apply_valid = u_dut.apply_valid_q;
  assign overflowed  = u_dut.overflowed_q;
  assign multiplier  = u_dut.multiplier;
  assign step_mbps   = u_dut.step_mbps;

  always_comb begin
    if (rst_ni) begin
      lemma_active: assert (active == used_q);
      lemma_shadow: assert (shadow == written_q);
    end
    // A swap itself looks nothing up.
    if (rst_ni && apply_valid && !swapped_q) begin
      lemma_cause: assert (overflowed == overflowed_q);
      buckets_by_its_edges: assert (applying.rate.cell_index == index_q);
      if (overflowed_q) begin
        cut_of_its_table: assert (multiplier == seen_q.timeout_cut && step_mbps == '0);
        other_cut_written: cover (written_q.timeout_cut != seen_q.timeout_cut);
      end else if (index_q == cell_q) begin
        cell_of_its_table: assert (({step_mbps, multiplier} & CellBits) == seen_q.cell_word);
        right_after_a_swap: cover (after_swap_q && written_q.cell_word != seen_q.cell_word);
        right_before_a_swap: cover (swaps && written_q.cell_word != seen_q.cell_word &&
                                    written_q.delta_edges != seen_q.delta_edges);
      end
    end
  end
endmodule
