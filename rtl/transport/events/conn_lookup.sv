// Finds the slot of a received connection id in two hashed tables of two ways each.
// Firmware places the ids, as in cuckoo hashing. Latency is one cycle, at one event a cycle.
module conn_lookup #(
  parameter int NumConnections = 1024,
  parameter int NumRows        = 512,
  parameter int RamParity      = 0
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  output logic             ram_error_o,

  input  logic             valid_i,
  output logic             ready_o,
  input  record_pkg::txn_t txn_i,

  output logic             valid_o,
  input  logic             ready_i,
  output record_pkg::txn_t txn_o
);
  localparam int SlotWidth = $clog2(NumConnections);
  localparam int RowWidth  = $clog2(NumRows);

  logic [3:0] ram_errors;
  assign ram_error_o = |ram_errors;

  typedef struct packed {
    logic                 valid;
    logic [SlotWidth-1:0] slot;
    logic [15:0]          pdcid;
  } entry_t;

  record_pkg::txn_t txn_q;
  entry_t      entry, new_entry;
  logic [15:0] pdcid;
  logic [31:0] hash, data;
  logic [17:0] address;
  logic [3:0]  cleared, hit;
  logic        write, unused_bits;

  assign ready_o     = (!valid_o || ready_i) && &cleared;
  assign pdcid       = txn_i.ev.pdcid;
  assign address     = txn_i.ev.address;
  assign data        = txn_i.ev.data;
  assign write       = valid_i && ready_o && csr_pkg::is_lookup_entry(address);
  assign unused_bits = ^{hash, data};

  assign new_entry.valid = data[csr_pkg::LookupEntryValidLsb];
  assign new_entry.slot  = data[csr_pkg::LookupEntrySlotLsb+:SlotWidth];
  assign new_entry.pdcid = data[csr_pkg::LookupEntryPdcidLsb+:16];

  always_comb begin
    hash = '0;
    for (int nibble = 0; nibble < 4; nibble++) begin
      hash = hash ^ csr_pkg::lookup_hash_word({2'(nibble), pdcid[4*nibble+:4]});
    end
  end

  localparam int EntryBits = $bits(new_entry);

  logic [4*EntryBits-1:0] entries;
  logic [SlotWidth-1:0]   found_slot;

  for (genvar way = 0; way < 4; way++) begin : gen_way
    state_ram #(.Depth(NumRows), .Width(EntryBits), .ClearBits(1), .RamParity(RamParity))
    u_entries (
      .clk_i, .rst_ni, .ram_error_o(ram_errors[way]), .ready_o(cleared[way]),
      .read_i(valid_i && ready_o), .read_addr_i(hash[16*(way/2)+:RowWidth]),
      .read_data_o(entries[EntryBits*way+:EntryBits]),
      .write_i(write && address[3:2] == 2'(way)), .write_addr_i(address[4+:RowWidth]),
      .write_data_i(new_entry)
    );
  end

  always_comb begin
    found_slot = '0;
    for (int way = 0; way < 4; way++) begin
      entry      = entries[EntryBits*way+:EntryBits];
      hit[way]   = entry.valid && entry.pdcid == txn_q.ev.pdcid;
      found_slot = found_slot | (hit[way] ? entry.slot : '0);
    end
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
      txn_o.lookup.slot  = 14'(found_slot);
    end else begin
      txn_o.lookup.found = txn_q.ev.kind != record_pkg::EventFrame &&
                           txn_q.ev.kind != record_pkg::EventWrite;
      txn_o.lookup.slot  = txn_q.ev.slot & 14'(NumConnections - 1);
    end
  end
endmodule
