// The decisions of retransmit_timers. A message's timer lives in the pool entry of its oldest
// unacknowledged packet, so progress clears the backoff by moving on to another entry.
// Latency is three cycles, at one event a cycle.
module loss_detector #(
  parameter int NumConnections = 1024,
  parameter int PoolPackets    = 8192,
  parameter int RamParity      = 0
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  output logic             ram_error_o,
  input  logic [7:0]       max_retries_i,
  input  logic             fast_i,
  input  logic             by_firmware_i,
  input  logic [1:0]       reorder_shift_i,
  input  logic [29:0]      reorder_min_ns_i,
  input  logic [29:0]      reorder_max_ns_i,
  input  logic [29:0]      probe_ns_i,
  input  logic             spread_i,
  input  logic             extension_i,  // a probe may carry SYN

  input  logic             valid_i,
  output logic             ready_o,
  input  record_pkg::txn_t txn_i,

  output logic             valid_o,
  input  logic             ready_i,
  output record_pkg::txn_t txn_o
);
  localparam int SlotWidth  = $clog2(NumConnections);
  localparam int IndexWidth = $clog2(PoolPackets);
  // After so many in a row, the timer alone is left. That is what ends a connection.
  localparam logic [2:0] MaxProbes = 3'd6;

  logic [1:0] ram_errors;
  assign ram_error_o = |ram_errors;

  // What spreads a time to between once and twice itself. First PSNs are random, so senders that
  // were in step part.
  function automatic logic [29:0] share(input logic [29:0] time_ns, input logic [7:0] psn);
    share = 30'((38'(time_ns) * 38'(psn)) >> 8);
  endfunction

  typedef struct packed {
    logic        failed;
    logic        armed;        // these two outlive a connection, as the queues that they mirror do
    logic        walk_queued;
    logic [31:0] newest_sent_ns;
    logic [31:0] progress_ns;
    logic [31:0] base_moved_ns;
    logic [30:0] late_ns;
    logic [31:0] probe_due_ns;
    logic [2:0]  probes_sent;
    logic [31:0] query_due_ns;
    logic [7:0]  queries_sent;
  } connection_t;

  typedef struct packed {
    logic        running;
    logic [31:0] started_ns;
    logic [7:0]  retries;
  } timer_t;

  logic advance, cleared, accept, update_valid_q, deadline_valid_q;

  assign advance = !valid_o || ready_i;
  assign ready_o = advance && cleared;
  assign accept  = valid_i && ready_o;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      update_valid_q   <= 1'b0;
      deadline_valid_q <= 1'b0;
      valid_o          <= 1'b0;
    end else if (advance) begin
      update_valid_q   <= accept;
      deadline_valid_q <= update_valid_q;
      valid_o          <= deadline_valid_q;
    end
  end

  // Stage 1: the connection's state and one message's timer.
  record_pkg::txn_t      update_q;
  logic [IndexWidth-1:0] index, index_q;
  logic [31:0]           evidence_ns_q;  // when the packet or probe that an ACK answers left
  logic [15:0]           probe_age;      // a probe carries bits 22:7 of its send time
  logic [30:0]           reprobe_ns_q;
  logic [29:0]           half_rtt_ns, silence_ns, silence_ns_q;
  logic                  has_holes_q, uses_probes_q;

  assign index = txn_i.ev.kind == record_pkg::EventAck ? IndexWidth'(txn_i.pool.oldest_index)
                                                       : IndexWidth'(txn_i.pool.index);
  assign probe_age = txn_i.ev.now_ns[22:7] - txn_i.ev.opaque;
  // In a deep queue ACKs come seldom, and a probe takes long anyway, so it waits half a round trip.
  assign half_rtt_ns = {6'd0, txn_i.signal.smooth_rtt_ns[24:1] |
                              {24{txn_i.signal.smooth_rtt_ns[31:25] != '0}}};
  assign silence_ns  = half_rtt_ns > probe_ns_i ? half_rtt_ns : probe_ns_i;

  always_ff @(posedge clk_i) begin
    if (accept) begin
      update_q      <= txn_i;
      index_q       <= index;
      has_holes_q   <= txn_i.sack.outstanding > txn_i.sack.used - txn_i.sack.acked_span;
      uses_probes_q <= probe_ns_i != '0 && fast_i && txn_i.sack.scheduled;
      silence_ns_q  <= silence_ns;
      reprobe_ns_q  <= 31'(silence_ns) + 31'(share(silence_ns, txn_i.sack.base_psn[7:0]));
      evidence_ns_q <= txn_i.ev.probe ? {txn_i.ev.now_ns[31:7] - 25'(probe_age), 7'd0}
                                      : txn_i.signal.sent_ns;
    end
  end

  connection_t connection, connection_d;
  timer_t      timer, timer_d;
  record_pkg::timer_result_t result;
  logic [31:0] now_ns, overtaken_ns;
  logic [30:0] faded_ns;
  logic        updating, accepted, is_ack, is_step, is_open, progress, touches, expires, is_refused;
  logic        unused_ready;

  assign updating = advance && update_valid_q;
  assign now_ns   = update_q.ev.now_ns;
  assign accepted = update_q.sack.verdict == record_pkg::VerdictAccepted;
  assign is_ack   = accepted && update_q.ev.kind == record_pkg::EventAck;
  assign is_step  = update_q.ev.kind == record_pkg::EventStep;
  assign progress = is_ack && update_q.sack.newly_acked != '0;
  assign is_open  = update_q.ev.kind == record_pkg::EventOpen;
  assign touches  = (progress && update_q.sack.has_oldest) ||
                    (is_step && update_q.sack.pending && update_q.sack.oldest_is_target);
  assign expires  = update_q.pool.resend && update_q.ev.expiry && !connection.failed;

  assign is_refused   = accepted && !connection.failed &&
                        (update_q.sack.refuses || (update_q.ev.trimmed && update_q.sack.scheduled));
  assign overtaken_ns = connection.newest_sent_ns - evidence_ns_q;
  assign faded_ns     = connection.late_ns - (connection.late_ns >> 10);

  state_ram #(.Depth(NumConnections), .Width($bits(connection)), .ClearBits(3),
              .RamParity(RamParity)) u_connections (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[0]), .ready_o(cleared),
    .read_i(accept), .read_addr_i(SlotWidth'(txn_i.lookup.slot)), .read_data_o(connection),
    .write_i(updating && accepted), .write_addr_i(SlotWidth'(update_q.lookup.slot)),
    .write_data_i(connection_d)
  );

  state_ram #(.Depth(PoolPackets), .Width($bits(timer)), .RamParity(RamParity)) u_timers (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[1]), .ready_o(unused_ready),
    .read_i(accept), .read_addr_i(index), .read_data_o(timer),
    .write_i(updating && result.has_timer), .write_addr_i(index_q), .write_data_i(timer_d)
  );

  logic [31:0] query_due_ns;
  logic [7:0]  queries_sent;
  logic        queries, ends_queries;

  query_timer u_queries (
    .clk_i, .max_retries_i, .leaves_i(updating), .txn_i(update_q), .failed_i(connection.failed),
    .due_ns_i(connection.query_due_ns), .sent_i(connection.queries_sent),
    .due_ns_o(query_due_ns), .sent_o(queries_sent), .queries_o(queries), .gives_up_o(ends_queries)
  );

  always_comb begin
    connection_d = connection;
    timer_d      = timer;
    result       = '0;

    connection_d.query_due_ns = query_due_ns;
    connection_d.queries_sent = queries_sent;
    result.queries            = queries;
    if (ends_queries) result.error = record_pkg::ErrorRetryLimit;

    if (progress) connection_d.progress_ns = now_ns;
    if (update_q.sack.base_moved) connection_d.base_moved_ns = now_ns;
    // An expiry allows probes again, so a peer that answers gets more tries than a silent one.
    if (progress || update_q.sack.fresh || is_open || expires) begin
      connection_d.probe_due_ns = now_ns + 32'(silence_ns_q);
      connection_d.probes_sent  = '0;
    end
    if (update_q.signal.has_rtt && update_q.sack.pending) begin
      connection_d.late_ns = !overtaken_ns[31] && overtaken_ns[30:0] > faded_ns ? overtaken_ns[30:0]
                                                                                : faded_ns;
    end
    // A probe's time wraps after 2^23 ns. One that may have taken half of that could pass for later
    // than the packets that followed it, so it counts only while the connection stands still.
    result.walk_whole = is_ack && update_q.ev.probe && uses_probes_q &&
                        (update_q.signal.peak_rtt_ns[31:22] == '0 || connection.probes_sent != '0);
    if ((update_q.signal.has_rtt || result.walk_whole) &&
        wrap_pkg::is_before(connection.newest_sent_ns, evidence_ns_q)) begin
      connection_d.newest_sent_ns = evidence_ns_q;
    end
    result.queue_walk = is_ack && fast_i && (has_holes_q || result.walk_whole) &&
                        !connection.failed && !connection.walk_queued;
    if (result.queue_walk) connection_d.walk_queued = 1'b1;
    if (is_step && update_q.ev.first && !update_q.ev.timed) connection_d.walk_queued = 1'b0;

    // An ACK reaches one timer. Any other whose packet it made the oldest starts when it is next
    // touched, from the latest time at which that can have happened.
    if (touches && !timer.running) begin
      timer_d.running    = 1'b1;
      timer_d.started_ns = update_q.sack.oldest_is_base ? connection_d.base_moved_ns
                                                        : connection_d.progress_ns;
    end

    if (update_q.sack.fresh) begin
      timer_d.running    = update_q.sack.oldest_is_target;
      timer_d.started_ns = now_ns;
      timer_d.retries    = '0;
      result.arm         = !connection.armed && !connection.failed;
      // After a long silence the old value could wrap into the future.
      if (update_q.sack.outstanding == 12'd1) connection_d.newest_sent_ns = now_ns;
    end
    if (update_q.ev.kind == record_pkg::EventWalkEnd && update_q.ev.timed) begin
      connection_d.armed = 1'b0;
      result.arm         = (update_q.sack.has_oldest || update_q.sack.base_unanswered) &&
                           !connection.failed && !ends_queries;
      if (uses_probes_q && connection.probes_sent != MaxProbes &&
          !wrap_pkg::is_before(update_q.ev.stamp_ns, connection.probe_due_ns)) begin
        connection_d.probe_due_ns =
            now_ns + (32'(reprobe_ns_q) << connection.probes_sent);
        connection_d.probes_sent  = connection.probes_sent + 1'b1;
        result.probes             = result.arm && update_q.sack.has_oldest &&
                                    (update_q.signal.sampled || extension_i);
      end
    end
    if (result.arm) connection_d.armed = 1'b1;

    if (expires) begin
      timer_d.started_ns = now_ns;
      result.expired     = 1'b1;
      if (update_q.ev.cause != record_pkg::CauseNone && timer.retries >= max_retries_i) begin
        result.error = record_pkg::ErrorRetryLimit;
      end else if (timer.retries != '1) begin
        timer_d.retries = timer.retries + 1'b1;
      end
    end
    if (is_refused) begin  // the peer is there and the path leads to it, so the tries start afresh
      timer_d.retries = '0;
      result.probes   = update_q.sack.refuses && uses_probes_q && extension_i;
    end
    if (accepted && update_q.ev.kind == record_pkg::EventFail && !connection.failed) begin
      result.error = record_pkg::ErrorRetryLimit;
    end
    if (accepted && update_q.ev.kind == record_pkg::EventNack && !connection.failed) begin
      case (update_q.ev.action)
        // Once the peer has answered, the first PSN stands.
        record_pkg::NackRestart: begin
          if (!update_q.sack.knows_peer) result.error = record_pkg::ErrorNackRestart;
        end
        // A peer that has freed the connection at the first copy of its close refuses the second.
        record_pkg::NackFail: if (!update_q.sack.closing) result.error = record_pkg::ErrorNackFatal;
        default: ;
      endcase
    end
    if (result.error != record_pkg::ErrorNone) connection_d.failed = 1'b1;
    if (update_q.pool.resend && !connection_d.failed) begin
      result.resend = update_q.ev.kind == record_pkg::EventNack ? record_pkg::CauseNack
                                                                : update_q.ev.cause;
    end
    if (is_open) begin
      connection_d.failed         = 1'b0;
      connection_d.newest_sent_ns = now_ns;
      connection_d.progress_ns    = now_ns;
      connection_d.base_moved_ns  = now_ns;
      connection_d.late_ns        = '0;
    end

    result.has_timer      = touches || expires || is_refused || update_q.sack.fresh;
    result.running        = timer_d.running;
    result.started_ns     = timer_d.started_ns;
    result.retries        = timer_d.retries;
    result.failed         = connection_d.failed;
    result.armed          = connection_d.armed;
    result.walk_queued    = connection_d.walk_queued;
    result.newest_sent_ns = connection_d.newest_sent_ns;
    result.progress_ns    = connection_d.progress_ns;
    result.base_moved_ns  = connection_d.base_moved_ns;
    result.late_ns        = connection_d.late_ns;
    result.probe_due_ns   = connection_d.probe_due_ns;
    result.probes_sent    = connection_d.probes_sent;
    result.query_due_ns   = query_due_ns;
    result.queries_sent   = queries_sent;
  end

  // Stage 2: the timer's timeout or a send's pause, and how long before the newest sample the
  // target left.
  record_pkg::txn_t deadline_q;
  logic [29:0] timeouts[16];  // these two are registers, not RAM: they are read within the cycle
  logic [4:0]  shifts[16];
  logic [61:0] from_rtt_ns;
  logic [17:0] address;
  logic [31:0] from_ns, waited_ns, pause_ns;
  logic [30:0] rtt_ns_q, most_of_peak_ns;
  logic [29:0] timeout_ns, wait_ns;
  logic [3:0]  backoff;
  logic        is_walk_end, is_send, spreads, from_tick, started_later, deadline_probes_q;

  // A walk's end reckons from its tick: no timer that starts or restarts later can end sooner.
  // So does a packet that is waiting to be resent, whose timer will restart when it leaves.
  assign address       = deadline_q.ev.address;
  assign is_walk_end   = deadline_q.ev.kind == record_pkg::EventWalkEnd;
  assign backoff       = is_walk_end ? '0
                       : deadline_q.timer.retries > 8'd15 ? 4'd15 : 4'(deadline_q.timer.retries);
  assign from_tick     = is_walk_end || (deadline_q.sack.scheduled && deadline_q.pool.ordered);
  assign from_rtt_ns   = 62'(rtt_ns_q) << shifts[backoff];
  assign is_send       = deadline_q.ev.kind == record_pkg::EventSend || deadline_q.sack.refuses;
  assign spreads       = is_send || (spread_i && !is_walk_end);
  // The RTT may fall while a connection sleeps, so it never sleeps beyond the least timeout.
  assign timeout_ns    =
      is_walk_end || is_send || shifts[backoff] == '0 || from_rtt_ns < 62'(timeouts[backoff])
      ? timeouts[backoff] : from_rtt_ns[29:0] | {30{from_rtt_ns[61:30] != '0}};
  assign from_ns       = from_tick ? deadline_q.ev.stamp_ns : deadline_q.pool.sent_ns;
  assign started_later = !from_tick && wrap_pkg::is_within(deadline_q.timer.started_ns,
                                                           deadline_q.pool.sent_ns,
                                                           deadline_q.ev.now_ns);

  // The pause is a share of the wait so far, so the tries of any number of senders die down. A
  // probe costs the receiver's link little, so it may come more often than a whole packet.
  assign waited_ns = deadline_q.ev.now_ns - deadline_q.timer.progress_ns;
  assign pause_ns  = 32'(deadline_q.signal.target_ns) +
                     (deadline_probes_q && extension_i ? waited_ns >> 5 : waited_ns >> 2);
  assign wait_ns   = is_send ? {4'd0, pause_ns[25:0] | {26{pause_ns[31:26] != '0}}} : timeout_ns;

  // A packet may be twice as late as any has lately been. A path whose queue grows g times as fast
  // as it drains shows 1 / (1 + g) of its delay in the RTTs so far, so 8 times their spread is a
  // bound.
  logic [34:0] sprayed_ns, by_spread_ns, by_lateness_ns;
  logic [31:0] one_path_ns_q, spread_ns_q;

  assign most_of_peak_ns = 31'(update_q.signal.peak_rtt_ns - (update_q.signal.peak_rtt_ns >> 2));

  always_ff @(posedge clk_i) begin
    if (updating) begin
      one_path_ns_q <= update_q.signal.min_rtt_ns >> reorder_shift_i;
      spread_ns_q   <= update_q.signal.peak_rtt_ns - update_q.signal.min_rtt_ns;
      rtt_ns_q      <= 31'(update_q.signal.smooth_rtt_ns) > most_of_peak_ns
                     ? 31'(update_q.signal.smooth_rtt_ns) : most_of_peak_ns;
    end
  end

  assign by_spread_ns   = {spread_ns_q, 3'd0};
  assign by_lateness_ns = {3'd0, deadline_q.timer.late_ns, 1'b0};
  assign sprayed_ns     = (by_spread_ns < by_lateness_ns ? by_spread_ns : by_lateness_ns) +
                          35'(one_path_ns_q) + 35'(reorder_min_ns_i);

  // Stage 3: the verdict on a step, and what a walk remembers between steps.
  record_pkg::txn_t decide_q;
  logic [31:0] start_ns_q, soonest_ns_q, lead_ns_q, wake_ns_q, reorder_ns_q;
  logic [31:0] deadline_ns, spread_wait_ns, timer_wake_ns;
  logic [29:0] wait_ns_q, share_ns_q;
  logic        decide_probes_q;
  logic [13:0] walk_slot_q;
  logic        has_wake_q, expired_q, holes_only_q;
  logic        is_live_step, is_timer, expired, follows, all_young, earlier, is_overtaken;

  always_ff @(posedge clk_i) begin
    if (updating) begin
      deadline_q        <= update_q;
      deadline_q.timer  <= result;
      deadline_probes_q <= uses_probes_q;
    end
    if (advance && deadline_valid_q) begin
      decide_q      <= deadline_q;
      start_ns_q    <= started_later ? deadline_q.timer.started_ns : from_ns;
      soonest_ns_q  <= from_ns + 32'(timeout_ns);
      wait_ns_q     <= wait_ns;
      share_ns_q    <= share(wait_ns, spreads ? deadline_q.sack.psn[7:0] : '0);
      lead_ns_q     <= deadline_q.timer.newest_sent_ns - deadline_q.pool.sent_ns;
      reorder_ns_q  <= reorder_max_ns_i == '0 ? one_path_ns_q
                     : sprayed_ns < 35'(reorder_max_ns_i) ? sprayed_ns[31:0] : 32'(reorder_max_ns_i);
      decide_probes_q <= deadline_probes_q && deadline_q.timer.probes_sent != MaxProbes;
      if (csr_pkg::is_timeout(address)) timeouts[address[5:2]] <= 30'(deadline_q.ev.data);
      if (csr_pkg::is_timeout_shift(address)) shifts[address[5:2]] <= 5'(deadline_q.ev.data);
    end
  end

  assign spread_wait_ns = 32'(wait_ns_q) + 32'(share_ns_q);
  assign deadline_ns    = start_ns_q + spread_wait_ns;

  logic is_base_as_first_sent;
  assign is_base_as_first_sent = decide_q.ev.first && decide_q.pool.resends == '0 &&
                                 !decide_q.pool.deferred;

  assign is_live_step = decide_q.ev.kind == record_pkg::EventStep && decide_q.sack.pending &&
                        !decide_q.timer.failed;
  assign is_timer     = is_live_step && decide_q.ev.timed && decide_q.sack.oldest_is_target;
  assign expired      = !wrap_pkg::is_before(decide_q.ev.stamp_ns, deadline_ns);
  // A later packet of the expired message.
  assign follows      = is_live_step && expired_q && (!holes_only_q || decide_q.sack.is_hole);
  // Packets leave in order, so no timer started before the base left, unless that was a resend.
  assign all_young    = is_timer && is_base_as_first_sent && decide_q.timer.retries == '0 &&
                        wrap_pkg::is_before(decide_q.ev.stamp_ns, soonest_ns_q);
  assign earlier      = !has_wake_q || wrap_pkg::is_before(deadline_ns, wake_ns_q);
  assign is_overtaken = !lead_ns_q[31] && lead_ns_q > reorder_ns_q;
  assign timer_wake_ns =
      decide_q.ev.kind == record_pkg::EventWalkEnd && !earlier ? wake_ns_q : soonest_ns_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      has_wake_q <= 1'b0;
      expired_q  <= 1'b0;
    end else if (valid_o && ready_i) begin
      if (is_timer) begin
        has_wake_q <= has_wake_q || !expired;
        expired_q  <= expired;
      end else if (decide_q.ev.kind == record_pkg::EventWalkEnd) begin
        has_wake_q <= 1'b0;
        expired_q  <= 1'b0;
      end else if (decide_q.ev.kind == record_pkg::EventOpen &&
                   decide_q.lookup.slot == walk_slot_q) begin
        expired_q <= 1'b0;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (valid_o && ready_i && is_timer) begin
      walk_slot_q  <= decide_q.lookup.slot;
      holes_only_q <= decide_q.sack.is_hole;
      if (!expired && earlier) wake_ns_q <= all_young ? soonest_ns_q : deadline_ns;
    end
  end

  always_comb begin
    txn_o                 = decide_q;
    txn_o.timer.expiry    = is_timer && expired;
    // Under spraying nearly every ACK leaves holes, and none left before a base that went only once.
    txn_o.timer.all_young = decide_q.ev.timed ? all_young
                          : is_live_step && reorder_max_ns_i != '0 && is_base_as_first_sent &&
                            !is_overtaken;
    txn_o.timer.wake_ns   = decide_probes_q
                          ? wrap_pkg::sooner(decide_q.timer.probe_due_ns, timer_wake_ns)
                          : timer_wake_ns;
    txn_o.timer.pause_ns  = spread_wait_ns[26:0];
    if (decide_q.sack.scheduled && decide_q.pool.ordered) begin
      txn_o.timer.propose = record_pkg::CauseNone;
    end else if (is_live_step && !decide_q.ev.timed) begin
      if (is_overtaken && !decide_q.pool.deferred &&
          (decide_q.sack.is_hole || decide_q.ev.whole)) begin
        txn_o.timer.propose = record_pkg::CauseSack;
      end
    end else if (!by_firmware_i && (is_timer ? expired : follows)) begin
      txn_o.timer.propose = decide_q.pool.deferred ? record_pkg::CauseNack
                                                   : record_pkg::CauseTimeout;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (rst_ni) begin
      resends_only_what_waits:
        assert (!valid_o || txn_o.timer.resend == record_pkg::CauseNone || txn_o.sack.pending);
    end
  end
`endif
endmodule
