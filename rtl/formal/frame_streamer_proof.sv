// The transmit port keeps AXI4-Stream's rules, if the host's body stream does.
module frame_streamer_proof #(
  parameter int DataWidth = 256
) (
  input logic                 clk_i,
  input logic                 rst_ni,
  input logic                 valid_i,
  input logic [879:0]         header_i,
  input logic [6:0]           header_bytes_i,
  input logic [14:0]          body_bytes_i,
  input logic                 body_tvalid_i,
  input logic [DataWidth-1:0] body_tdata_i,
  input logic                 tready_i
);
  logic [DataWidth-1:0]   tdata;
  logic [DataWidth/8-1:0] tkeep;
  logic                   tvalid, tlast, body_tready, unused_ready, unused_idle;

  frame_streamer #(.DataWidth(DataWidth)) u_dut (
    .clk_i, .rst_ni, .valid_i, .ready_o(unused_ready), .header_i, .header_bytes_i, .body_bytes_i,
    .body_tvalid_i, .body_tready_o(body_tready), .body_tdata_i,
    .tvalid_o(tvalid), .tready_i, .tdata_o(tdata), .tkeep_o(tkeep), .tlast_o(tlast),
    .idle_o(unused_idle)
  );

  offer_holds #(.Width(DataWidth), .Assumed(1'b1)) u_body (
    .clk_i, .rst_ni, .valid_i(body_tvalid_i), .ready_i(body_tready), .data_i(body_tdata_i)
  );
  offer_holds #(.Width(DataWidth + DataWidth / 8 + 1)) u_tx (
    .clk_i, .rst_ni, .valid_i(tvalid), .ready_i(tready_i), .data_i({tlast, tkeep, tdata})
  );

  always_comb begin
    if (!rst_ni) silent_in_reset: assert (!tvalid);
    if (tvalid) begin
      bytes_are_packed: assert (tlast ? (tkeep & (tkeep + 1'b1)) == '0 : tkeep == '1);
      short_last_beat: cover (tlast && tkeep != '1 && tkeep != '0);
    end
    if (body_tvalid_i && body_tready) body_beat_goes_out: assert (tvalid && tready_i);
  end
endmodule
