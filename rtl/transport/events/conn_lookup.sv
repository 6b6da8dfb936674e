// Finds the slot of a received connection id in two hashed tables of two ways each.
// Firmware places the ids, as in cuckoo hashing. Latency is one cycle, at one event a cycle.
module conn_lookup #(
  parameter int NumConnections = 1024,
  parameter int NumRows        = 512
) (
  input  logic             clk_i,
  input  logic             rst_ni,

  input  logic             valid_i,
  output logic             ready_o,
  input  record_pkg::txn_t txn_i,

  output logic             valid_o,
  input  logic             ready_i,
  output record_pkg::txn_t txn_o
);
  localparam int SlotWidth = $clog2(NumConnections);
  localparam int RowWidth  = $clog2(NumRows);

  record_pkg::txn_t txn_q;
  logic [15:0] pdcid;
  logic [31:0] hash, data;
  logic [17:0] address;
  logic [3:0]  cleared, hit;
  logic [4*SlotWidth-1:0] slots;  // 0 for a way that does not hit
  logic        write, unused_bits;

  assign ready_o     = (!valid_o || ready_i) && &cleared;
  assign pdcid       = txn_i.ev.pdcid;
  assign address     = txn_i.ev.address;
  assign data        = txn_i.ev.data;
  assign write       = valid_i && ready_o && csr_pkg::is_lookup_entry(address);
  assign unused_bits = ^{hash, data};

  always_comb begin
    hash = '0;
    for (int nibble = 0; nibble < 4; nibble++) begin
      hash = hash ^ csr_pkg::lookup_hash_word({2'(nibble), pdcid[4*nibble+:4]});
    end
  end

  for (genvar way = 0; way < 4; way++) begin : gen_way
    logic                 entry_valid;
    logic [SlotWidth-1:0] entry_slot;
    logic [15:0]          entry_pdcid;

    state_ram #(.Depth(NumRows), .Width(SlotWidth + 17), .ClearBits(1)) u_entries (
      .clk_i, .rst_ni, .ready_o(cleared[way]),
      .read_i(valid_i && ready_o), .read_addr_i(hash[16*(way/2)+:RowWidth]),
      .read_data_o({entry_valid, entry_slot, entry_pdcid}),
      .write_i(write && address[3:2] == 2'(way)), .write_addr_i(address[4+:RowWidth]),
      .write_data_i({data[csr_pkg::LookupEntryValidLsb],
                     data[csr_pkg::LookupEntrySlotLsb+:SlotWidth],
                     data[csr_pkg::LookupEntryPdcidLsb+:16]})
    );

    assign hit[way] = entry_valid && entry_pdcid == txn_q.ev.pdcid;
    assign slots[SlotWidth*way+:SlotWidth] = hit[way] ? entry_slot : '0;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni)      valid_o <= 1'b0;
    else if (ready_o) valid_o <= valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (valid_i && ready_o) txn_q <= txn_i;
  end

  always_comb begin
    txn_o = txn_q;
    if (txn_q.ev.kind == record_pkg::EventAck || txn_q.ev.kind == record_pkg::EventNack ||
        txn_q.ev.kind == record_pkg::EventRequest || txn_q.ev.kind == record_pkg::EventNpm) begin
      txn_o.lookup.found = |hit && !txn_q.ev.rudi;
      txn_o.lookup.slot  = 14'(SlotWidth'(slots[0+:SlotWidth] | slots[SlotWidth+:SlotWidth] |
                               slots[2*SlotWidth+:SlotWidth] | slots[3*SlotWidth+:SlotWidth]));
    end else begin
      txn_o.lookup.found = txn_q.ev.kind != record_pkg::EventFrame &&
                           txn_q.ev.kind != record_pkg::EventWrite;
      txn_o.lookup.slot  = txn_q.ev.slot & 14'(NumConnections - 1);
    end
  end
endmodule
