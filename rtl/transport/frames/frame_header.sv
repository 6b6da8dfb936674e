// Puts Ethernet, VLAN, IP and UDP or entropy headers in front of a PDS header. The result comes one
// cycle after load_i, and holds until the next.
module frame_header (
  input  logic               clk_i,
  input  logic [47:0]        local_mac_i,
  input  logic [127:0]       local_ip_i,
  input  logic [15:0]        udp_port_i,
  input  logic [7:0]         ip_protocol_i,
  input  logic               has_crc_i,

  input  logic               load_i,
  input  record_pkg::route_t route_i,
  input  logic [7:0]         traffic_class_i,
  input  logic [319:0]       pds_i,  // byte 0 on top
  input  logic [5:0]         pds_bytes_i,
  input  logic [14:0]        body_bytes_i,
  output logic [6:0]         before_pds_bytes_o,  // of route_i, at once

  output logic [879:0]       header_o,  // byte 0 on top
  output logic [6:0]         header_bytes_o,
  output logic [5:0]         source_offset_o,  // of the source address
  output logic [14:0]        body_bytes_o
);
  localparam logic [7:0] Udp = 8'd17, HopLimit = 8'd64;

  function automatic logic [15:0] ipv4_checksum(input logic [159:0] header);
    logic [19:0] sum;
    logic [16:0] folded;
    sum = '0;
    for (int i = 0; i < 10; i++) sum = sum + 20'(header[16*i+:16]);
    folded        = 17'(sum[15:0]) + 17'(sum[19:16]);
    ipv4_checksum = ~(folded[15:0] + 16'(folded[16]));
  endfunction

  record_pkg::route_t route_q;
  logic [319:0] pds_q;
  logic [15:0]  transport_bytes_q;
  logic [7:0]   traffic_class_q;
  logic [6:0]   entropy_bytes;

  assign entropy_bytes      = route_i.native ? 7'd4 : 7'd8;
  assign before_pds_bytes_o = (route_i.is_v6 ? 7'd54 : 7'd34) + {3'd0, route_i.vlan_count, 2'd0} +
                              entropy_bytes;

  always_ff @(posedge clk_i) begin
    if (load_i) begin
      route_q           <= route_i;
      pds_q             <= pds_i;
      traffic_class_q   <= traffic_class_i;
      transport_bytes_q <= 16'(entropy_bytes) + 16'(pds_bytes_i) + 16'(body_bytes_i) +
                           (has_crc_i ? 16'd4 : '0);
      header_bytes_o    <= before_pds_bytes_o + 7'(pds_bytes_i);
      body_bytes_o      <= body_bytes_i;
    end
  end

  logic [383:0] transport;
  logic [159:0] ipv4;
  logic [719:0] network;  // from the EtherType on
  logic [63:0]  tags;
  logic [7:0]   protocol;

  assign protocol  = route_q.native ? ip_protocol_i : Udp;
  assign tags      = route_q.vlan_tags;
  assign transport = route_q.native
                   ? {route_q.entropy, 16'd0, pds_q, 32'd0}
                   : {route_q.entropy, udp_port_i, transport_bytes_q, 16'd0, pds_q};
  assign ipv4      = {8'h45, traffic_class_q, transport_bytes_q + 16'd20, 32'h0000_4000, HopLimit,
                      protocol, 16'd0, local_ip_i[31:0], 32'(route_q.ip_low)};
  assign network   = route_q.is_v6
                   ? {16'h86DD, 4'd6, traffic_class_q, 20'd0, transport_bytes_q, protocol, HopLimit,
                      local_ip_i, route_q.ip_high, route_q.ip_low, transport}
                   : {16'h0800, ipv4[159:80], ipv4_checksum(ipv4), ipv4[63:0], transport, 160'd0};
  assign source_offset_o = (route_q.is_v6 ? 6'd22 : 6'd26) + {2'd0, route_q.vlan_count, 2'd0};

  assign header_o  = {route_q.mac, local_mac_i,
                      route_q.vlan_count == 2'd0 ? {network, 64'd0}
                    : route_q.vlan_count == 2'd1 ? {tags[63:32], network, 32'd0} : {tags, network}};
endmodule
