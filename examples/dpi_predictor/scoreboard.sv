// Keeps each input until the NIC commits its event, has the model predict that, and compares.
// It takes frames of one beat.
module scoreboard
  import record_pkg::*, uenic_predictor_pkg::*;
(
  input  logic          clk_i,
  input  chandle        model_i,
  input  logic [31:0]   now_ns_i,

  // Inputs that the NIC takes in this cycle.
  input  logic          write_i,
  input  logic [17:0]   write_address_i,
  input  logic [31:0]   write_data_i,
  input  logic          send_i,
  input  logic [31:0]   send_psn_i,
  input  logic          frame_i,
  input  logic [1023:0] frame_data_i,
  input  int            frame_bytes_i,

  // Its commit port.
  input  logic          issues_i,
  input  logic          issues_frame_i,
  input  logic          is_request_i,
  input  logic          commits_i,
  input  txn_t          commit_i,
  input  logic          received_i,
  input  receipt_t      receipt_i,

  output int            events_o[16],  // compared, by kind
  output int            receipts_o[2]  // of requests, and of flush timers
);
  typedef struct packed {
    logic [1023:0] data;
    int            bytes;
  } frame_t;

  frame_t      unissued[$], frames[$], request;
  logic [49:0] writes[$];
  logic [31:0] sends[$], issued_ns[$], request_ns;

  function automatic void require(string problem);
    if (problem != "") $fatal(1, "at %0d ns: %s", now_ns_i, problem);
  endfunction

  function automatic void copy_head(logic [1023:0] data, output frame_head_t head);
    foreach (head[i]) head[i] = i < 128 ? data[8*i+:8] : '0;
  endfunction

  function automatic void check_commit();
    txn_bits_t   predicted;
    frame_head_t head;
    logic [31:0] now_ns = issued_ns.pop_front();
    if (commit_i.ev.kind inside {EventFrame, EventAck, EventNack, EventRequest}) begin
      frame_t frame = frames.pop_front();
      copy_head(frame.data, head);
      require(uenic_predict_frame(model_i, now_ns, head, frame.bytes, 1'b0, predicted));
    end else if (commit_i.ev.address != '0) begin
      logic [49:0] write = writes.pop_front();
      require(uenic_predict_write(model_i, now_ns, 32'(write[49:32]), write[31:0], predicted));
    end else if (commit_i.ev.kind == EventSend && !commit_i.ev.scheduled) begin
      logic [31:0] psn = sends.pop_front();
      require(uenic_predict_send(model_i, now_ns, 0, psn, psn[2:0] == '0, 1'b0, predicted));
    end else begin
      require(uenic_predict_own_event(model_i, commit_i.ev, predicted));
    end
    require(uenic_compare_txn(commit_i, predicted));
  endfunction

  function automatic void check_receipt();
    receipt_bits_t predicted;
    frame_head_t   head;
    if (receipt_i.is_flush) begin
      require(uenic_predict_flush(model_i, receipt_i.now_ns, predicted));
    end else begin
      copy_head(request.data, head);
      require(uenic_predict_request(model_i, request_ns, head, request.bytes, 32'(PlacementTaken),
                                    predicted));
    end
    require(uenic_compare_receipt(receipt_i, predicted));
  endfunction

  always @(posedge clk_i) begin
    if (write_i)  writes.push_back({write_address_i, write_data_i});
    if (send_i)   sends.push_back(send_psn_i);
    if (frame_i)  unissued.push_back({frame_data_i, frame_bytes_i});
    if (issues_i) issued_ns.push_back(now_ns_i);
    if (issues_frame_i) begin
      if (is_request_i) {request, request_ns} <= {unissued[0], now_ns_i};
      frames.push_back(unissued[0]);
      unissued.delete(0);
    end
    if (commits_i) begin
      check_commit();
      events_o[commit_i.ev.kind] <= events_o[commit_i.ev.kind] + 1;
    end
    if (received_i) begin
      check_receipt();
      receipts_o[receipt_i.is_flush] <= receipts_o[receipt_i.is_flush] + 1;
    end
  end
endmodule
