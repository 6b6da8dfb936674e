// Keeps each packet's send time in pages of eight entries that all connections share. A
// connection's pages are chained in PSN order, so one ACK frees any number by splicing them onto
// the free list. Latency is two cycles, at one event a cycle.
module packet_pool #(
  parameter int NumConnections = 1024,
  parameter int Window         = 256,
  parameter int PoolPackets    = 8192,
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
  localparam int SlotWidth   = $clog2(NumConnections);
  localparam int PageWidth   = $clog2(PoolPackets / 8);
  localparam int RingPages   = Window / 8;
  localparam int RingWidth   = $clog2(RingPages);
  localparam int NumberWidth = RingWidth + 1;  // of a page among its connection's
  localparam int RingBits    = RingPages * PageWidth;

  logic [2:0] ram_errors;
  assign ram_error_o = |ram_errors;

  function automatic logic [PageWidth-1:0] ring_page(input logic [RingBits-1:0] places,
                                                     input logic [RingWidth-1:0] place);
    ring_page = '0;
    for (int i = 0; i < RingPages; i++) begin
      ring_page = ring_page | (place == RingWidth'(i) ? places[PageWidth*i+:PageWidth] : '0);
    end
  endfunction

  assign ready_o = !valid_o || ready_i;

  // Stage 1: the page table. A full window can span one page more than the ring has places, so the
  // base's page is kept apart.
  typedef struct packed {
    logic [PageWidth-1:0] head;
    logic [RingBits-1:0]  ring;
  } pages_t;

  record_pkg::txn_t map_q;
  pages_t           pages, pages_d;
  logic             map_valid_q, mapping, take, frees;
  logic [2:0]       unused_ready;

  logic [RingBits-1:0]    ring, ring_d;
  logic [PageWidth-1:0]   new_page, target_page, oldest_page, chain_page;
  logic [NumberWidth-1:0] head, target, oldest, chain, new_head;

  assign mapping  = ready_o && map_valid_q;
  assign take     = map_q.sack.take_page;
  assign frees    = map_q.sack.freed_pages != '0;
  assign head     = NumberWidth'(map_q.sack.head_pos >> 3);
  assign target   = NumberWidth'(map_q.sack.pos >> 3);
  assign oldest   = NumberWidth'(map_q.sack.oldest_pos >> 3);
  assign new_head = head + NumberWidth'(map_q.sack.freed_pages);
  assign chain    = (take ? target : new_head) - 1'b1;  // the page whose link changes

  assign ring         = pages.ring;
  assign target_page  = take ? new_page
                      : target == head ? pages.head : ring_page(ring, RingWidth'(target));
  assign oldest_page  = oldest == head ? pages.head : ring_page(ring, RingWidth'(oldest));
  assign chain_page   = chain == head ? pages.head : ring_page(ring, RingWidth'(chain));
  assign pages_d.head = frees ? ring_page(ring, RingWidth'(new_head))
                      : map_q.sack.was_empty ? new_page : pages.head;
  assign pages_d.ring = ring_d;

  for (genvar place = 0; place < RingPages; place++) begin : gen_ring
    assign ring_d[PageWidth*place+:PageWidth] =
        take && RingWidth'(target) == RingWidth'(place) ? new_page
                                                        : ring[PageWidth*place+:PageWidth];
  end

  state_ram #(.Depth(NumConnections), .Width($bits(pages)), .RamParity(RamParity)) u_page_table (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[0]), .ready_o(unused_ready[0]),
    .read_i(ready_o && valid_i), .read_addr_i(SlotWidth'(txn_i.lookup.slot)),
    .read_data_o(pages),
    .write_i(mapping && (take || frees)), .write_addr_i(SlotWidth'(map_q.lookup.slot)),
    .write_data_i(pages_d)
  );

  // Pages that were never used are not on the free list, which therefore needs no set-up.
  logic [PageWidth-1:0] free_page_d, free_page_q, after_free_page, unused_from_q;
  logic [PageWidth:0]   listed_q;

  assign new_page    = listed_q != '0 ? free_page_q : unused_from_q;
  assign free_page_d = frees ? pages.head : after_free_page;

  state_ram #(.Depth(PoolPackets / 8), .Width(PageWidth), .RamParity(RamParity)) u_links (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[1]), .ready_o(unused_ready[1]),
    .read_i(mapping && (take || frees)), .read_addr_i(free_page_d), .read_data_o(after_free_page),
    .write_i(mapping && (frees || (take && !map_q.sack.was_empty))), .write_addr_i(chain_page),
    .write_data_i(frees ? free_page_q : new_page)
  );

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      free_page_q   <= '0;
      unused_from_q <= '0;
      listed_q      <= '0;
    end else if (mapping && (take || frees)) begin
      free_page_q <= free_page_d;
      if (frees)               listed_q <= listed_q + (PageWidth + 1)'(map_q.sack.freed_pages);
      else if (listed_q != '0) listed_q <= listed_q - 1'b1;
      else                     unused_from_q <= unused_from_q + 1'b1;
    end
  end

  // Stage 2: the target's entry.
  record_pkg::txn_t     entry_txn_q;
  logic [PageWidth+2:0] index;

  assign index = {target_page, 3'(map_q.sack.pos)};

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      map_valid_q <= 1'b0;
      valid_o     <= 1'b0;
    end else if (ready_o) begin
      map_valid_q <= valid_i;
      valid_o     <= map_valid_q;
    end
  end

  always_ff @(posedge clk_i) begin
    if (ready_o && valid_i) map_q <= txn_i;
    if (mapping) begin
      entry_txn_q                   <= map_q;
      entry_txn_q.pool.index        <= 17'(index);
      entry_txn_q.pool.oldest_index <= 17'({oldest_page, 3'(map_q.sack.oldest_pos)});
    end
  end

  typedef struct packed {
    logic        deferred;
    logic        ordered;
    logic [1:0]  resends;
    logic [31:0] sent_ns;
  } entry_t;

  entry_t entry, entry_d;
  logic   is_send, nack_is_news, resend, orders, may_order, is_nack, defers;

  assign is_send = entry_txn_q.ev.kind == record_pkg::EventSend && entry_txn_q.sack.live &&
                   (entry_txn_q.sack.fresh || entry_txn_q.ev.retx);

  // Once a loss: a NACK of the first copy, or a proposal, is void if the packet has left again. So
  // is a NACK of a resend that comes within 512 ns of the latest, which is less than a round trip.
  assign nack_is_news = entry_txn_q.ev.retx
                      ? 32'(entry_txn_q.ev.now_ns - entry.sent_ns) >= 32'd512 : entry.resends == '0;
  // tx_scheduler takes one order for a packet, and on an ordered connection reads NACKs itself.
  assign may_order    = entry_txn_q.sack.pending && !(entry_txn_q.sack.scheduled && entry.ordered);
  assign is_nack      = entry_txn_q.ev.kind == record_pkg::EventNack && nack_is_news;
  assign resend       = may_order &&
      ((entry_txn_q.ev.kind == record_pkg::EventResend &&
        (entry_txn_q.ev.retx || entry.sent_ns == entry_txn_q.ev.stamp_ns)) ||
       (is_nack && !entry_txn_q.sack.in_order &&
        (entry_txn_q.ev.action == record_pkg::NackResend || entry_txn_q.sack.refuses)));
  // A peer that is short of something gets a whole timeout from its NACK on.
  assign defers       = may_order && is_nack && entry_txn_q.ev.action == record_pkg::NackLater &&
                        !entry_txn_q.sack.refuses;
  assign orders       = resend && !(entry_txn_q.ev.expiry &&
                                    entry_txn_q.ev.cause == record_pkg::CauseNone);

  always_comb begin
    entry_d          = entry;
    entry_d.deferred = defers || (entry.deferred && !is_send);
    if (is_send || orders || defers) entry_d.sent_ns = entry_txn_q.ev.now_ns;
    if (entry_txn_q.sack.fresh) begin
      entry_d.resends = {1'b0, entry_txn_q.ev.retx};
      entry_d.ordered = 1'b0;
    end else if (orders || is_send) begin
      // The copy that follows an order is the resend that was counted then.
      if ((orders || !entry.ordered) && !entry.resends[1]) entry_d.resends = entry.resends + 1'b1;
      entry_d.ordered = orders;
    end
  end

  state_ram #(.Depth(PoolPackets), .Width($bits(entry)), .RamParity(RamParity)) u_entries (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[2]), .ready_o(unused_ready[2]),
    .read_i(mapping), .read_addr_i(index), .read_data_o(entry),
    .write_i(valid_o && ready_i && (is_send || orders || defers)),
    .write_addr_i((PageWidth + 3)'(entry_txn_q.pool.index)),
    .write_data_i(entry_d)
  );

  always_comb begin
    txn_o               = entry_txn_q;
    txn_o.pool.sent_ns  = entry_d.sent_ns;
    txn_o.pool.resends  = entry_d.resends;
    txn_o.pool.ordered  = entry_d.ordered;
    txn_o.pool.deferred = entry_d.deferred;
    txn_o.pool.resend   = resend;
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (rst_ni) begin
      takes_or_frees: assert (!(mapping && take && frees));
      free_list_fits_the_pool: assert (listed_q <= (PageWidth + 1)'(PoolPackets / 8));
    end
  end
`endif
endmodule
