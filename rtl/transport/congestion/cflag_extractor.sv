// Reads the congestion signals out of an ACK: C-flag, CE-count, RTT sample and RTT-delta, and keeps
// each connection's least, smoothed and peak RTT, its RTT target, and its strongest recent NPM
// report. Latency is two cycles, at one event a cycle.
module cflag_extractor #(
  parameter int NumConnections = 1024,
  parameter int RamParity      = 0
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  output logic             ram_error_o,
  input  logic [31:0]      clock_offset_ns_i,
  input  logic [29:0]      rtt_target_ns_i,
  input  logic             own_targets_i,
  input  logic [29:0]      npm_max_age_ns_i,

  input  logic             valid_i,
  output logic             ready_o,
  input  record_pkg::txn_t txn_i,

  output logic             valid_o,
  input  logic             ready_i,
  output record_pkg::txn_t txn_o
);
  localparam int SlotWidth = $clog2(NumConnections);

  assign ready_o = !valid_o || ready_i;

  // Stage 1: the sample.
  record_pkg::txn_t sample_q;
  logic        sample_valid_q, is_ack, has_sent, has_rtt;
  logic [31:0] sent_ns_q, arrival_ns_q;
  logic [30:0] rtt_ns;

  always_ff @(posedge clk_i) begin
    if (ready_o && valid_i) begin
      sample_q     <= txn_i;
      sent_ns_q    <= txn_i.ev.has_echo ? txn_i.ev.stamp_ns - clock_offset_ns_i
                                        : txn_i.pool.sent_ns;
      // When the ACK would have come had the receiver answered at once.
      arrival_ns_q <= txn_i.ev.now_ns - {9'd0, txn_i.ev.service_time, 7'd0};
    end
  end

  assign is_ack   = sample_q.ev.kind == record_pkg::EventAck && !sample_q.ev.probe &&
                    sample_q.sack.verdict == record_pkg::VerdictAccepted;
  // A stored send time is that of the latest copy, so the ACK must be known to answer that copy.
  // An ACK of a base that had arrived before answers a query, or brings a late result.
  assign has_sent = sample_q.ev.has_echo ||
                    (sample_q.sack.live && sample_q.pool.resends == {1'b0, sample_q.ev.retx} &&
                     (sample_q.sack.pending || sample_q.sack.pos != sample_q.sack.head_pos));
  assign rtt_ns   = 31'(arrival_ns_q - sent_ns_q);
  assign has_rtt  = is_ack && has_sent && sample_q.ev.service_time != '1 &&
                    !wrap_pkg::is_before(arrival_ns_q, sent_ns_q);

  // Stage 2: the connection's filters.
  record_pkg::txn_t filter_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      sample_valid_q <= 1'b0;
      valid_o        <= 1'b0;
    end else if (ready_o) begin
      sample_valid_q <= valid_i;
      valid_o        <= sample_valid_q;
    end
  end

  always_ff @(posedge clk_i) begin
    if (ready_o && sample_valid_q) begin
      filter_q                  <= sample_q;
      filter_q.signal.steers    <= has_rtt || (is_ack && sample_q.sack.live) ||
                                   (sample_q.ev.kind == record_pkg::EventNpm &&
                                    sample_q.sack.verdict == record_pkg::VerdictAccepted);
      filter_q.signal.c_flag    <= sample_q.ev.c_flag;
      filter_q.signal.ce_count  <= sample_q.ev.has_counts ? sample_q.ev.ce_count
                                                          : 8'(sample_q.ev.c_flag);
      filter_q.signal.pkt_count <= sample_q.ev.has_counts ? sample_q.ev.pkt_count : 8'd1;
      filter_q.signal.has_rtt   <= has_rtt;
      filter_q.signal.rtt_ns    <= {1'b0, rtt_ns};
      filter_q.signal.sent_ns   <= sent_ns_q;
    end
  end

  typedef struct packed {
    logic        sampled;
    logic [30:0] min_ns;
    logic [30:0] smooth_ns;
    logic [30:0] peak_ns;
    logic [29:0] own_target_ns;
    logic [1:0]  npm_level;  // of the strongest recent report,
    logic [31:0] report_ns;  // which came at this time
  } state_t;

  state_t      state, state_d;
  logic [30:0] sample_ns, blend_ns, faded_ns;
  logic [29:0] own_target_ns, target_ns;
  logic        is_open, unused_ready;

  assign is_open   = filter_q.ev.kind == record_pkg::EventOpen;
  assign sample_ns = 31'(filter_q.signal.rtt_ns);
  assign blend_ns  = 31'(({state.smooth_ns, 3'd0} - 34'(state.smooth_ns) + 34'(sample_ns)) >> 3);
  assign faded_ns  = state.peak_ns - (state.peak_ns >> 10);

  assign own_target_ns = !is_open ? state.own_target_ns
                       : filter_q.ev.stamp_ns != '0 ? 30'(filter_q.ev.stamp_ns) : rtt_target_ns_i;
  assign target_ns     = own_targets_i ? own_target_ns : rtt_target_ns_i;

  // Every event forgets a report that has aged out, long before its time can wrap.
  logic [1:0] recent_level;
  logic       is_report, is_recent;

  assign is_report    = filter_q.ev.kind == record_pkg::EventNpm;
  assign is_recent    = 32'(filter_q.ev.now_ns - state.report_ns) < 32'(npm_max_age_ns_i);
  assign recent_level = !is_open && is_recent ? state.npm_level : '0;

  always_comb begin
    state_d               = state;
    state_d.own_target_ns = own_target_ns;
    state_d.npm_level     = recent_level;
    if (is_report && filter_q.ev.npm_level >= recent_level) begin
      state_d.npm_level = filter_q.ev.npm_level;
      state_d.report_ns = filter_q.ev.now_ns;
    end
    if (is_open) begin
      state_d.sampled   = 1'b0;
      state_d.min_ns    = '0;
      state_d.peak_ns   = '0;
      state_d.smooth_ns = {1'b0, target_ns};
    end else if (filter_q.signal.has_rtt) begin
      state_d.sampled   = 1'b1;
      state_d.min_ns    = state.sampled && state.min_ns < sample_ns ? state.min_ns : sample_ns;
      state_d.smooth_ns = state.sampled ? blend_ns : sample_ns;
      state_d.peak_ns   = faded_ns > sample_ns ? faded_ns : sample_ns;
    end
  end

  state_ram #(.Depth(NumConnections), .Width($bits(state)), .RamParity(RamParity)) u_state (
    .clk_i, .rst_ni, .ram_error_o, .ready_o(unused_ready),
    .read_i(ready_o && sample_valid_q), .read_addr_i(SlotWidth'(sample_q.lookup.slot)),
    .read_data_o(state),
    .write_i(valid_o && ready_i && filter_q.sack.verdict == record_pkg::VerdictAccepted),
    .write_addr_i(SlotWidth'(filter_q.lookup.slot)), .write_data_i(state_d)
  );

  always_comb begin
    txn_o                      = filter_q;
    txn_o.signal.delta_ns      = {1'b0, sample_ns} - {2'd0, target_ns};
    txn_o.signal.sampled       = state_d.sampled;
    txn_o.signal.min_rtt_ns    = {1'b0, state_d.min_ns};
    txn_o.signal.smooth_rtt_ns = {1'b0, state_d.smooth_ns};
    txn_o.signal.peak_rtt_ns   = {1'b0, state_d.peak_ns};
    txn_o.signal.target_ns     = target_ns;
    txn_o.signal.npm_bucket    = is_report ? filter_q.ev.npm_level : recent_level;
    txn_o.signal.npm_escalates = filter_q.ev.npm_level == 2'd3 && recent_level == 2'd2;
    if (!filter_q.signal.has_rtt) begin
      txn_o.signal.sent_ns = filter_q.ev.now_ns - {1'b0, state.smooth_ns};
    end
  end
endmodule
