// Sends a header and then a body as AXI4-Stream beats, with no gap between frames. The body's
// stream starts in the byte lane where the header ends, so nothing is shifted here.
module frame_streamer #(
  parameter int DataWidth = 512
) (
  input  logic                   clk_i,
  input  logic                   rst_ni,

  input  logic                   valid_i,
  output logic                   ready_o,
  input  logic [879:0]           header_i,  // byte 0 on top
  input  logic [6:0]             header_bytes_i,
  input  logic [14:0]            body_bytes_i,

  input  logic                   body_tvalid_i,
  output logic                   body_tready_o,
  input  logic [DataWidth-1:0]   body_tdata_i,

  output logic                   tvalid_o,
  input  logic                   tready_i,
  output logic [DataWidth-1:0]   tdata_o,
  output logic [DataWidth/8-1:0] tkeep_o,
  output logic                   tlast_o,
  output logic                   idle_o
);
  localparam int BeatBytes = DataWidth / 8;

  logic [1023:0]        header_q;  // byte 0 in the lowest bits, as on the stream
  logic [DataWidth-1:0] is_body;
  logic [15:0]          frame_left_q;
  logic [7:0]           header_left_q;
  logic                 busy_q, has_body_q, needs_body, sends;

  assign needs_body    = has_body_q && header_left_q < 8'(BeatBytes);
  assign is_body       = {DataWidth{has_body_q}} << {header_left_q, 3'd0};
  assign tvalid_o      = busy_q && (!needs_body || body_tvalid_i);
  assign tdata_o       = (header_q[DataWidth-1:0] & ~is_body) | (body_tdata_i & is_body);
  assign tlast_o       = frame_left_q <= 16'(BeatBytes);
  assign tkeep_o       = tlast_o ? ~({BeatBytes{1'b1}} << frame_left_q[7:0]) : '1;
  assign body_tready_o = busy_q && needs_body && tready_i;
  assign sends         = tvalid_o && tready_i;
  assign ready_o       = !busy_q || (sends && tlast_o);
  assign idle_o        = !busy_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni)      busy_q <= 1'b0;
    else if (ready_o) busy_q <= valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (ready_o && valid_i) begin
      header_q <= '0;
      for (int i = 0; i < 110; i++) header_q[8*i+:8] <= header_i[879-8*i-:8];
      header_left_q <= 8'(header_bytes_i);
      frame_left_q  <= 16'(header_bytes_i) + 16'(body_bytes_i);
      has_body_q    <= body_bytes_i != '0;
    end else if (sends) begin
      header_q      <= header_q >> DataWidth;
      header_left_q <= header_left_q < 8'(BeatBytes) ? '0 : header_left_q - 8'(BeatBytes);
      frame_left_q  <= frame_left_q - 16'(BeatBytes);
    end
  end

`ifndef SYNTHESIS
  handshake_check #(.Width($bits(body_tdata_i))) u_body_check (
    .clk_i, .rst_ni, .valid_i(body_tvalid_i), .ready_i(body_tready_o), .data_i(body_tdata_i)
  );

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (rst_ni) begin
      no_empty_beat: assert (!tvalid_o || tkeep_o[0]);
    end
  end
`endif
endmodule
