// Generated from firmware/registers.toml by tools/generate.py. Do not edit.
// The register block: address decoding, stored registers and counters.
module csr (
  input  logic                          clk_i,
  input  logic                          rst_ni,

  input  logic [csr_pkg::AddrWidth-1:0] write_addr_i,
  input  logic [31:0]                   write_data_i,
  output logic                          write_legal_o,
  output logic                          write_quiesce_o,  // it must wait for an empty pipeline
  input  logic                          write_i,

  input  logic [csr_pkg::AddrWidth-1:0] read_addr_i,
  output logic                          read_legal_o,
  output logic [31:0]                   read_data_o,

  output csr_pkg::config_t              config_o,
  input  csr_pkg::status_t              status_i,
  input  csr_pkg::count_t               count_i
);
  assign write_legal_o = write_addr_i == 18'h100 ||
      write_addr_i == 18'h104 ||
      write_addr_i == 18'h108 ||
      write_addr_i == 18'h110 ||
      write_addr_i == 18'h114 ||
      write_addr_i == 18'h118 ||
      write_addr_i == 18'h11c ||
      write_addr_i == 18'h120 ||
      write_addr_i == 18'h124 ||
      write_addr_i == 18'h200 ||
      csr_pkg::is_timeout(write_addr_i) ||
      csr_pkg::is_conn_open(write_addr_i) ||
      csr_pkg::is_conn_close(write_addr_i) ||
      csr_pkg::is_rate_swap(write_addr_i) ||
      csr_pkg::is_rate_timeout_cut(write_addr_i) ||
      csr_pkg::is_rate_ce_edge(write_addr_i) ||
      csr_pkg::is_rate_delta_edge(write_addr_i) ||
      csr_pkg::is_rate_cell(write_addr_i) ||
      csr_pkg::is_lookup_entry(write_addr_i);
  assign write_quiesce_o = write_addr_i == 18'h100 ||
      write_addr_i == 18'h104 ||
      write_addr_i == 18'h108 ||
      write_addr_i == 18'h110 ||
      write_addr_i == 18'h114 ||
      write_addr_i == 18'h118 ||
      write_addr_i == 18'h11c ||
      write_addr_i == 18'h120 ||
      write_addr_i == 18'h124;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      config_o.udp_port <= 16'd4793;
      config_o.ip_protocol <= 8'd253;
      config_o.clock_offset_ns <= 32'd0;
      config_o.cc_enable <= 1'd0;
      config_o.rtt_target_ns <= 30'd5000;
      config_o.line_rate_mbps <= 21'd400000;
      config_o.min_rate_mbps <= 21'd1000;
      config_o.tick_ns <= 27'd1000;
      config_o.retransmit_max_retries <= 8'd7;
      config_o.retransmit_fast <= 1'd1;
      config_o.retransmit_reorder_shift <= 2'd2;
      config_o.conn_start_psn <= 32'd0;
    end else if (write_i) begin
      if (write_addr_i == 18'h100) config_o.udp_port <= write_data_i[15:0];
      if (write_addr_i == 18'h104) config_o.ip_protocol <= write_data_i[7:0];
      if (write_addr_i == 18'h108) config_o.clock_offset_ns <= write_data_i[31:0];
      if (write_addr_i == 18'h110) config_o.cc_enable <= write_data_i[0];
      if (write_addr_i == 18'h114) config_o.rtt_target_ns <= write_data_i[29:0];
      if (write_addr_i == 18'h118) config_o.line_rate_mbps <= write_data_i[20:0];
      if (write_addr_i == 18'h11c) config_o.min_rate_mbps <= write_data_i[20:0];
      if (write_addr_i == 18'h120) config_o.tick_ns <= write_data_i[26:0];
      if (write_addr_i == 18'h124) config_o.retransmit_max_retries <= write_data_i[7:0];
      if (write_addr_i == 18'h124) config_o.retransmit_fast <= write_data_i[8];
      if (write_addr_i == 18'h124) config_o.retransmit_reorder_shift <= write_data_i[10:9];
      if (write_addr_i == 18'h200) config_o.conn_start_psn <= write_data_i[31:0];
    end
  end

  logic [31:0] rx_frames_q;
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) rx_frames_q <= '0;
    else if (count_i.rx_frames) rx_frames_q <= rx_frames_q + 32'd1;
  end

  logic [31:0] rx_acks_q;
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) rx_acks_q <= '0;
    else if (count_i.rx_acks) rx_acks_q <= rx_acks_q + 32'd1;
  end

  logic [31:0] rx_nacks_q;
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) rx_nacks_q <= '0;
    else if (count_i.rx_nacks) rx_nacks_q <= rx_nacks_q + 32'd1;
  end

  logic [31:0] rx_encrypted_q;
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) rx_encrypted_q <= '0;
    else if (count_i.rx_encrypted) rx_encrypted_q <= rx_encrypted_q + 32'd1;
  end

  logic [31:0] rx_bad_fcs_q;
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) rx_bad_fcs_q <= '0;
    else if (count_i.rx_bad_fcs) rx_bad_fcs_q <= rx_bad_fcs_q + 32'd1;
  end

  logic [31:0] rx_cut_frame_q;
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) rx_cut_frame_q <= '0;
    else if (count_i.rx_cut_frame) rx_cut_frame_q <= rx_cut_frame_q + 32'd1;
  end

  logic [31:0] rx_short_header_q;
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) rx_short_header_q <= '0;
    else if (count_i.rx_short_header) rx_short_header_q <= rx_short_header_q + 32'd1;
  end

  logic [31:0] rx_bad_type_q;
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) rx_bad_type_q <= '0;
    else if (count_i.rx_bad_type) rx_bad_type_q <= rx_bad_type_q + 32'd1;
  end

  logic [31:0] rx_unknown_connection_q;
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) rx_unknown_connection_q <= '0;
    else if (count_i.rx_unknown_connection) rx_unknown_connection_q <= rx_unknown_connection_q + 32'd1;
  end

  logic [31:0] rx_never_sent_q;
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) rx_never_sent_q <= '0;
    else if (count_i.rx_never_sent) rx_never_sent_q <= rx_never_sent_q + 32'd1;
  end

  logic [31:0] rx_not_outstanding_q;
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) rx_not_outstanding_q <= '0;
    else if (count_i.rx_not_outstanding) rx_not_outstanding_q <= rx_not_outstanding_q + 32'd1;
  end

  logic [31:0] resends_timeout_q;
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) resends_timeout_q <= '0;
    else if (count_i.resends_timeout) resends_timeout_q <= resends_timeout_q + 32'd1;
  end

  logic [31:0] resends_sack_q;
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) resends_sack_q <= '0;
    else if (count_i.resends_sack) resends_sack_q <= resends_sack_q + 32'd1;
  end

  logic [31:0] resends_nack_q;
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) resends_nack_q <= '0;
    else if (count_i.resends_nack) resends_nack_q <= resends_nack_q + 32'd1;
  end

  logic [31:0] connection_errors_q;
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) connection_errors_q <= '0;
    else if (count_i.connection_errors) connection_errors_q <= connection_errors_q + 32'd1;
  end

  always_comb begin
    read_legal_o = 1'b1;
    read_data_o = '0;
    case (read_addr_i)
      18'h0: begin
        read_data_o[14:0] = status_i.connections;
      end
      18'h4: begin
        read_data_o[11:0] = status_i.window_pkts;
      end
      18'h8: begin
        read_data_o[13:0] = status_i.lookup_rows;
      end
      18'h100: begin
        read_data_o[15:0] = config_o.udp_port;
      end
      18'h104: begin
        read_data_o[7:0] = config_o.ip_protocol;
      end
      18'h108: begin
        read_data_o[31:0] = config_o.clock_offset_ns;
      end
      18'h110: begin
        read_data_o[0] = config_o.cc_enable;
      end
      18'h114: begin
        read_data_o[29:0] = config_o.rtt_target_ns;
      end
      18'h118: begin
        read_data_o[20:0] = config_o.line_rate_mbps;
      end
      18'h11c: begin
        read_data_o[20:0] = config_o.min_rate_mbps;
      end
      18'h120: begin
        read_data_o[26:0] = config_o.tick_ns;
      end
      18'h124: begin
        read_data_o[7:0] = config_o.retransmit_max_retries;
        read_data_o[8] = config_o.retransmit_fast;
        read_data_o[10:9] = config_o.retransmit_reorder_shift;
      end
      18'h200: begin
        read_data_o[31:0] = config_o.conn_start_psn;
      end
      18'h400: begin
        read_data_o[31:0] = rx_frames_q;
      end
      18'h404: begin
        read_data_o[31:0] = rx_acks_q;
      end
      18'h408: begin
        read_data_o[31:0] = rx_nacks_q;
      end
      18'h40c: begin
        read_data_o[31:0] = rx_encrypted_q;
      end
      18'h410: begin
        read_data_o[31:0] = rx_bad_fcs_q;
      end
      18'h414: begin
        read_data_o[31:0] = rx_cut_frame_q;
      end
      18'h418: begin
        read_data_o[31:0] = rx_short_header_q;
      end
      18'h41c: begin
        read_data_o[31:0] = rx_bad_type_q;
      end
      18'h420: begin
        read_data_o[31:0] = rx_unknown_connection_q;
      end
      18'h424: begin
        read_data_o[31:0] = rx_never_sent_q;
      end
      18'h428: begin
        read_data_o[31:0] = rx_not_outstanding_q;
      end
      18'h440: begin
        read_data_o[31:0] = resends_timeout_q;
      end
      18'h444: begin
        read_data_o[31:0] = resends_sack_q;
      end
      18'h448: begin
        read_data_o[31:0] = resends_nack_q;
      end
      18'h44c: begin
        read_data_o[31:0] = connection_errors_q;
      end
      default: read_legal_o = 1'b0;
    endcase
  end
endmodule
