// uenic_top between random stimulus and a scoreboard that asks the model, at one cycle a nanosecond.
// +stuck_rtt_bit and +stuck_sack_bit each plant a fault.
module testbench (
  input logic clk_i
);
  import record_pkg::*, uenic_predictor_pkg::*;

  localparam int NumConnections = 16, Window = 64, PoolPackets = 256, DataWidth = 1024;
  localparam int RunNs = 40_000;

  chandle model;

  initial begin
    string problem;
    problem = uenic_predictor_create(NumConnections, Window, PoolPackets, DataWidth, model);
    if (problem != "") $fatal(1, "%s", problem);
  end

  final uenic_predictor_destroy(model);

  logic [31:0] now_ns = '0;
  logic        rst_n = 1'b0, booted = 1'b0, idle;

  logic [1023:0]   frame_data;
  logic [31:0]     write_data, send_psn;
  logic [17:0]     write_address;
  logic            write_valid, write_ready, send_valid, send_ready, frame_valid, frame_ready;
  logic            commits, received;
  int              frame_bytes, events[16], receipts[2];
  txn_t            commit;
  receipt_t        receipt;
  /* verilator lint_off UNUSEDSIGNAL */
  logic [10:0]     leaves;
  request_fields_t request;
  /* verilator lint_on UNUSEDSIGNAL */

  stimulus u_stimulus (
    .clk_i, .enable_i(booted), .silent_i(now_ns[13:12] == 2'd3),
    .write_valid_o(write_valid), .write_ready_i(write_ready), .write_address_o(write_address),
    .write_data_o(write_data),
    .send_valid_o(send_valid), .send_ready_i(send_ready), .send_psn_o(send_psn),
    .frame_valid_o(frame_valid), .frame_ready_i(frame_ready), .frame_data_o(frame_data),
    .frame_bytes_o(frame_bytes)
  );

  /* verilator lint_off PINMISSING */
  uenic_top #(
    .NumConnections(NumConnections), .Window(Window), .PoolPackets(PoolPackets), .DataWidth(DataWidth)
  ) u_nic (
    .clk_i, .rst_ni(rst_n), .now_ns_i(now_ns), .idle_o(idle),
    .rx_tvalid_i(frame_valid), .rx_tready_o(frame_ready), .rx_tdata_i(frame_data),
    .rx_tkeep_i(~({128{1'b1}} << frame_bytes)), .rx_tlast_i(1'b1), .rx_tuser_i(1'b0),
    .tx_tready_i(1'b1),
    .fetch_ready_i(1'b1), .fetch_control_i(1'b0), .fetch_next_hdr_i('0), .fetch_bytes_i('0),
    .body_tvalid_i(1'b0), .body_tdata_i('0), .place_ready_i(1'b1), .placement_i(PlacementTaken),
    .csr_awvalid_i(write_valid), .csr_awready_o(write_ready), .csr_awaddr_i(write_address),
    .csr_wvalid_i(write_valid), .csr_wdata_i(write_data), .csr_wstrb_i('1), .csr_bready_i(1'b1),
    .csr_arvalid_i(1'b0), .csr_araddr_i('0), .csr_rready_i(1'b1),
    .send_valid_i(send_valid), .send_ready_o(send_ready), .send_slot_i('0), .send_psn_i(send_psn),
    .send_som_i(send_psn[2:0] == '0), .send_retx_i(1'b0),
    .result_valid_o(commits), .result_ready_i(1'b1),
    .commit_o(commit), .commit_leaves_o(leaves), .commit_request_o(request),
    .commit_received_o(received), .commit_receipt_o(receipt)
  );
  /* verilator lint_on PINMISSING */

  scoreboard u_scoreboard (
    .clk_i, .model_i(model), .now_ns_i(now_ns),
    .write_i(write_valid && write_ready), .write_address_i(write_address), .write_data_i(write_data),
    .send_i(send_valid && send_ready), .send_psn_i(send_psn),
    .frame_i(frame_valid && frame_ready), .frame_data_i(frame_data), .frame_bytes_i(frame_bytes),
    .issues_i(booted && leaves[1]), .issues_frame_i(booted && leaves[0]),
    .is_request_i(request.kind != RequestNone), .commits_i(booted && commits), .commit_i(commit),
    .received_i(booted && received), .receipt_i(receipt),
    .events_o(events), .receipts_o(receipts)
  );

  always @(posedge booted) begin
    if ($test$plusargs("stuck_rtt_bit")) force u_nic.u_cflag_extractor.rtt_ns[7] = 1'b0;
    if ($test$plusargs("stuck_sack_bit")) force u_nic.u_ack_generator.sack_bitmap[9] = 1'b0;
  end

  always @(posedge clk_i) begin
    now_ns <= now_ns + 1;
    rst_n  <= now_ns >= 2;
    if (now_ns > 3 && idle) booted <= 1'b1;
    if (now_ns == RunNs) begin
      $display("compared: %0d writes, %0d sends, %0d ACKs, %0d steps, %0d resends, %0d requests, ",
               events[EventWrite], events[EventSend], events[EventAck], events[EventStep],
               events[EventResend], receipts[0], "%0d flushes", receipts[1]);
      if (events[EventAck] == 0 || events[EventResend] == 0 || receipts[1] == 0) begin
        $fatal(1, "the stimulus has missed a part of the NIC");
      end
      $finish;
    end
  end
endmodule
