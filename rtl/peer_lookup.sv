// Finds a receiving connection's slot by its sender's address and id, among the eight of one row,
// and a slot for a new one. The outputs follow find_i by one cycle, and hold until the next.
module peer_lookup #(
  parameter int NumSlots = 1024  // at least 16
) (
  input  logic                        clk_i,
  input  logic                        rst_ni,
  output logic                        cleared_o,
  input  logic [31:0]                 now_ns_i,
  input  logic [28:0]                 linger_ns_i,

  input  logic                        find_i,
  input  logic [144:0]                key_i,  // IPv6 or not, the address, the id

  output logic                        found_o,
  output logic                        has_room_o,
  output logic [$clog2(NumSlots)-1:0] slot_o,  // the connection's, or else the one that is free

  input  logic                        store_i,  // the key into slot_o, as active now
  input  logic                        closed_i
);
  localparam int NumWays  = 8;
  localparam int RowWidth = $clog2(NumSlots / NumWays);

  // Consecutive hosts, and one host's consecutive ids, fill the rows evenly. The id is rotated so
  // that ids that fall as the addresses rise do too.
  logic [RowWidth-1:0] row, row_q, id;
  logic [144:0]        key_q;
  logic [21:0]         now_q;  // in 1024 ns
  logic [2:0]          way;
  logic [NumWays-1:0]  cleared, hit, empty, expired, choice;
  logic                unused_bits;

  assign id          = key_i[RowWidth-1:0];
  assign row         = key_i[16+:RowWidth] + (id << 1 | id >> (RowWidth - 1));
  assign unused_bits = ^{now_ns_i[9:0], linger_ns_i[9:0]};

  always_ff @(posedge clk_i) begin
    if (find_i) begin
      row_q <= row;
      key_q <= key_i;
      now_q <= now_ns_i[31:10];
    end
  end

  for (genvar i = 0; i < NumWays; i++) begin : gen_way
    logic [144:0] key;
    logic [21:0]  active, age;
    logic         valid, closed;

    state_ram #(.Depth(NumSlots / NumWays), .Width(169), .ClearBits(1)) u_tags (
      .clk_i, .rst_ni, .ready_o(cleared[i]),
      .read_i(find_i), .read_addr_i(row), .read_data_o({valid, closed, active, key}),
      .write_i(store_i && way == 3'(i)), .write_addr_i(row_q),
      .write_data_i({1'b1, closed_i, now_q, key_q})
    );

    // One that was never closed is given up after half a second of silence.
    assign age        = now_q - active;
    assign hit[i]     = valid && key == key_q;
    assign empty[i]   = !valid;
    assign expired[i] = closed ? age > 22'(linger_ns_i[28:10]) : age[21:19] != '0;
  end

  assign choice = |hit ? hit : |empty ? empty : expired;

  always_comb begin
    way = '0;
    for (int i = NumWays - 1; i >= 0; i--) if (choice[i]) way = 3'(i);
  end

  assign cleared_o  = &cleared;
  assign found_o    = |hit;
  assign has_room_o = |choice;
  assign slot_o     = {row_q, way};
endmodule
