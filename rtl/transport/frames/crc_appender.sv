// Puts the CRC trailer behind each frame of a stream. It adds no latency, and a beat where the last
// one has no room for the four bytes.
module crc_appender #(
  parameter int DataWidth = 512
) (
  input  logic                   clk_i,
  input  logic                   rst_ni,
  input  logic                   enable_i,
  input  logic [5:0]             from_i,  // the source address's first byte in the frame
  input  logic                   tvalid_i,
  output logic                   tready_o,
  input  logic [DataWidth-1:0]   tdata_i,
  input  logic [DataWidth/8-1:0] tkeep_i,
  input  logic                   tlast_i,
  output logic                   tvalid_o,
  input  logic                   tready_i,
  output logic [DataWidth-1:0]   tdata_o,
  output logic [DataWidth/8-1:0] tkeep_o,
  output logic                   tlast_o
);
  localparam int BeatBytes = DataWidth / 8;
  localparam int BeatShift = $clog2(BeatBytes);

  logic [BeatShift:0]    bytes;
  logic [BeatBytes+3:0]  keep;  // with the trailer
  logic [DataWidth+31:0] placed;
  logic [31:0]           remainder, unused_state, trailer;
  logic [1:0]            beat_q;
  logic                  appends, spills, is_spill_q;
  assign appends = enable_i && tlast_i;
  assign bytes   = appends ? (BeatShift + 1)'($countones(tkeep_i)) : '0;
  assign keep    = {tkeep_i, 4'hF};
  assign spills  = appends && keep[BeatBytes];
  assign placed  = (DataWidth + 32)'({trailer[7:0], trailer[15:8], trailer[23:16], trailer[31:24]})
                   << {bytes, 3'd0};

  crc32c #(.DataWidth(DataWidth)) u_crc (
    .clk_i, .step_i(tvalid_i && tready_o), .enable_i, .beat_i(beat_q), .from_i, .keep_i(tkeep_i),
    .data_i(tdata_i), .remainder_o(remainder), .state_o(unused_state)
  );

  crc_unpad #(.DataWidth(DataWidth)) u_unpad (
    .remainder_i(remainder), .zero_bytes_i(-bytes[BeatShift-1:0]), .trailer_o(trailer)
  );

  // The last beat stays at the input until the rest of its trailer has left too.
  assign tvalid_o = tvalid_i;
  assign tready_o = tready_i && (!spills || is_spill_q);
  assign tlast_o  = tlast_i && (!spills || is_spill_q);
  assign tkeep_o  = is_spill_q ? BeatBytes'(keep[BeatBytes+:4])
                  : appends ? keep[0+:BeatBytes] : tkeep_i;

  always_comb begin
    tdata_o = tdata_i;
    if (is_spill_q) begin
      tdata_o[31:0] = placed[DataWidth+:32];
    end else if (appends) begin
      for (int i = 0; i < BeatBytes; i++) if (!tkeep_i[i]) tdata_o[8*i+:8] = placed[8*i+:8];
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      beat_q     <= 2'b01;
      is_spill_q <= 1'b0;
    end else if (tvalid_o && tready_i) begin
      is_spill_q <= spills && !is_spill_q;
      if (tready_o) beat_q <= tlast_i ? 2'b01 : beat_q << 1;
    end
  end
endmodule
