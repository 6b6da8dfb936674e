// Raw frame beats in; for every frame a verdict out, with the fields of an ACK, a NACK or a
// request, or the header of an NPM report. The result comes two cycles after the last beat. A UDP
// checksum is not checked.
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
  input  logic                    has_crc_i,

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
  localparam logic [4:0] TypeRudi      = 5'd4;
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
      TypeRudi, 5'd5:                header_bytes = 6'd8;   // idempotent
      5'd2, 5'd3, TypeAck:           header_bytes = 6'd12;  // requests
      TypeNack, TypeControl:         header_bytes = 6'd16;
      5'd13, 5'd14:                  header_bytes = 6'd16;  // requests with CC state
      TypeAckCc, TypeNackCcx:        header_bytes = 6'd32;
      TypeAckCcx:                    header_bytes = 6'd40;
      default:                       header_bytes = 6'd0;
    endcase
  endfunction

  // 0 for the headers that the transport does not read.
  function automatic logic [5:0] ses_bytes(input logic [3:0] next_hdr);
    ses_bytes = next_hdr == 4'd3 ? 6'd44 : next_hdr == 4'd4 ? 6'd12 : next_hdr == 4'd5 ? 6'd20 : '0;
  endfunction

  logic         bad_fcs, is_uet, cut, is_ack, is_nack, unused_reserved;
  logic         bad_checksum, bad_udp_length, bad_crc, is_request, is_control, has_stamp;
  logic [6:0]   pds_bytes, least_bytes;
  logic [15:0]  after_pds;  // of the longest header
  logic [3:0]   next_hdr;
  logic [319:0] pds;  // byte N is bits 319 - 8 N downwards
  logic [4:0]   pds_type;
  logic [383:0] head;
  logic [15:0]  entropy, ip_payload_bytes;
  logic [1:0]   vlan_count;
  logic         is_npm, is_v6, native;
  record_pkg::frame_verdict_e verdict;

  header_window #(.DataWidth(DataWidth)) u_window (
    .clk_i, .rst_ni, .udp_port_i, .ip_protocol_i, .npm_port_i, .has_crc_i,
    .tvalid_i, .tready_o, .tdata_i, .tkeep_i, .tlast_i, .tuser_i,
    .valid_o, .ready_i, .bad_fcs_o(bad_fcs), .is_uet_o(is_uet), .cut_o(cut),
    .bad_checksum_o(bad_checksum), .bad_udp_length_o(bad_udp_length), .bad_crc_o(bad_crc),
    .pds_bytes_o(pds_bytes), .pds_o({pds, after_pds}), .is_npm_o(is_npm), .head_o(head),
    .vlan_count_o(vlan_count), .is_v6_o(is_v6), .native_o(native), .entropy_o(entropy),
    .ip_payload_bytes_o(ip_payload_bytes), .packet_end_o(npm_end_o), .idle_o
  );

  assign is_npm_o     = is_npm && !bad_fcs && !bad_checksum;
  assign npm_header_o = pds[319-:64];
  assign npm_bytes_o  = cut ? '0 : ip_payload_bytes;

  assign pds_type        = pds[319:315];
  assign is_ack          = pds_type == TypeAck || pds_type == TypeAckCc || pds_type == TypeAckCcx;
  assign is_nack         = pds_type == TypeNack || pds_type == TypeNackCcx;
  assign has_stamp       = pds_type == 5'd13 || pds_type == 5'd14;
  assign is_request      = has_stamp || pds_type == 5'd2 || pds_type == 5'd3;
  assign is_control      = pds_type == TypeControl;
  assign next_hdr        = pds[314:311];
  assign least_bytes     = 7'(header_bytes(pds_type)) + (has_crc_i ? 7'd4 : '0) +
                           (is_request || is_ack ? 7'(ses_bytes(next_hdr)) : '0);
  assign unused_reserved = ^{pds[59:57], pds[39:32], after_pds};

  record_pkg::address_t source;
  logic [191:0] ip;  // the first 24 bytes of its header
  logic [7:0]   traffic_class;
  logic         is_trimmed, unused_head;
  assign ip            = vlan_count == 2'd0 ? head[383-8*14-:192]
                       : vlan_count == 2'd1 ? head[383-8*18-:192] : head[383-8*22-:192];
  assign source        = is_v6 ? {1'b1, ip[191-8*8-:128]} : {97'd0, ip[191-8*12-:32]};
  assign traffic_class = is_v6 ? ip[187-:8] : ip[183-:8];
  assign is_trimmed    = traffic_class[7:2] == dscp_trimmed_i ||
                         traffic_class[7:2] == dscp_last_hop_i;
  assign unused_head   = ^{head, ip};

  // A switch that trims leaves the UDP length as it was, and cuts the CRC trailer off.
  logic [6:0] needed_bytes;
  logic       bad_length, names_id;
  assign needed_bytes = 7'(header_bytes(pds_type));
  assign bad_length   = bad_udp_length || pds_bytes < least_bytes;
  assign names_id     = (is_request || is_control) && !pds[306];

  always_comb begin
    if (bad_fcs)                        verdict = record_pkg::FrameBadFcs;
    else if (is_npm && bad_checksum)    verdict = record_pkg::FrameBadChecksum;
    else if (!is_uet)                   verdict = record_pkg::FrameOther;
    else if (cut)                       verdict = record_pkg::FrameCutFrame;
    else if (pds_bytes < 7'd2)          verdict = record_pkg::FrameShortHeader;
    else if (needed_bytes == '0)        verdict = record_pkg::FrameBadType;
    else if (pds_bytes < needed_bytes)  verdict = record_pkg::FrameShortHeader;
    else if (pds_type == TypeEncrypted) verdict = record_pkg::FrameEncrypted;
    else if (bad_checksum)              verdict = record_pkg::FrameBadChecksum;
    else if (is_trimmed && !is_request) verdict = record_pkg::FrameTrimmed;
    else if (!is_trimmed && bad_length) verdict = record_pkg::FrameBadLength;
    else if (!is_trimmed && bad_crc)    verdict = record_pkg::FrameBadCrc;
    else if (is_ack)                    verdict = record_pkg::FrameAck;
    else if (is_nack)                   verdict = record_pkg::FrameNack;
    else if (names_id)                  verdict = record_pkg::FrameRequest;
    else                                verdict = record_pkg::FrameOther;
  end

  logic [5:0] response_opcode;
  assign response_opcode = pds_type == TypeAck   ? pds[317-8*12-:6]
                         : pds_type == TypeAckCc ? pds[317-8*32-:6] : after_pds[13:8];

  // The fields follow the type alone, so that they need not wait for the length checks.
  always_comb begin
    fields_o          = '0;
    fields_o.verdict  = verdict;
    fields_o.entropy  = entropy;
    fields_o.pds_type = pds_type;
    fields_o.next_hdr = next_hdr;
    fields_o.flags    = pds[310:304];
    fields_o.psn      = pds[319-8*4-:32];
    fields_o.spdcid   = pds[319-8*8-:16];
    fields_o.dpdcid   = pds[319-8*10-:16];
    fields_o.source   = source;
    fields_o.defers   = is_ack && next_hdr == 4'd4 && response_opcode == 6'd3;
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

  record_pkg::request_kind_e kind;

  always_comb begin
    kind = pds_type == TypeRudi ? record_pkg::RequestRudi : record_pkg::RequestNone;
    if (is_request) begin
      kind = traffic_class[7:2] == dscp_trimmed_i ? record_pkg::RequestTrimmed
           : is_trimmed ? record_pkg::RequestTrimmedLastHop : record_pkg::RequestData;
    end
    if (is_control) begin
      case (next_hdr)
        4'd0, 4'd9:       kind = record_pkg::RequestNoOp;
        4'd1:             kind = record_pkg::RequestQuery;
        4'd2:             kind = record_pkg::RequestClear;
        4'd3, 4'd7, 4'd8: kind = record_pkg::RequestNotice;
        4'd4:             kind = record_pkg::RequestClose;
        4'd5:             kind = record_pkg::RequestCloseRequest;
        4'd6:             kind = record_pkg::RequestProbe;
        default:          kind = record_pkg::RequestUnassigned;
      endcase
    end
  end

  always_comb begin
    request_o = '0;
    if (is_uet && (verdict == record_pkg::FrameOther || verdict == record_pkg::FrameRequest)) begin
      request_o.kind = kind;
    end
    request_o.route.mac        = head[383-8*6-:48];
    request_o.route.vlan_count = vlan_count;
    request_o.route.vlan_tags  = {vlan_count != 2'd0 ? head[383-8*12-:32] : 32'd0,
                                  vlan_count == 2'd2 ? head[383-8*16-:32] : 32'd0};
    request_o.route.is_v6      = is_v6;
    request_o.route.ip_high    = source.high;
    request_o.route.ip_low     = source.low;
    request_o.route.native     = native;
    request_o.route.entropy    = entropy;
    request_o.marked           = &traffic_class[1:0];
    request_o.bytes            = ip_payload_bytes;
    request_o.in_order         = is_control ? pds[309] : pds_type == 5'd3 || pds_type == 5'd14;
    request_o.retx             = pds[308];
    request_o.psn              = pds[319-8*4-:32];
    request_o.has_stamp        = has_stamp;
    request_o.stamp_ns         = has_stamp || is_control ? pds[319-8*12-:32] : '0;
    request_o.is_response      = is_request && (next_hdr == 4'd5 || next_hdr == 4'd6);
    if (pds_type != TypeRudi) begin
      request_o.ack_request  = pds[307];
      request_o.syn          = pds[306];
      request_o.clear_offset = pds[319-8*2-:16];
      request_o.spdcid       = pds[319-8*8-:16];
      request_o.dpdcid       = pds[306] ? {4'd0, pds[315-8*10-:12]} : pds[319-8*10-:16];
    end
    if (kind == record_pkg::RequestQuery ||
        (kind == record_pkg::RequestData && ses_bytes(next_hdr) != '0)) begin
      request_o.message_id = has_stamp ? pds[319-8*18-:16] : pds[319-8*14-:16];
    end
  end
endmodule
