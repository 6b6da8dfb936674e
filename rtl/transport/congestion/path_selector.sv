// Picks the entropy of each packet, and so its path: obliviously, or by REPS, which uses again the
// values that came back with no mark. An ordered connection keeps to one until it times out.
// Latency is one cycle, at one event a cycle.
module path_selector #(
  parameter int NumConnections = 1024,
  parameter int RamParity      = 0
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  output logic             ram_error_o,
  input  logic [7:0]       mask_i,
  input  logic             recycle_i,
  input  logic [29:0]      freeze_ns_i,

  input  logic             valid_i,
  output logic             ready_o,
  input  record_pkg::txn_t txn_i,

  output logic             valid_o,
  input  logic             ready_i,
  output record_pkg::txn_t txn_o
);
  localparam logic [3:0] Kept = 4'd8;

  typedef struct packed {
    logic [63:0] good;   // the last Kept values that came back so, the newest in the low byte
    logic [3:0]  kept;
    logic [3:0]  fresh;  // the newest so many have not been used again
    logic [7:0]  counter;
    logic [7:0]  key;
    logic [15:0] random;
    logic        frozen;
    logic [31:0] frozen_ns;
  } state_t;

  // A xorshift generator, which visits every value but 0.
  function automatic logic [15:0] next_random(input logic [15:0] random);
    logic [15:0] mixed;
    mixed       = random ^ (random << 7);
    mixed       = mixed ^ (mixed >> 9);
    next_random = mixed ^ (mixed << 8);
  endfunction

  record_pkg::txn_t txn;
  state_t           state, state_d;

  assign ready_o = !valid_o || ready_i;

  connection_stage #(.NumConnections(NumConnections), .Width($bits(state)), .RamParity(RamParity))
  u_stage (
    .clk_i, .rst_ni, .ram_error_o,
    .advance_i(ready_o), .valid_i, .txn_i, .valid_o, .txn_o(txn), .state_o(state),
    .state_i(state_d)
  );

  logic [63:0] good;
  logic [15:0] drawn;
  logic [7:0]  counter, value;
  logic [2:0]  cursor, age;
  logic        sprays, is_turn, is_good, frozen, recycles, has_fresh, plays_safe;

  assign sprays    = mask_i != '0;
  assign is_turn   = sprays && txn.ev.scheduled;
  // No path avoids the last hop, so a trim there says nothing against this one.
  assign is_good   = sprays && (txn.ev.kind == record_pkg::EventAck || txn.ev.last_hop) &&
                     !txn.ev.c_flag;
  assign frozen    = state.frozen &&
                     32'(txn.ev.now_ns - state.frozen_ns) < 32'(freeze_ns_i);
  assign has_fresh = state.fresh != '0;
  // On chance alone, a packet or a query can use up its retries where many paths are dead.
  assign plays_safe = is_turn && !txn.sack.in_order && state.kept != '0 &&
                      ((txn.sack.live && txn.pool.resends[1]) ||
                       (txn.sack.base_unanswered && !txn.sack.pending));
  assign recycles  = is_turn && !txn.sack.in_order && !plays_safe && recycle_i &&
                     (has_fresh || (frozen && state.kept != '0));
  assign drawn     = next_random(state.random);
  assign good      = state.good;
  assign counter   = state.counter + 1'b1;
  assign cursor    = state.counter != '1 && counter < 8'(state.kept) ? counter[2:0] : '0;
  assign age       = has_fresh ? 3'(state.fresh - 1'b1) : cursor;
  assign value     = txn.sack.in_order ? state.key
                   : plays_safe        ? good[7:0]
                   : recycles          ? good[{age, 3'd0}+:8]
                   : recycle_i         ? drawn[7:0] : state.counter ^ state.key;

  always_comb begin
    state_d = state;
    if (sprays) state_d.frozen = frozen;
    if (is_good) begin
      state_d.good = {good[55:0], txn.ev.path};
      if (state.kept != Kept)  state_d.kept  = state.kept + 1'b1;
      if (state.fresh != Kept) state_d.fresh = state.fresh + 1'b1;
    end
    if (recycles) begin
      if (has_fresh) state_d.fresh   = state.fresh - 1'b1;
      else           state_d.counter = 8'(cursor);
    end else if (is_turn && !txn.sack.in_order && !plays_safe) begin
      if (!recycle_i) state_d.counter = counter;
      if (!recycle_i && (counter & mask_i) == '0) state_d.key = drawn[7:0];
      if (recycle_i || (counter & mask_i) == '0) state_d.random = drawn;
    end
    if (sprays && txn.timer.expired) begin
      state_d.random    = drawn;
      state_d.key       = drawn[7:0];
      state_d.frozen    = freeze_ns_i != '0;
      state_d.frozen_ns = txn.ev.now_ns;
      // When a resend times out too, the paths that were good may be the ones that have failed.
      if (txn.timer.retries > 8'd2) begin
        state_d.kept  = '0;
        state_d.fresh = '0;
      end
    end
    // The first PSN is random, and seeding from it makes a connection's draws its own.
    if (txn.ev.kind == record_pkg::EventOpen) begin
      state_d        = '0;
      state_d.random = {txn.ev.psn[31:17], 1'b1};
      state_d.key    = txn.ev.psn[7:0];
    end
  end

  always_comb begin
    txn_o               = txn;
    txn_o.path.mask     = mask_i;
    txn_o.path.value    = is_turn ? value & mask_i : '0;
    txn_o.path.recycled = recycles || plays_safe;
    txn_o.path.fresh    = sprays ? state_d.fresh : '0;
    txn_o.path.frozen   = sprays && state_d.frozen;
  end
endmodule
