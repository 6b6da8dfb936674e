// Every rate that rate_table reports for a connection that was opened lies within the limits,
// whatever the table holds and the events say. The connection and the limits are chosen at reset.
module rate_limits_proof #(
  parameter int RateStages = 1
) (
  input logic             clk_i,
  input logic             rst_ni,
  input logic             pick_slot_i,
  input logic [20:0]      pick_line_mbps_i,
  input logic [20:0]      pick_min_mbps_i,
  input logic             enable_i,
  input logic             limit_step_i,
  input logic             windowed_i,
  input logic             valid_i,
  input record_pkg::txn_t txn_i,
  input logic             ready_i
);
  record_pkg::txn_t txn;
  logic [20:0] line_mbps_q, min_mbps_q, rate_mbps;
  logic        slot_q, opened_q, valid, unused_ready, mine, opens;

  rate_table #(.NumConnections(2), .RateStages(RateStages)) u_dut (
    .clk_i, .rst_ni, .ram_error_o(), .enable_i, .limit_step_i, .windowed_i,
    .line_rate_mbps_i(line_mbps_q), .min_rate_mbps_i(min_mbps_q),
    .valid_i, .ready_o(unused_ready), .txn_i, .valid_o(valid), .ready_i, .txn_o(txn)
  );

  always_comb begin
    limits_in_order: assume (pick_min_mbps_i <= pick_line_mbps_i);
    slot_exists: assume (txn_i.lookup.slot < 14'd2);
  end

  assign mine      = valid && txn.lookup.slot == 14'(slot_q);
  assign opens     = mine && txn.ev.kind == record_pkg::EventOpen;
  assign rate_mbps = txn.rate.rate_mbps;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      slot_q      <= pick_slot_i;
      line_mbps_q <= pick_line_mbps_i;
      min_mbps_q  <= pick_min_mbps_i;
      opened_q    <= 1'b0;
    end else if (opens && ready_i) begin
      opened_q <= 1'b1;
    end
  end

  always_comb begin
    if (rst_ni && mine && (opened_q || opens)) begin
      at_most_the_line_rate: assert (rate_mbps <= line_mbps_q);
      at_least_the_floor: assert (rate_mbps >= min_mbps_q);
    end
    if (rst_ni && mine && opened_q && min_mbps_q < line_mbps_q) begin
      cut_to_the_floor: cover (txn.rate.action == record_pkg::RateCut && rate_mbps == min_mbps_q);
      raised_to_the_line_rate:
        cover (txn.rate.action == record_pkg::RateRaise && rate_mbps == line_mbps_q);
      held_between: cover (txn.rate.action == record_pkg::RateHold && rate_mbps > min_mbps_q &&
                           rate_mbps < line_mbps_q);
    end
  end

  // Lemmas.
  record_pkg::txn_t applying;
  logic [20:0] rates[2], stored_mbps;
  logic        apply_valid, stores, same_slot;

  assign rates       = u_dut.u_rates.u_ram.u_array.mem;
  assign stored_mbps = u_dut.stored_mbps;
  assign applying    = u_dut.apply_q;
  assign apply_valid = u_dut.apply_valid_q;
  assign stores      = u_dut.stores_q;
  assign same_slot   = u_dut.same_slot_q;

  always_comb begin
    if (rst_ni) begin
      lemma_limits: assert (min_mbps_q <= line_mbps_q);
      lemma_slots:
        assert ((!valid || txn.lookup.slot < 14'd2) &&
                (!apply_valid || applying.lookup.slot < 14'd2));
      lemma_open_stores: assert (!opens || stores);
      if (valid && apply_valid) begin
        lemma_same_slot: assert (same_slot == (txn.lookup.slot == applying.lookup.slot));
      end
      if (opened_q) begin
        lemma_stored: assert (rates[slot_q] >= min_mbps_q && rates[slot_q] <= line_mbps_q);
      end
      if (apply_valid && applying.lookup.slot == 14'(slot_q)) begin
        lemma_read: assert (stored_mbps == rates[slot_q]);
      end
    end
  end
endmodule
