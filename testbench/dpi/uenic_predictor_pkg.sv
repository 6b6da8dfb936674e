// The model as the predictor of a SystemVerilog rig. It needs record_pkg and libuenic_dpi.so.
// include/uenic/predictor.h describes the functions. Each returns "" or else what is wrong.
package uenic_predictor_pkg;
  localparam int FrameHeadBytes = 1024;

  typedef byte unsigned frame_head_t[FrameHeadBytes];

  // The records as two-state vectors, which is how C gets them.
  typedef bit [$bits(record_pkg::event_t)-1:0]   event_bits_t;
  typedef bit [$bits(record_pkg::txn_t)-1:0]     txn_bits_t;
  typedef bit [$bits(record_pkg::receipt_t)-1:0] receipt_bits_t;

  import "DPI-C" function string uenic_predictor_create(
      int unsigned connections, int unsigned window, int unsigned pool_packets,
      int unsigned data_width, output chandle predictor);
  import "DPI-C" function void uenic_predictor_destroy(chandle predictor);

  import "DPI-C" function string uenic_predict_frame(
      chandle predictor, int unsigned now_ns, frame_head_t head, int unsigned frame_bytes,
      bit bad_fcs, output txn_bits_t txn);
  import "DPI-C" function string uenic_predict_write(
      chandle predictor, int unsigned now_ns, int unsigned address, int unsigned data,
      output txn_bits_t txn);
  import "DPI-C" function string uenic_predict_send(
      chandle predictor, int unsigned now_ns, int unsigned slot, int unsigned psn, bit som, bit retx,
      output txn_bits_t txn);
  import "DPI-C" function string uenic_predict_own_event(
      chandle predictor, event_bits_t own_event, output txn_bits_t txn);

  import "DPI-C" function string uenic_predict_request(
      chandle predictor, int unsigned now_ns, frame_head_t head, int unsigned frame_bytes,
      int unsigned placement, output receipt_bits_t receipt);
  import "DPI-C" function string uenic_predict_flush(
      chandle predictor, int unsigned now_ns, output receipt_bits_t receipt);

  import "DPI-C" function string uenic_predict_read(
      chandle predictor, int unsigned address, output int unsigned value);

  import "DPI-C" function string uenic_compare_txn(txn_bits_t actual, txn_bits_t predicted);
  import "DPI-C" function string uenic_compare_receipt(
      receipt_bits_t actual, receipt_bits_t predicted);
endpackage
