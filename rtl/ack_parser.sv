// Raw frame beats in; for every frame a verdict out, with the fields of an ACK or NACK.
// The result comes two cycles after the last beat. Checksums and the UDP length are not checked.
module ack_parser #(
  parameter int DataWidth = 512
) (
  input  logic                    clk_i,
  input  logic                    rst_ni,
  input  logic [15:0]             udp_port_i,
  input  logic [7:0]              ip_protocol_i,

  input  logic                    tvalid_i,
  output logic                    tready_o,
  input  logic [DataWidth-1:0]    tdata_i,  // the first byte in bits 7:0
  input  logic [DataWidth/8-1:0]  tkeep_i,  // all ones, but for the top of the last beat
  input  logic                    tlast_i,
  input  logic                    tuser_i,  // with the last beat: the MAC found a bad FCS

  output logic                    valid_o,
  input  logic                    ready_i,
  output record_pkg::ack_fields_t fields_o,
  output logic                    idle_o
);
  localparam logic [4:0] TypeEncrypted = 5'd1;
  localparam logic [4:0] TypeAck       = 5'd7;
  localparam logic [4:0] TypeAckCc     = 5'd8;
  localparam logic [4:0] TypeAckCcx    = 5'd9;
  localparam logic [4:0] TypeNack      = 5'd10;
  localparam logic [4:0] TypeNackCcx   = 5'd12;

  // 0 for an unassigned type.
  function automatic logic [5:0] header_bytes(input logic [4:0] pds_type);
    case (pds_type)
      TypeEncrypted:                 header_bytes = 6'd2;
      5'd6:                          header_bytes = 6'd4;   // unreliable
      5'd4, 5'd5:                    header_bytes = 6'd8;   // idempotent
      5'd2, 5'd3, TypeAck:           header_bytes = 6'd12;  // requests
      TypeNack, 5'd11, 5'd13, 5'd14: header_bytes = 6'd16;  // control; requests with CC state
      TypeAckCc, TypeNackCcx:        header_bytes = 6'd32;
      TypeAckCcx:                    header_bytes = 6'd40;
      default:                       header_bytes = 6'd0;
    endcase
  endfunction

  logic         bad_fcs, is_uet, cut, is_ack, is_nack, unused_reserved;
  logic [5:0]   pds_bytes;
  logic [319:0] pds;  // byte N is bits 319 - 8 N downwards
  logic [4:0]   pds_type;
  record_pkg::frame_verdict_e verdict;

  header_window #(.DataWidth(DataWidth)) u_window (
    .clk_i, .rst_ni, .udp_port_i, .ip_protocol_i,
    .tvalid_i, .tready_o, .tdata_i, .tkeep_i, .tlast_i, .tuser_i,
    .valid_o, .ready_i, .bad_fcs_o(bad_fcs), .is_uet_o(is_uet), .cut_o(cut),
    .pds_bytes_o(pds_bytes), .pds_o(pds), .idle_o
  );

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
endmodule
