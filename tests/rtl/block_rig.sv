// Each block on its own, side by side, so that one build serves all their benches.
module block_rig (
  input  logic                    clk_i,
  input  logic                    rst_ni,
  input  logic [3:0]              block_i,  // as in commit_leaves_o
  input  logic                    valid_i,
  output logic                    ready_o,
  output logic                    valid_o,
  input  logic                    ready_i,

  // The blocks behind the arbiter.
  input  record_pkg::txn_t        txn_i,
  output record_pkg::txn_t        txn_o,
  input  logic [31:0]             clock_offset_ns_i,
  input  logic [29:0]             rtt_target_ns_i,
  input  logic                    own_targets_i,
  input  logic [29:0]             npm_max_age_ns_i,
  input  logic [14:0]             mtu_bytes_i,
  input  logic [7:0]              overhead_bytes_i,
  input  logic                    cc_enable_i,
  input  logic                    limit_step_i,
  input  logic [20:0]             line_rate_mbps_i,
  input  logic [20:0]             min_rate_mbps_i,
  input  logic [7:0]              max_retries_i,
  input  logic                    fast_i,
  input  logic                    by_firmware_i,
  input  logic [1:0]              reorder_shift_i,
  input  logic [29:0]             reorder_min_ns_i,
  input  logic [29:0]             reorder_max_ns_i,
  input  logic [29:0]             probe_ns_i,
  input  logic                    spread_i,
  input  logic                    extension_i,
  input  logic                    cc_nscc_i,
  input  logic                    spare_last_hop_i,
  input  logic [7:0]              counted_bytes_i,
  input  logic [19:0]             base_rtt_ns_i,
  input  logic [19:0]             target_delay_ns_i,
  input  logic [20:0]             max_rate_i,
  input  logic [19:0]             alpha_i,
  input  logic [23:0]             fair_bytes_i,
  input  logic [19:0]             eta_bytes_i,
  input  logic [15:0]             fast_gain_i,
  input  logic [7:0]              spray_mask_i,
  input  logic                    recycle_i,
  input  logic [29:0]             freeze_ns_i,

  // ack_parser, at 256 << width_i bits.
  input  logic [1:0]              width_i,
  input  logic                    has_crc_i,
  input  logic [1023:0]           tdata_i,
  input  logic [7:0]              tbytes_i,
  input  logic                    tlast_i,
  input  logic                    tuser_i,
  output record_pkg::ack_fields_t fields_o,

  // timer_wheel, which stands in for block 1.
  input  logic [31:0]             now_ns_i,
  input  logic [26:0]             tick_period_ns_i,
  input  logic [9:0]              arm_slot_i,
  input  logic [31:0]             arm_wake_ns_i,
  output logic [9:0]              due_slot_o,
  output logic [31:0]             tick_ns_o
);
  logic [10:0] offered, ready, valid;
  logic [2:0] parser_ready, parser_valid, unused_parser_idle;
  logic       unused_wheel_idle;
  logic [9:0] unused_ram_errors;
  logic [31:0]  unused_wake_ns;
  logic [255:0] unused_waiting, unused_starts;
  record_pkg::txn_t        txns[2:10];
  record_pkg::ack_fields_t fields[3];

  assign offered  = 11'(valid_i) << block_i;
  assign ready_o  = ready[block_i];
  assign valid_o  = valid[block_i];
  assign txn_o    = txns[block_i < 4'd2 ? 4'd2 : block_i];
  assign fields_o = fields[width_i];
  assign ready[0] = parser_ready[width_i];
  assign valid[0] = parser_valid[width_i];
  assign ready[1] = 1'b1;

  for (genvar i = 0; i < 3; i++) begin : gen_parser
    localparam int Width = 256 << i;
    record_pkg::request_fields_t unused_request;
    logic [97:0] unused_npm;
    ack_parser #(.DataWidth(Width)) u_parser (
      .clk_i, .rst_ni, .udp_port_i(16'd4793), .ip_protocol_i(8'd253),
      .npm_port_i(16'd49793), .dscp_trimmed_i(6'd8), .dscp_last_hop_i(6'd16), .has_crc_i,
      .request_o(unused_request), .is_npm_o(unused_npm[97]), .npm_header_o(unused_npm[96:33]),
      .npm_bytes_o(unused_npm[32:17]), .npm_end_o(unused_npm[16:0]),
      .tvalid_i(offered[0] && width_i == 2'(i)), .tready_o(parser_ready[i]),
      .tdata_i(tdata_i[Width-1:0]), .tkeep_i(~({(Width / 8) {1'b1}} << tbytes_i)),
      .tlast_i, .tuser_i,
      .valid_o(parser_valid[i]), .ready_i, .fields_o(fields[i]), .idle_o(unused_parser_idle[i])
    );
  end

  timer_wheel u_wheel (
    .ram_error_o(unused_ram_errors[0]),
    .clk_i, .rst_ni, .now_ns_i, .period_ns_i(tick_period_ns_i),
    .arm_i(offered[1]), .arm_slot_i, .arm_wake_ns_i,
    .due_valid_o(valid[1]), .due_ready_i(ready_i), .due_slot_o, .tick_ns_o,
    .idle_o(unused_wheel_idle), .wake_ns_o(unused_wake_ns)
  );

  conn_lookup u_conn_lookup (
    .ram_error_o(unused_ram_errors[1]),
    .clk_i, .rst_ni, .txn_i, .ready_i,
    .valid_i(offered[2]), .ready_o(ready[2]), .valid_o(valid[2]), .txn_o(txns[2])
  );

  sack_bitmap u_sack_bitmap (
    .ram_error_o(unused_ram_errors[2]),
    .clk_i, .rst_ni, .txn_i, .ready_i, .waiting_o(unused_waiting), .starts_o(unused_starts),
    .valid_i(offered[3]), .ready_o(ready[3]), .valid_o(valid[3]), .txn_o(txns[3])
  );

  packet_pool u_packet_pool (
    .ram_error_o(unused_ram_errors[3]),
    .clk_i, .rst_ni, .txn_i, .ready_i,
    .valid_i(offered[4]), .ready_o(ready[4]), .valid_o(valid[4]), .txn_o(txns[4])
  );

  cflag_extractor u_cflag_extractor (
    .ram_error_o(unused_ram_errors[4]),
    .clk_i, .rst_ni, .txn_i, .ready_i, .clock_offset_ns_i, .rtt_target_ns_i,
    .own_targets_i, .npm_max_age_ns_i,
    .valid_i(offered[5]), .ready_o(ready[5]), .valid_o(valid[5]), .txn_o(txns[5])
  );

  rate_table u_rate_table (
    .ram_error_o(unused_ram_errors[5]),
    .clk_i, .rst_ni, .txn_i, .ready_i, .enable_i(cc_enable_i), .line_rate_mbps_i, .min_rate_mbps_i,
    .windowed_i(cc_nscc_i), .limit_step_i,
    .valid_i(offered[6]), .ready_o(ready[6]), .valid_o(valid[6]), .txn_o(txns[6])
  );

  loss_detector u_loss_detector (
    .ram_error_o(unused_ram_errors[6]),
    .clk_i, .rst_ni, .txn_i, .ready_i, .max_retries_i, .fast_i, .by_firmware_i,
    .reorder_shift_i, .reorder_min_ns_i, .reorder_max_ns_i, .probe_ns_i, .spread_i, .extension_i,
    .valid_i(offered[7]), .ready_o(ready[7]), .valid_o(valid[7]), .txn_o(txns[7])
  );

  csr_pkg::config_t cfg;

  always_comb begin
    cfg                        = '0;
    cfg.mtu_bytes              = mtu_bytes_i;
    cfg.counted_beyond_payload = counted_bytes_i;
    cfg.cc_nscc                = cc_nscc_i;
    cfg.cc_spare_last_hop      = spare_last_hop_i;
    cfg.nscc_base_rtt_ns       = base_rtt_ns_i;
    cfg.nscc_target_ns         = target_delay_ns_i;
    cfg.nscc_max_rate_q12      = max_rate_i;
    cfg.nscc_alpha_q10         = alpha_i;
    cfg.nscc_fair_bytes        = fair_bytes_i;
    cfg.nscc_eta_bytes         = eta_bytes_i;
    cfg.nscc_fast_q10          = fast_gain_i;
  end

  nscc u_nscc (
    .ram_error_o(unused_ram_errors[7]),
    .clk_i, .rst_ni, .txn_i, .ready_i, .cfg_i(cfg),
    .valid_i(offered[8]), .ready_o(ready[8]), .valid_o(valid[8]), .txn_o(txns[8])
  );

  path_selector u_path_selector (
    .ram_error_o(unused_ram_errors[8]),
    .clk_i, .rst_ni, .txn_i, .ready_i, .mask_i(spray_mask_i), .recycle_i, .freeze_ns_i,
    .valid_i(offered[9]), .ready_o(ready[9]), .valid_o(valid[9]), .txn_o(txns[9])
  );

  record_pkg::event_t unused_turn;
  logic [34:0]        unused_line;

  tx_scheduler u_tx_scheduler (
    .ram_error_o(unused_ram_errors[9]),
    .clk_i, .rst_ni, .txn_i, .ready_i, .now_ns_i, .limit_i(cc_enable_i), .mtu_bytes_i,
    .slow_mbps_i(limit_step_i ? line_rate_mbps_i[20:6] : '0),
    .overhead_bytes_i, .turn_ready_i(1'b0), .packet_left_i(1'b0), .turn_o(unused_turn),
    .turn_valid_o(unused_line[34]), .idle_o(unused_line[33]), .has_wake_o(unused_line[32]),
    .wake_ns_o(unused_line[31:0]), .windowed_i(cc_nscc_i), .counted_bytes_i,
    .valid_i(offered[10]), .ready_o(ready[10]), .valid_o(valid[10]), .txn_o(txns[10])
  );
endmodule
