// Follows Ethernet, VLAN and IP headers through a frame's beats, and keeps the 40 bytes where a PDS
// header would be. The result comes two cycles after the last beat. It takes a beat a cycle, but
// for one extra cycle for each IPv6 extension header that starts in the same beat as the one before.
module header_window #(
  parameter int DataWidth = 512
) (
  input  logic                   clk_i,
  input  logic                   rst_ni,
  input  logic [15:0]            udp_port_i,
  input  logic [7:0]             ip_protocol_i,

  input  logic                   tvalid_i,
  output logic                   tready_o,
  input  logic [DataWidth-1:0]   tdata_i,
  input  logic [DataWidth/8-1:0] tkeep_i,
  input  logic                   tlast_i,
  input  logic                   tuser_i,

  output logic                   valid_o,
  input  logic                   ready_i,
  output logic                   bad_fcs_o,
  output logic                   is_uet_o,     // the other outputs mean nothing without it
  output logic                   cut_o,        // the frame ended before its IP packet
  output logic [5:0]             pds_bytes_o,  // from the PDS header to the packet's end, up to 63
  output logic [319:0]           pds_o,        // byte 0 on top
  output logic                   idle_o
);
  localparam int BeatBytes = DataWidth / 8;
  localparam int BeatShift = $clog2(BeatBytes);
  localparam int BeatWords = BeatBytes / 2;
  // The window starts where a UDP header would: 4 words of 16 bits, then 20 of PDS.
  localparam int WindowWords = 24;

  function automatic logic is_vlan(input logic [15:0] wire_order);
    is_vlan = wire_order == 16'h0081 || wire_order == 16'hA888;
  endfunction

  function automatic logic is_extension(input logic [7:0] protocol);
    is_extension = protocol == 8'd0 || protocol == 8'd43 || protocol == 8'd60 || protocol == 8'd135;
  endfunction

  // Input: all that leads to the IP payload lies in a frame's first 32 bytes.
  logic [1:0]  tags;
  logic [95:0] l3;  // the EtherType and the first 10 bytes of IP
  logic        is_v4, is_v6;
  logic [6:0]  l3_offset;
  logic        unused_l3;

  assign tags      = !is_vlan(tdata_i[96+:16]) ? 2'd0 : !is_vlan(tdata_i[128+:16]) ? 2'd1 : 2'd2;
  assign l3        = tags == 2'd0 ? tdata_i[96+:96] : tags == 2'd1 ? tdata_i[128+:96]
                                                                   : tdata_i[160+:96];
  assign l3_offset = 7'd14 + {3'd0, tags, 2'd0};
  assign is_v4     = l3[15:0] == 16'h0008 && l3[23:20] == 4'd4 && l3[19:16] >= 4'd5 &&
                     l3[69:64] == '0 && l3[79:72] == '0;
  assign is_v6     = l3[15:0] == 16'hDD86 && l3[23:20] == 4'd6;
  assign unused_l3 = ^{l3[31:24], l3[87:80]};

  // Stage 1: one beat, and how far the header chain has been followed.
  logic                 beat_valid_q, in_frame_q, last_q, bad_fcs_q, is_ip_q, is_v6_q;
  logic [DataWidth-1:0] beat_q;
  logic [BeatShift:0]   beat_bytes_q;
  logic [17:0]          beat_offset_q, offset_q, offset_d, start;
  logic [16:0]          ip_end_q;
  logic [7:0]           protocol_q, protocol_d;
  logic [15:0]          extension;
  logic                 advance, step, step_again, native;

  assign advance   = !valid_o || ready_i;
  assign extension = beat_q[{offset_q[BeatShift-1:2], 5'd16}+:16];  // offsets are 2 modulo 4
  assign step      = is_v6_q && is_extension(protocol_q) &&
                     offset_q[17:BeatShift] == beat_offset_q[17:BeatShift];
  assign protocol_d = step ? extension[7:0] : protocol_q;
  assign offset_d   = step ? offset_q + {7'd0, extension[15:8], 3'd0} + 18'd8 : offset_q;
  assign step_again = beat_valid_q && step && is_extension(protocol_d) &&
                      offset_d[17:BeatShift] == beat_offset_q[17:BeatShift];
  assign tready_o   = advance && !step_again;
  assign native     = protocol_d != 8'd17;
  assign start      = native ? offset_d - 18'd4 : offset_d;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      beat_valid_q <= 1'b0;
      in_frame_q   <= 1'b0;
      valid_o      <= 1'b0;
    end else begin
      if (tready_o) beat_valid_q <= tvalid_i;
      if (tready_o && tvalid_i) in_frame_q <= !tlast_i;
      if (advance) valid_o <= beat_valid_q && last_q && !step_again;
    end
  end

  always_ff @(posedge clk_i) begin
    if (advance && beat_valid_q) begin
      protocol_q <= protocol_d;
      offset_q   <= offset_d;
    end
    if (tready_o && tvalid_i) begin
      beat_q       <= tdata_i;
      beat_bytes_q <= (BeatShift + 1)'($countones(tkeep_i));
      last_q       <= tlast_i;
      bad_fcs_q    <= tuser_i;
      if (!in_frame_q) begin
        beat_offset_q <= '0;
        is_ip_q       <= is_v4 || is_v6;
        is_v6_q       <= is_v6;
        protocol_q    <= is_v6 ? l3[71:64] : l3[95:88];
        offset_q      <= 18'(7'(l3_offset + (is_v6 ? 7'd40 : {1'b0, l3[19:16], 2'd0})));
        ip_end_q      <= is_v6 ? 17'(7'(l3_offset + 7'd40)) + {1'b0, l3[55:48], l3[63:56]}
                               : 17'(l3_offset) + {1'b0, l3[39:32], l3[47:40]};
      end else if (!beat_offset_q[17]) begin  // no IP packet reaches further
        beat_offset_q <= beat_offset_q + 18'(BeatBytes);
      end
    end
  end

  // Stage 2: each word of the window is overwritten by every beat up to the one that holds it.
  logic [2*DataWidth-1:0] twice;
  logic [DataWidth-1:0]   rotated;
  logic [17:0]            words_passed;  // signed: from the window's start to this beat's
  logic [15:0]            port_q;
  logic [17:0]            frame_end_q, l4_end_q;
  logic [16:0]            packet_end_q;
  logic [18:0]            pds_bytes;
  logic                   carries_udp_q, carries_native_q;
  logic                   unused_start;

  assign twice        = {beat_q, beat_q};
  assign rotated      = twice[{1'b0, start[BeatShift-1:2], 5'd16}+:DataWidth];
  assign words_passed = {1'b0, beat_offset_q[17:1]} - {1'b0, start[17:1]};
  assign unused_start = ^{start[0], rotated};

  for (genvar word = 4; word < WindowWords; word++) begin : gen_pds
    localparam int At = 16 * (word % BeatWords);
    always_ff @(posedge clk_i) begin
      if (advance && beat_valid_q && $signed(words_passed) <= $signed(18'(word))) begin
        pds_o[16*(WindowWords-1-word)+:16] <= {rotated[At+:8], rotated[At+8+:8]};
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (advance && beat_valid_q) begin
      if ($signed(words_passed) <= 18'sd1) port_q <= {rotated[23:16], rotated[31:24]};
      bad_fcs_o        <= bad_fcs_q;
      carries_udp_q    <= is_ip_q && !native;
      carries_native_q <= is_ip_q && native && protocol_d == ip_protocol_i;
      l4_end_q         <= offset_d + 18'd4;
      packet_end_q     <= ip_end_q;
      frame_end_q      <= beat_offset_q + 18'(beat_bytes_q);
    end
  end

  assign is_uet_o    = (carries_native_q || (carries_udp_q && port_q == udp_port_i)) &&
                       l4_end_q <= frame_end_q && l4_end_q <= 18'(packet_end_q);
  assign cut_o       = frame_end_q < 18'(packet_end_q);
  assign pds_bytes   = 19'(packet_end_q) - 19'(l4_end_q) - (carries_udp_q ? 19'd4 : 19'd0);
  assign pds_bytes_o = pds_bytes[18] ? 6'd0 : |pds_bytes[17:6] ? 6'd63 : pds_bytes[5:0];
  assign idle_o      = !beat_valid_q && !valid_o;
endmodule
