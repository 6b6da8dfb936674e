// A part of loss_detector's first stage. A base that has arrived has no timer of a message. Its
// response is asked for at once, unless the peer has just said that it is still to come, and then
// with backoff until the retries are used up.
module query_timer (
  input  logic             clk_i,
  input  logic [7:0]       max_retries_i,
  input  logic             leaves_i,
  input  record_pkg::txn_t txn_i,  // the event in the stage, and its connection's state:
  input  logic             failed_i,
  input  logic [31:0]      due_ns_i,
  input  logic [7:0]       sent_i,
  output logic [31:0]      due_ns_o,
  output logic [7:0]       sent_o,
  output logic             queries_o,
  output logic             gives_up_o
);
  // The table of timeouts is a stage further on, where a write arrives later.
  logic [29:0] least_timeout_ns_q;
  logic [17:0] address;
  assign address = txn_i.ev.address;

  always_ff @(posedge clk_i) begin
    if (leaves_i && csr_pkg::is_timeout(address) && address[5:2] == '0) begin
      least_timeout_ns_q <= 30'(txn_i.ev.data);
    end
  end

  logic [39:0] wait_ns;
  logic [32:0] twice_peak_ns, first_wait_ns;
  logic [7:0]  earlier;
  logic        runs, starts, is_due, unused_bits;
  assign runs          = txn_i.sack.verdict == record_pkg::VerdictAccepted &&
                         txn_i.sack.base_unanswered && !failed_i;
  assign starts        = runs && txn_i.ev.kind == record_pkg::EventAck &&
                         (txn_i.sack.base_moved || sent_i == '0 ||
                          (txn_i.ev.defers && txn_i.sack.psn == txn_i.sack.base_psn));
  assign is_due        = runs && txn_i.ev.kind == record_pkg::EventWalkEnd && txn_i.ev.timed &&
                         !wrap_pkg::is_before(txn_i.ev.stamp_ns, due_ns_i);
  assign gives_up_o    = is_due && sent_i > max_retries_i;
  assign queries_o     = starts ? !txn_i.ev.defers : is_due && !gives_up_o;
  assign earlier       = starts ? '0 : sent_i;
  assign twice_peak_ns = {txn_i.signal.peak_rtt_ns, 1'b0};
  assign first_wait_ns = twice_peak_ns > 33'(least_timeout_ns_q) ? twice_peak_ns
                                                                 : 33'(least_timeout_ns_q);
  assign wait_ns       = 40'(first_wait_ns) << (earlier > 8'd7 ? 3'd7 : earlier[2:0]);
  assign unused_bits   = ^txn_i;

  always_comb begin
    due_ns_o = due_ns_i;
    sent_o   = sent_i;
    if (!txn_i.sack.base_unanswered) begin
      due_ns_o = '0;
      sent_o   = '0;
    end else if (starts || queries_o) begin
      due_ns_o = txn_i.ev.now_ns + {2'd0, wait_ns[29:0] | {30{wait_ns[39:30] != '0}}};
      sent_o   = earlier + 8'(earlier != '1);
    end
  end
endmodule
