// Raw frame beats in; for every frame a verdict out, with the fields of an ACK, a NACK or a request,
// or the header of an NPM report. The result comes two cycles after the last beat. Checksums and
// the UDP length are not checked.
module ack_parser #(
  parameter int DataWidth = 512
) (
  input  logic                    clk_i,
  input  logic                    rst_ni,
  input  logic [15:0]             udp_port_i,
  input  logic [7:0]              ip_protocol_i,
  input  logic [15:0]             npm_port_i,
  input  logic [5:0]              dscp_trimmed_i,
  input  logic [5:0]              dscp_last_hop_i,

  input  logic                    tvalid_i,
  output logic                    tready_o,
  input  logic [DataWidth-1:0]    tdata_i,  // the first byte in bits 7:0
  input  logic [DataWidth/8-1:0]  tkeep_i,  // all ones, but for the top of the last beat
  input  logic                    tlast_i,
  input  logic                    tuser_i,  // with the last beat: the MAC found a bad FCS

  output logic                    valid_o,
  input  logic                    ready_i,
  output record_pkg::ack_fields_t fields_o,
  output record_pkg::request_fields_t request_o,
  output logic                    is_npm_o,
  output logic [63:0]             npm_header_o,  // its first 8 bytes, byte 0 on top
  output logic [15:0]             npm_bytes_o,   // from its UDP header on; 0 in a frame cut short
  output logic [16:0]             npm_end_o,     // from the start of the frame
  output logic                    idle_o
);
  localparam logic [4:0] TypeEncrypted = 5'd1;
  localparam logic [4:0] TypeAck       = 5'd7;
  localparam logic [4:0] TypeAckCc     = 5'd8;
  localparam logic [4:0] TypeAckCcx    = 5'd9;
  localparam logic [4:0] TypeNack      = 5'd10;
  localparam logic [4:0] TypeControl   = 5'd11;
  localparam logic [4:0] TypeNackCcx   = 5'd12;

  // 0 for an unassigned type.
  function automatic logic [5:0] header_bytes(input logic [4:0] pds_type);
    case (pds_type)
      TypeEncrypted:                 header_bytes = 6'd2;
      5'd6:                          header_bytes = 6'd4;   // unreliable
      5'd4, 5'd5:                    header_bytes = 6'd8;   // idempotent
      5'd2, 5'd3, TypeAck:           header_bytes = 6'd12;  // requests
      TypeNack, TypeControl:         header_bytes = 6'd16;
      5'd13, 5'd14:                  header_bytes = 6'd16;  // requests with CC state
      TypeAckCc, TypeNackCcx:        header_bytes = 6'd32;
      TypeAckCcx:                    header_bytes = 6'd40;
      default:                       header_bytes = 6'd0;
    endcase
  endfunction

  logic         bad_fcs, is_uet, cut, is_ack, is_nack, unused_reserved;
  logic [5:0]   pds_bytes;
  logic [319:0] pds;  // byte N is bits 319 - 8 N downwards
  logic [4:0]   pds_type;
  logic [383:0] head;
  logic [15:0]  entropy, ip_payload_bytes;
  logic [1:0]   vlan_count;
  logic         is_npm, is_v6, native;
  record_pkg::frame_verdict_e verdict;

  header_window #(.DataWidth(DataWidth)) u_window (
    .clk_i, .rst_ni, .udp_port_i, .ip_protocol_i, .npm_port_i,
    .tvalid_i, .tready_o, .tdata_i, .tkeep_i, .tlast_i, .tuser_i,
    .valid_o, .ready_i, .bad_fcs_o(bad_fcs), .is_uet_o(is_uet), .cut_o(cut),
    .pds_bytes_o(pds_bytes), .pds_o(pds), .is_npm_o(is_npm), .head_o(head),
    .vlan_count_o(vlan_count), .is_v6_o(is_v6), .native_o(native), .entropy_o(entropy),
    .ip_payload_bytes_o(ip_payload_bytes), .packet_end_o(npm_end_o), .idle_o
  );

  assign is_npm_o     = is_npm && !bad_fcs;
  assign npm_header_o = pds[319-:64];
  assign npm_bytes_o  = cut ? '0 : ip_payload_bytes;

  assign pds_type        = pds[319:315];
  assign is_ack          = pds_type == TypeAck || pds_type == TypeAckCc || pds_type == TypeAckCcx;
  assign is_nack         = pds_type == TypeNack || pds_type == TypeNackCcx;
  assign unused_reserved = ^{pds[59:57], pds[39:32]};

  always_comb begin
    if (bad_fcs)                                 verdict = record_pkg::FrameBadFcs;
    else if (!is_uet)                            verdict = record_pkg::FrameOther;
    else if (cut)                                verdict = record_pkg::FrameCutFrame;
    else if (pds_bytes < 6'd2)                   verdict = record_pkg::FrameShortHeader;
    else if (header_bytes(pds_type) == '0)       verdict = record_pkg::FrameBadType;
    else if (pds_bytes < header_bytes(pds_type)) verdict = record_pkg::FrameShortHeader;
    else if (pds_type == TypeEncrypted)          verdict = record_pkg::FrameEncrypted;
    else if (is_ack)                             verdict = record_pkg::FrameAck;
    else if (is_nack)                            verdict = record_pkg::FrameNack;
    else                                         verdict = record_pkg::FrameOther;
  end

  // The fields follow the type alone, so that they need not wait for the length checks.
  always_comb begin
    fields_o          = '0;
    fields_o.verdict  = verdict;
    fields_o.entropy  = entropy;
    fields_o.pds_type = pds_type;
    fields_o.next_hdr = pds[314:311];
    fields_o.flags    = pds[310:304];
    fields_o.psn      = pds[319-8*4-:32];
    fields_o.spdcid   = pds[319-8*8-:16];
    fields_o.dpdcid   = pds[319-8*10-:16];
    if (is_nack) begin
      fields_o.nack_code    = pds[319-8*2-:8];
      fields_o.vendor_code  = pds[319-8*3-:8];
      fields_o.nack_payload = pds[319-8*12-:32];
    end else begin
      fields_o.ack_psn_offset = pds[319-8*2-:16];
    end
    if (pds_type == TypeNackCcx) fields_o.cc_type = pds[319-8*16-:4];
    if (pds_type == TypeAckCc || pds_type == TypeAckCcx) begin
      fields_o.cc_type         = pds[319-8*12-:4];
      fields_o.mpr             = pds[319-8*13-:8];
      fields_o.sack_psn_offset = pds[319-8*14-:16];
      fields_o.sack_bitmap     = pds[319-8*16-:64];
      fields_o.service_time    = pds[319-8*24-:16];
      fields_o.restore_cwnd    = pds[319-8*26];
      fields_o.rcv_cwnd_pend   = pds[318-8*26-:7];
      fields_o.rcvd_bytes      = pds[319-8*27-:24];
      fields_o.ooo_count       = pds[319-8*30-:16];
    end
    if (pds_type == TypeAckCcx) begin
      fields_o.ext_version = pds[319-8*32-:4];
      fields_o.echo_valid  = pds[312-8*32];
      fields_o.ce_count    = pds[319-8*33-:8];
      fields_o.pkt_count   = pds[319-8*34-:8];
      fields_o.rtt_echo    = pds[319-8*36-:32];
    end
  end

  logic [191:0] ip;  // the first 24 bytes of its header
  logic [7:0]   traffic_class;
  logic         is_control, has_stamp, unused_head;

  assign ip            = vlan_count == 2'd0 ? head[383-8*14-:192]
                       : vlan_count == 2'd1 ? head[383-8*18-:192] : head[383-8*22-:192];
  assign traffic_class = is_v6 ? ip[187-:8] : ip[183-:8];
  assign is_control    = pds_type == TypeControl;
  assign has_stamp     = pds_type == 5'd13 || pds_type == 5'd14;
  assign unused_head   = ^{head, ip};

  always_comb begin
    request_o = '0;
    if (is_uet && verdict == record_pkg::FrameOther) begin
      if (has_stamp || pds_type == 5'd2 || pds_type == 5'd3) begin
        request_o.kind = traffic_class[7:2] == dscp_trimmed_i  ? record_pkg::RequestTrimmed
                       : traffic_class[7:2] == dscp_last_hop_i ? record_pkg::RequestTrimmedLastHop
                                                               : record_pkg::RequestData;
      end
      if (is_control && pds[314:311] == 4'd1) request_o.kind = record_pkg::RequestQuery;
      if (is_control && pds[314:311] == 4'd4) request_o.kind = record_pkg::RequestClose;
      if (is_control && pds[314:311] == 4'd6) request_o.kind = record_pkg::RequestProbe;
    end
    request_o.route.mac        = head[383-8*6-:48];
    request_o.route.vlan_count = vlan_count;
    request_o.route.vlan_tags  = {vlan_count != 2'd0 ? head[383-8*12-:32] : 32'd0,
                                  vlan_count == 2'd2 ? head[383-8*16-:32] : 32'd0};
    request_o.route.is_v6      = is_v6;
    request_o.route.ip_high    = is_v6 ? ip[191-8*8-:64] : '0;
    request_o.route.ip_low     = is_v6 ? ip[191-8*16-:64] : {32'd0, ip[191-8*12-:32]};
    request_o.route.native     = native;
    request_o.route.entropy    = entropy;
    request_o.marked           = &traffic_class[1:0];
    request_o.bytes            = ip_payload_bytes;
    request_o.in_order         = is_control ? pds[309] : pds_type == 5'd3 || pds_type == 5'd14;
    request_o.retx             = pds[308];
    request_o.ack_request      = pds[307];
    request_o.syn              = pds[306];
    request_o.clear_offset     = pds[319-8*2-:16];
    request_o.psn              = pds[319-8*4-:32];
    request_o.spdcid           = pds[319-8*8-:16];
    request_o.dpdcid           = pds[306] ? {4'd0, pds[315-8*10-:12]} : pds[319-8*10-:16];
    request_o.has_stamp        = has_stamp;
    request_o.stamp_ns         = has_stamp || is_control ? pds[319-8*12-:32] : '0;
  end
endmodule
