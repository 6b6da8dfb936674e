// Which connection a request is of, whether it opens that, and if it has none, its NACK's code.
module request_owner (
  input  logic                        mid_stream_i,
  input  logic                        extension_i,
  input  record_pkg::request_fields_t request_i,
  // peer_lookup's answer.
  input  logic                        peer_found_i,
  input  logic                        is_abandoned_i,
  input  logic                        has_other_start_i,
  input  logic                        was_closed_i,
  input  logic                        has_room_i,
  input  logic [15:0]                 own_pdcid_i,  // of the connection that it found
  // sack_bitmap's.
  input  logic                        is_return_i,
  input  logic                        is_first_return_i,
  input  logic                        names_open_id_i,  // of either kind

  output logic                        needs_claim_o,  // the rest depends on sack_bitmap's answer
  output logic                        found_o,
  output logic                        opens_o,
  output logic [7:0]                  code_o  // a trimmed request has its code here too
);
  logic [7:0] trim_code;
  logic       is_data, is_rudi, is_named, may_open, unused_bits;
  assign is_data       = request_i.kind == record_pkg::RequestData;
  assign is_rudi       = request_i.kind == record_pkg::RequestRudi;
  assign trim_code     = request_i.kind == record_pkg::RequestTrimmed ? nack_pkg::Trimmed
                       : request_i.kind == record_pkg::RequestTrimmedLastHop
                       ? nack_pkg::TrimmedLastHop : '0;
  assign is_named      = peer_found_i && (request_i.syn ? !has_other_start_i
                                        : mid_stream_i || own_pdcid_i == request_i.dpdcid);
  assign may_open      = is_data ||
                         (request_i.syn && (request_i.kind == record_pkg::RequestNoOp ||
                          (request_i.kind == record_pkg::RequestProbe && extension_i)));
  assign needs_claim_o = !request_i.syn && !is_rudi && !is_named;
  assign unused_bits   = ^request_i;

  logic [7:0] unknown_code;
  assign unknown_code = !request_i.syn && names_open_id_i ? nack_pkg::Mismatch
                                                          : nack_pkg::UnknownConnection;

  always_comb begin
    found_o = 1'b0;
    opens_o = 1'b0;
    code_o  = trim_code;
    if (is_rudi) begin
      code_o = nack_pkg::WrongMode;
    end else if (request_i.syn && request_i.is_response) begin
      code_o = nack_pkg::Mismatch;
    end else if (is_return_i || is_named) begin
      found_o = 1'b1;
      opens_o = is_return_i && is_first_return_i;
    end else if (was_closed_i || !(request_i.syn || mid_stream_i)) begin
      code_o = unknown_code;
    end else if (peer_found_i && !is_abandoned_i) begin
      code_o = nack_pkg::BadSyn;
    end else if (trim_code == '0) begin
      found_o = may_open && has_room_i;
      opens_o = found_o;
      if (!found_o) code_o = may_open ? nack_pkg::NoConnections : unknown_code;
    end
  end
endmodule
