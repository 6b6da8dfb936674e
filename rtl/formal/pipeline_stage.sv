// One register of the pipeline, as uenic_top_proof sees it.
module pipeline_stage #(
  parameter bit Judged = 1'b1  // sack_bitmap has finished with the event
) (
  input  logic             valid_i,
  input  record_pkg::txn_t txn_i,
  output logic [55:0]      identity_o,  // what no block after sack_bitmap may change
  output logic             strays_o     // it resends a packet that is not known to wait
);
  logic resends, has_errand;

  assign identity_o = {txn_i.ev.kind, txn_i.lookup.slot, txn_i.sack.verdict, txn_i.sack.psn,
                       txn_i.sack.pending, txn_i.sack.fresh};
  assign has_errand = txn_i.schedule.errand != record_pkg::ErrandNone;
  assign resends    = txn_i.pool.resend || txn_i.timer.resend != record_pkg::CauseNone ||
                      (txn_i.schedule.emits && !(Judged && (txn_i.sack.fresh || has_errand)));
  assign strays_o   = valid_i && resends && !(Judged && txn_i.sack.pending);
endmodule
