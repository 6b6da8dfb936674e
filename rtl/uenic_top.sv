// The sender's side of an Ultra Ethernet NIC's transport: ACKs and NACKs in, rates and resends out.
// Every input becomes an event that passes each block once, in order, and then commits.
module uenic_top #(
  parameter int NumConnections = 1024,  // a power of two, 4 to 16384
  parameter int Window         = 256,   // packets; a power of two, 64 to 2048
  parameter int PoolPackets    = 8192,  // a power of two, 32 to 131072
  parameter int DataWidth      = 512,   // 256, 512 or 1024
  parameter int RateStages     = 1      // 1 never stalls; 2 has shorter paths
) (
  input  logic                          clk_i,
  input  logic                          rst_ni,

  // While idle_o holds and no input is offered, the clock may stop until wake_ns_o.
  input  logic [31:0]                   now_ns_i,
  output logic                          idle_o,
  output logic [31:0]                   wake_ns_o,

  // AXI4-Stream: received frames.
  input  logic                          rx_tvalid_i,
  output logic                          rx_tready_o,
  input  logic [DataWidth-1:0]          rx_tdata_i,
  input  logic [DataWidth/8-1:0]        rx_tkeep_i,
  input  logic                          rx_tlast_i,
  input  logic                          rx_tuser_i,  // with the last beat: bad FCS

  // AXI4-Lite: registers.
  input  logic                          csr_awvalid_i,
  output logic                          csr_awready_o,
  input  logic [csr_pkg::AddrWidth-1:0] csr_awaddr_i,
  input  logic                          csr_wvalid_i,
  output logic                          csr_wready_o,
  input  logic [31:0]                   csr_wdata_i,
  input  logic [3:0]                    csr_wstrb_i,
  output logic                          csr_bvalid_o,
  input  logic                          csr_bready_i,
  output logic [1:0]                    csr_bresp_o,
  input  logic                          csr_arvalid_i,
  output logic                          csr_arready_o,
  input  logic [csr_pkg::AddrWidth-1:0] csr_araddr_i,
  output logic                          csr_rvalid_o,
  input  logic                          csr_rready_i,
  output logic [31:0]                   csr_rdata_o,
  output logic [1:0]                    csr_rresp_o,

  // Packets that the NIC sends.
  input  logic                          send_valid_i,
  output logic                          send_ready_o,
  input  logic [13:0]                   send_slot_i,
  input  logic [31:0]                   send_psn_i,
  input  logic                          send_som_i,
  input  logic                          send_retx_i,

  // A connection's rate after each event that it accepted.
  output logic                          rate_valid_o,
  output logic [13:0]                   rate_slot_o,
  output logic [20:0]                   rate_mbps_o,

  // What each event came to. All but the verdict mean nothing unless it is `accepted`.
  output logic                          result_valid_o,
  input  logic                          result_ready_i,
  output record_pkg::event_kind_e       result_kind_o,
  output record_pkg::verdict_e          result_verdict_o,
  output logic [13:0]                   result_slot_o,
  output logic [31:0]                   result_psn_o,
  output logic [31:0]                   result_cack_psn_o,
  output logic [11:0]                   result_newly_acked_o,
  output logic [11:0]                   result_outstanding_o,
  output record_pkg::resend_cause_e     result_resend_o,
  output record_pkg::error_cause_e      result_error_o,

  // The commit port, for verification. Left open, it costs nothing.
  output record_pkg::txn_t              commit_o,          // with the result's handshake
  // An event leaves: bit 0 ack_parser, 1 event_arbiter, 2 conn_lookup, 3 sack_bitmap,
  // 4 packet_pool, 5 cflag_extractor, 6 rate_table, 7 retransmit_timers.
  output logic [7:0]                    commit_leaves_o,
  output logic                          commit_parsed_o,   // ack_parser offers commit_fields_o
  output record_pkg::ack_fields_t       commit_fields_o,
  output logic [Window-1:0]             commit_waiting_o   // with bit 3
);
  localparam int LookupRows = NumConnections < 128 ? 64 : NumConnections / 2;

  function automatic bit is_power_of_two_in(input int value, input int low, input int high);
    is_power_of_two_in = value >= low && value <= high && (value & (value - 1)) == 0;
  endfunction

  if (!is_power_of_two_in(NumConnections, 4, 16384) || !is_power_of_two_in(Window, 64, 2048) ||
      !is_power_of_two_in(PoolPackets, 32, 131072) || !is_power_of_two_in(DataWidth, 256, 1024) ||
      !is_power_of_two_in(RateStages, 1, 2))
  begin : gen_illegal
    $error("uenic_top: a parameter is not a power of two in its range");
  end

  // Registers.
  csr_pkg::config_t cfg;
  csr_pkg::status_t status;
  csr_pkg::count_t  count;
  logic [csr_pkg::AddrWidth-1:0] write_addr;
  logic [31:0] write_data, read_data;
  logic        write_valid, write_ready, write_legal, write_quiesce, read_legal, port_idle;

  assign status.connections = 15'(NumConnections);
  assign status.window_pkts = 12'(Window);
  assign status.lookup_rows = 14'(LookupRows);

  axi_lite_port u_axi_lite_port (
    .clk_i, .rst_ni,
    .awvalid_i(csr_awvalid_i), .awready_o(csr_awready_o), .awaddr_i(csr_awaddr_i),
    .wvalid_i(csr_wvalid_i), .wready_o(csr_wready_o), .wdata_i(csr_wdata_i), .wstrb_i(csr_wstrb_i),
    .bvalid_o(csr_bvalid_o), .bready_i(csr_bready_i), .bresp_o(csr_bresp_o),
    .arvalid_i(csr_arvalid_i), .arready_o(csr_arready_o),
    .rvalid_o(csr_rvalid_o), .rready_i(csr_rready_i), .rdata_o(csr_rdata_o), .rresp_o(csr_rresp_o),
    .write_valid_o(write_valid), .write_ready_i(write_ready), .write_addr_o(write_addr),
    .write_data_o(write_data), .write_legal_i(write_legal),
    .read_legal_i(read_legal), .read_data_i(read_data), .idle_o(port_idle)
  );

  csr u_csr (
    .clk_i, .rst_ni,
    .write_addr_i(write_addr), .write_data_i(write_data), .write_legal_o(write_legal),
    .write_quiesce_o(write_quiesce), .write_i(write_ready),
    .read_addr_i(csr_araddr_i), .read_legal_o(read_legal), .read_data_o(read_data),
    .config_o(cfg), .status_i(status), .count_i(count)
  );

  // The pipeline. Each signal is named after the block that it leaves.
  record_pkg::event_t issued, walk, resend;
  record_pkg::txn_t   arbiter, lookup, sack, pool, cflag, rate;
  logic parser_ready, arbiter_valid, arbiter_ready, lookup_valid, lookup_ready;
  logic sack_valid, sack_ready, pool_valid, pool_ready, cflag_valid, cflag_ready;
  logic rate_valid, rate_ready, walk_valid, walk_ready, walk_urgent, resend_valid, resend_ready;
  logic commits, parser_idle, pipeline_empty, timers_idle;

  ack_parser #(.DataWidth(DataWidth)) u_ack_parser (
    .clk_i, .rst_ni, .udp_port_i(cfg.udp_port), .ip_protocol_i(cfg.ip_protocol),
    .tvalid_i(rx_tvalid_i), .tready_o(rx_tready_o), .tdata_i(rx_tdata_i), .tkeep_i(rx_tkeep_i),
    .tlast_i(rx_tlast_i), .tuser_i(rx_tuser_i),
    .valid_o(commit_parsed_o), .ready_i(parser_ready), .fields_o(commit_fields_o),
    .idle_o(parser_idle)
  );

  event_arbiter u_event_arbiter (
    .clk_i, .rst_ni, .now_ns_i,
    .frame_valid_i(commit_parsed_o), .frame_ready_o(parser_ready), .frame_i(commit_fields_o),
    .write_valid_i(write_valid), .write_ready_o(write_ready), .write_quiesce_i(write_quiesce),
    .write_addr_i(write_addr), .write_data_i(write_data), .start_psn_i(cfg.conn_start_psn),
    .send_valid_i, .send_ready_o, .send_slot_i, .send_psn_i, .send_som_i, .send_retx_i,
    .resend_valid_i(resend_valid), .resend_ready_o(resend_ready), .resend_i(resend),
    .walk_valid_i(walk_valid), .walk_ready_o(walk_ready), .walk_urgent_i(walk_urgent),
    .walk_i(walk),
    .valid_o(arbiter_valid), .ready_i(arbiter_ready), .event_o(issued),
    .retire_i(commits), .empty_o(pipeline_empty)
  );

  always_comb begin
    arbiter    = '0;
    arbiter.ev = issued;
  end

  conn_lookup #(.NumConnections(NumConnections), .NumRows(LookupRows)) u_conn_lookup (
    .clk_i, .rst_ni,
    .valid_i(arbiter_valid), .ready_o(arbiter_ready), .txn_i(arbiter),
    .valid_o(lookup_valid), .ready_i(lookup_ready), .txn_o(lookup)
  );

  sack_bitmap #(.NumConnections(NumConnections), .Window(Window), .PoolPackets(PoolPackets))
  u_sack_bitmap (
    .clk_i, .rst_ni,
    .valid_i(lookup_valid), .ready_o(lookup_ready), .txn_i(lookup),
    .valid_o(sack_valid), .ready_i(sack_ready), .txn_o(sack), .waiting_o(commit_waiting_o)
  );

  packet_pool #(.NumConnections(NumConnections), .Window(Window), .PoolPackets(PoolPackets))
  u_packet_pool (
    .clk_i, .rst_ni,
    .valid_i(sack_valid), .ready_o(sack_ready), .txn_i(sack),
    .valid_o(pool_valid), .ready_i(pool_ready), .txn_o(pool)
  );

  cflag_extractor #(.NumConnections(NumConnections)) u_cflag_extractor (
    .clk_i, .rst_ni, .clock_offset_ns_i(cfg.clock_offset_ns), .rtt_target_ns_i(cfg.rtt_target_ns),
    .valid_i(pool_valid), .ready_o(pool_ready), .txn_i(pool),
    .valid_o(cflag_valid), .ready_i(cflag_ready), .txn_o(cflag)
  );

  rate_table #(.NumConnections(NumConnections), .RateStages(RateStages)) u_rate_table (
    .clk_i, .rst_ni, .enable_i(cfg.cc_enable),
    .line_rate_mbps_i(cfg.line_rate_mbps), .min_rate_mbps_i(cfg.min_rate_mbps),
    .valid_i(cflag_valid), .ready_o(cflag_ready), .txn_i(cflag),
    .valid_o(rate_valid), .ready_i(rate_ready), .txn_o(rate)
  );

  retransmit_timers #(.NumConnections(NumConnections), .PoolPackets(PoolPackets))
  u_retransmit_timers (
    .clk_i, .rst_ni, .now_ns_i, .tick_period_ns_i(cfg.tick_ns),
    .max_retries_i(cfg.retransmit_max_retries), .fast_i(cfg.retransmit_fast),
    .reorder_shift_i(cfg.retransmit_reorder_shift),
    .valid_i(rate_valid), .ready_o(rate_ready), .txn_i(rate),
    .valid_o(result_valid_o), .ready_i(result_ready_i), .txn_o(commit_o),
    .hint_valid_i(sack_valid && sack_ready), .hint_i(sack),
    .walk_valid_o(walk_valid), .walk_ready_i(walk_ready), .walk_urgent_o(walk_urgent),
    .walk_o(walk),
    .resend_valid_o(resend_valid), .resend_ready_i(resend_ready), .resend_o(resend),
    .idle_o(timers_idle), .wake_ns_o
  );

  assign commits = result_valid_o && result_ready_i;
  assign idle_o  = parser_idle && port_idle && pipeline_empty && timers_idle && arbiter_ready &&
                   lookup_ready && rate_ready;  // the last three are low while RAMs clear

  assign rate_valid_o = rate_valid && rate_ready &&
                        rate.sack.verdict == record_pkg::VerdictAccepted;
  assign rate_slot_o  = rate.lookup.slot;
  assign rate_mbps_o  = rate.rate.rate_mbps;

  assign result_kind_o        = commit_o.ev.kind;
  assign result_verdict_o     = commit_o.sack.verdict;
  assign result_slot_o        = commit_o.lookup.slot;
  assign result_psn_o         = commit_o.sack.psn;
  assign result_cack_psn_o    = commit_o.sack.cack_psn;
  assign result_newly_acked_o = commit_o.sack.newly_acked;
  assign result_outstanding_o = commit_o.sack.outstanding;
  assign result_resend_o      = commit_o.timer.resend;
  assign result_error_o       = commit_o.timer.error;

  assign commit_leaves_o = {commits, rate_valid && rate_ready, cflag_valid && cflag_ready,
                            pool_valid && pool_ready, sack_valid && sack_ready,
                            lookup_valid && lookup_ready, arbiter_valid && arbiter_ready,
                            parser_ready};

  logic is_ack, is_nack, is_reply;

  assign is_ack   = commits && result_kind_o == record_pkg::EventAck;
  assign is_nack  = commits && result_kind_o == record_pkg::EventNack;
  assign is_reply = is_ack || is_nack;

  always_comb begin
    count.rx_frames       = is_reply || (commits && result_kind_o == record_pkg::EventFrame);
    count.rx_acks         = is_ack && result_verdict_o == record_pkg::VerdictAccepted;
    count.rx_nacks        = is_nack && result_verdict_o == record_pkg::VerdictAccepted;
    count.rx_encrypted    = commits && commit_o.ev.frame == record_pkg::FrameEncrypted;
    count.rx_bad_fcs      = commits && commit_o.ev.frame == record_pkg::FrameBadFcs;
    count.rx_cut_frame    = commits && commit_o.ev.frame == record_pkg::FrameCutFrame;
    count.rx_short_header = commits && commit_o.ev.frame == record_pkg::FrameShortHeader;
    count.rx_bad_type     = commits && commit_o.ev.frame == record_pkg::FrameBadType;
    count.rx_unknown_connection =
        is_reply && result_verdict_o == record_pkg::VerdictUnknownConnection;
    count.rx_never_sent      = is_reply && result_verdict_o == record_pkg::VerdictNeverSent;
    count.rx_not_outstanding = is_reply && result_verdict_o == record_pkg::VerdictNotOutstanding;
    count.resends_timeout    = commits && result_resend_o == record_pkg::CauseTimeout;
    count.resends_sack       = commits && result_resend_o == record_pkg::CauseSack;
    count.resends_nack       = commits && result_resend_o == record_pkg::CauseNack;
    count.connection_errors  = commits && result_error_o != record_pkg::ErrorNone;
  end
endmodule
