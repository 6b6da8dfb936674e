// What holds across the blocks, whatever the RAMs and multipliers return: no event is lost, doubled
// or changed while it waits, sack_bitmap gets only the events that its own proof assumes, and its
// word on a packet decides whether that is resent.
module uenic_top_proof (
  input logic         clk_i,
  input logic         rst_ni,
  input logic         pick_i,
  input logic [31:0]  now_ns_i,
  input logic         rx_tvalid_i,
  input logic [255:0] rx_tdata_i,
  input logic [31:0]  rx_tkeep_i,
  input logic         rx_tlast_i,
  input logic         rx_tuser_i,
  input logic         tx_tready_i,
  input logic         fetch_ready_i,
  input logic         fetch_control_i,
  input logic [3:0]   fetch_next_hdr_i,
  input logic [14:0]  fetch_bytes_i,
  input logic         body_tvalid_i,
  input logic [255:0] body_tdata_i,
  input logic         place_ready_i,
  input record_pkg::placement_e placement_i,
  input logic         csr_awvalid_i,
  input logic [17:0]  csr_awaddr_i,
  input logic         csr_wvalid_i,
  input logic [31:0]  csr_wdata_i,
  input logic [3:0]   csr_wstrb_i,
  input logic         csr_bready_i,
  input logic         csr_arvalid_i,
  input logic [17:0]  csr_araddr_i,
  input logic         csr_rready_i,
  input logic         send_valid_i,
  input logic [13:0]  send_slot_i,
  input logic [31:0]  send_psn_i,
  input logic         send_som_i,
  input logic         send_retx_i,
  input logic         result_ready_i
);
  localparam int NumStages = 22;
  localparam int AfterSack = 4;  // the first stage of packet_pool
  localparam int Last      = NumStages - 1;

  record_pkg::txn_t commit;
  logic [13:0] place_slot;
  logic [10:0] leaves;
  logic        result_valid, place_valid, idle;

  /* verilator lint_off PINMISSING */
  uenic_top #(.NumConnections(4), .Window(64), .PoolPackets(32), .DataWidth(256), .RateStages(2))
  u_dut (
    .clk_i, .rst_ni, .now_ns_i, .idle_o(idle),
    .rx_tvalid_i, .rx_tdata_i, .rx_tkeep_i, .rx_tlast_i, .rx_tuser_i, .tx_tready_i,
    .fetch_ready_i, .fetch_control_i, .fetch_next_hdr_i, .fetch_bytes_i,
    .body_tvalid_i, .body_tdata_i,
    .place_valid_o(place_valid), .place_ready_i, .place_slot_o(place_slot), .placement_i,
    .csr_awvalid_i, .csr_awaddr_i, .csr_wvalid_i, .csr_wdata_i, .csr_wstrb_i, .csr_bready_i,
    .csr_arvalid_i, .csr_araddr_i, .csr_rready_i,
    .send_valid_i, .send_slot_i, .send_psn_i, .send_som_i, .send_retx_i,
    .result_valid_o(result_valid), .result_ready_i, .commit_o(commit), .commit_leaves_o(leaves)
  );
  /* verilator lint_on PINMISSING */

  localparam int TxnBits = $bits(commit);

  // The last stage is on top.
  logic [TxnBits*NumStages-1:0] txns;
  logic [56*NumStages-1:0]      identities;
  logic [NumStages-1:0]         valids, strays;

  assign txns = {u_dut.commit_o, u_dut.u_tx_scheduler.u_pacer.scale_q,
                 u_dut.u_tx_scheduler.u_pacer.search_q, u_dut.u_tx_scheduler.backlog, u_dut.path,
                 u_dut.window, u_dut.u_nscc.period, u_dut.u_nscc.flight, u_dut.u_nscc.delay,
                 u_dut.timers, u_dut.u_retransmit_timers.u_detector.deadline_q,
                 u_dut.u_retransmit_timers.u_detector.update_q,
                 u_dut.rate, u_dut.u_rate_table.apply_q,
                 u_dut.cflag, u_dut.u_cflag_extractor.sample_q,
                 u_dut.pool, u_dut.u_packet_pool.map_q,
                 u_dut.sack, u_dut.u_sack_bitmap.update_q, u_dut.u_sack_bitmap.window_txn,
                 u_dut.lookup};
  assign valids = {u_dut.result_valid_o, u_dut.u_tx_scheduler.u_pacer.scale_valid_q,
                   u_dut.u_tx_scheduler.u_pacer.search_valid_q, u_dut.u_tx_scheduler.backlog_valid,
                   u_dut.path_valid, u_dut.window_valid, u_dut.u_nscc.period_valid,
                   u_dut.u_nscc.flight_valid, u_dut.u_nscc.delay_valid,
                   u_dut.timers_valid, u_dut.u_retransmit_timers.u_detector.deadline_valid_q,
                   u_dut.u_retransmit_timers.u_detector.update_valid_q,
                   u_dut.rate_valid, u_dut.u_rate_table.apply_valid_q,
                   u_dut.cflag_valid, u_dut.u_cflag_extractor.sample_valid_q,
                   u_dut.pool_valid, u_dut.u_packet_pool.map_valid_q,
                   u_dut.sack_valid, u_dut.u_sack_bitmap.update_valid_q,
                   u_dut.u_sack_bitmap.window_valid, u_dut.lookup_valid};

  for (genvar i = 0; i < NumStages; i++) begin : gen_stage
    pipeline_stage #(.Judged(i >= AfterSack - 1)) u_stage (
      .valid_i(valids[i]), .txn_i(txns[TxnBits*i+:TxnBits]), .identity_o(identities[56*i+:56]),
      .strays_o(strays[i])
    );
  end

  // The last stage of each block, from conn_lookup on. Its ready is known by its leaving.
  localparam logic [44:0] Ends = {5'd21, 5'd17, 5'd16, 5'd12, 5'd9, 5'd7, 5'd5, 5'd3, 5'd0};

  for (genvar block = 0; block < 9; block++) begin : gen_block
    localparam int End = 32'(Ends[5*block+:5]);

    offer_holds #(.Width(block == 0 ? 18 : 56)) u_out (
      .clk_i, .rst_ni, .valid_i(valids[End]), .ready_i(leaves[block+2]),
      .data_i(identities[56*End+55-:(block == 0 ? 18 : 56)])
    );
  end

  offer_holds #(.Width(61)) u_result (
    .clk_i, .rst_ni, .valid_i(result_valid), .ready_i(result_ready_i),
    .data_i({commit.sack.cack_psn, commit.sack.newly_acked, commit.sack.outstanding,
             commit.schedule.message_sent, commit.timer.resend, commit.timer.error})
  );
  offer_holds #(.Width(14)) u_place (
    .clk_i, .rst_ni, .valid_i(place_valid), .ready_i(place_ready_i), .data_i(place_slot)
  );

  // One event, chosen as it leaves sack_bitmap, stands for all.
  record_pkg::txn_t looked_up;
  logic [55:0] chosen_q;
  logic [4:0]  issued_q, judged_q, judged_d;  // events in the pipeline; those after sack_bitmap
  logic [4:0]  turn_q;                        // 1 if the chosen one commits next; 0 with none
  logic        commits;

  assign looked_up = txns[TxnBits-1:0];
  assign commits   = result_valid && result_ready_i;
  assign judged_d  = judged_q + 5'(leaves[3]) - 5'(commits);

  always_ff @(posedge clk_i) begin
    issued_q <= rst_ni ? issued_q + 5'(leaves[1]) - 5'(commits) : '0;
    judged_q <= rst_ni ? judged_d : '0;
    if (!rst_ni) begin
      turn_q <= '0;
    end else if (turn_q != '0) begin
      turn_q <= turn_q - 5'(commits);
    end else if (leaves[3] && pick_i) begin
      turn_q   <= judged_d;
      chosen_q <= identities[56*(AfterSack-1)+:56];
    end
  end

  logic [6:0] offered, taken;

  assign offered = {u_dut.walk_valid, u_dut.turn_valid, u_dut.npm_valid, u_dut.resend_valid,
                    u_dut.send_valid_i, u_dut.write_valid, u_dut.frame_valid};
  assign taken   = {u_dut.walk_ready, u_dut.turn_ready, u_dut.npm_ready, u_dut.resend_ready,
                    u_dut.send_ready_o, u_dut.write_ready, u_dut.parser_ready};

  always_comb begin
    if (rst_ni) begin
      handshakes_hold__one_input_for_an_event:
        assert ((taken & ~offered) == '0 && $countones(taken) == 32'(leaves[1]));
      handshakes_hold__none_lost_or_doubled: assert (32'(issued_q) == $countones(valids));
      handshakes_hold__idle_is_empty: assert (!idle || issued_q == '0);
      no_resend_after_ack__only_what_waits: assert (!strays[Last]);
    end
    if (rst_ni && result_valid) begin
      no_resend_after_ack__resend_ordered: cover (commit.timer.resend != record_pkg::CauseNone);
    end
    if (rst_ni && result_valid && turn_q == 5'd1) begin
      commits_in_turn_and_unchanged: assert (identities[56*Last+:56] == chosen_q);
      chosen_commits: cover (result_ready_i);
    end
    if (rst_ni && valids[0]) begin
      no_false_ack__events_are_well_formed:
        assert (event_pkg::is_well_formed(looked_up.ev.kind, looked_up.ev.first, looked_up.ev.probe,
                                          looked_up.ev.ack_offset));
    end
  end

  // Lemmas.
  logic [4:0] in_flight, later;
  logic [3:0] lookup_cleared;
  logic       sack_cleared, scheduler_cleared, is_misplaced;

  assign in_flight         = u_dut.u_event_arbiter.in_flight_q;
  assign lookup_cleared    = u_dut.u_conn_lookup.cleared;
  assign sack_cleared      = u_dut.u_sack_bitmap.cleared;
  assign scheduler_cleared = u_dut.u_tx_scheduler.cleared;

  always_comb begin
    later        = '0;
    is_misplaced = 1'b0;
    for (int i = Last; i >= AfterSack; i--) begin
      later = later + 5'(valids[i]);
      if (valids[i] && later == turn_q && identities[56*i+:56] != chosen_q) is_misplaced = 1'b1;
    end
  end

  always_comb begin
    if (rst_ni) begin
      lemma_counts: assert (in_flight == issued_q && judged_q == later && turn_q <= later);
      lemma_chosen: assert (!is_misplaced);
      lemma_no_stage_strays: assert (strays == '0);
      lemma_clearing:
        assert ((&lookup_cleared || !valids[0]) && (sack_cleared || !valids[1]) &&
                (scheduler_cleared || valids[Last-:4] == '0));
    end
  end
endmodule
