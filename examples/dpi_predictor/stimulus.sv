// Sets the NIC up, and then plays two peers: one acknowledges what the NIC sends, with holes, marks
// and silences, and one sends it requests, some of them late or twice. Each frame is one beat.
module stimulus (
  input  logic          clk_i,
  input  logic          enable_i,
  input  logic          silent_i,  // leaves the NIC to its timers

  output logic          write_valid_o,
  input  logic          write_ready_i,
  output logic [17:0]   write_address_o,
  output logic [31:0]   write_data_o,

  output logic          send_valid_o,
  input  logic          send_ready_i,
  output logic [31:0]   send_psn_o,

  output logic          frame_valid_o,
  input  logic          frame_ready_i,
  output logic [1023:0] frame_data_o,
  output int            frame_bytes_o
);
  localparam logic [15:0] Pdcid    = 16'd7;
  localparam logic [31:0] StartPsn = 32'hFFFF_FF80;  // so that it wraps

  logic [49:0] writes[$];  // address and data; docs/reference/registers.md has the map

  initial begin
    logic [31:0] hash = '0;
    for (int i = 0; i < 16; i++) begin
      writes.push_back({18'h180 + 18'(4 * i), 32'd2000 << i});  // timeout
      writes.push_back({18'h1C0 + 18'(4 * i), 32'd0});          // timeout_shift
    end
    for (int i = 0; i < 512; i++) begin  // rate_cell: a marked ACK cuts, and another raises
      writes.push_back({18'h800 + 18'(4 * i), i[6] ? {16'd0, 16'd28672} : {16'd4000, 16'd32768}});
    end
    for (int i = 0; i < 4; i++) writes.push_back({18'h310 + 18'(4 * i), 32'(4 * i)});
    for (int i = 0; i < 6; i++) writes.push_back({18'h320 + 18'(4 * i), 32'(500 * i)});
    writes.push_back({18'h304, 32'd16384});  // rate_timeout_cut
    writes.push_back({18'h300, 32'd1});      // rate_swap
    writes.push_back({18'h110, 32'd1});      // cc.enable
    writes.push_back({18'h12C, 32'h4004});   // ack: every fourth packet, with SYN or not
    for (int i = 0; i < 4; i++) hash ^= csr_pkg::lookup_hash_word({2'(i), Pdcid[4*i+:4]});
    writes.push_back({18'h20000 + 18'({hash[5:0], 4'd0}), 16'h8000, Pdcid});  // lookup_entry
    writes.push_back({18'h200, StartPsn});   // conn_start
    writes.push_back({18'h204, 32'd0});      // conn_open, slot 0
    {write_valid_o, send_valid_o, frame_valid_o} = '0;
    send_psn_o = StartPsn;
  end

  // Ethernet, IPv4 and UDP around the first `pds_bytes` of `pds`.
  task automatic offer(logic [255:0] pds, int pds_bytes, logic marked);
    logic [159:0] ipv4 = {14'h1140, 1'b1, marked, 16'(28 + pds_bytes), 32'h4000, 16'h4011, 16'd0,
                          32'h0A00_0002, 32'h0A00_0001};
    logic [591:0] frame;
    logic [31:0]  sum = '0;
    for (int i = 0; i < 10; i++) sum += 32'(ipv4[16*i+:16]);
    repeat (2) sum = 32'(sum[15:0]) + 32'(sum[31:16]);
    ipv4[79:64] = ~sum[15:0];
    frame = {48'h02_00_0A_00_00_01, 48'h02_00_0A_00_00_02, 16'h0800, ipv4,
             16'hC000, 16'd4793, 16'(8 + pds_bytes), 16'd0, pds};
    frame_valid_o <= 1'b1;
    frame_bytes_o <= 42 + pds_bytes;
    frame_data_o  <= '0;
    for (int i = 0; i < 74; i++) frame_data_o[8*i+:8] <= frame[591-8*i-:8];
  endtask

  logic [31:0] acked_psn = StartPsn - 1, request_psn = 32'd100;

  task automatic offer_ack();
    logic [31:0] unacked  = send_psn_o - acked_psn - 1;
    logic [31:0] moves    = $urandom_range(unacked / 2);
    logic [31:0] cack_psn = acked_psn + moves;
    logic [63:0] sack     = {$urandom, $urandom} & ~({64{1'b1}} << (unacked - moves)) & ~64'd1;
    acked_psn <= cack_psn;
    // ACK_CC, whose SACK bitmap starts right after cack_psn.
    offer({5'd8, 5'd0, $urandom_range(7) == 0, 5'd0, 16'($urandom_range(unacked - moves)), cack_psn,
           16'd1, Pdcid, 16'd0, 16'd1, sack, 64'd0}, 32, 1'b0);
  endtask

  task automatic offer_request();
    logic [31:0] psn = request_psn + $urandom_range(5);
    if (psn == request_psn) request_psn <= psn + 1;
    // RUD with SYN, and with the distance from its first PSN in place of dpdcid.
    offer({5'd2, 4'd0, 7'b0000100, 16'hFFFF, psn, 16'd9, 16'(psn - 32'd100), 160'd0}, 12,
          $urandom_range(3) == 0);
  endtask

  always @(posedge clk_i) begin
    if (write_ready_i) write_valid_o <= 1'b0;
    if (frame_ready_i) frame_valid_o <= 1'b0;
    if (send_valid_o && send_ready_i) begin
      send_valid_o <= 1'b0;
      send_psn_o   <= send_psn_o + 1;
    end

    if (enable_i && !write_valid_o) begin
      if (writes.size() != 0) begin
        write_valid_o                   <= 1'b1;
        {write_address_o, write_data_o} <= writes[0];
        writes.delete(0);
      end else if (!silent_i) begin
        if (!send_valid_o && send_psn_o - acked_psn < 60) send_valid_o <= $urandom_range(9) == 0;
        if (!frame_valid_o) begin
          case ($urandom_range(39))
            0:       offer_ack();
            1:       offer_request();
            default: ;
          endcase
        end
      end
    end
  end
endmodule
