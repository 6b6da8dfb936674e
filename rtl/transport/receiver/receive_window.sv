// Where one connection's receiving window lies once a packet is recorded and a clear is applied.
// Its base is the first packet that is missing or has a kept response. Bit PSN modulo Window of a
// ring stands for that packet.
module receive_window #(
  parameter int Window = 256
) (
  input  logic [$clog2(Window)-1:0] base_i,
  input  logic [Window-1:0]         arrived_i,
  input  logic [Window-1:0]         kept_i,
  input  logic [$clog2(Window):0]   cleared_i,  // so many from the base on are kept no longer
  input  logic                      records_i,
  input  logic                      keeps_i,
  input  logic [$clog2(Window)-1:0] psn_i,
  output logic [Window-1:0]         arrived_o,
  output logic [Window-1:0]         kept_o,
  output logic [$clog2(Window):0]   gap_ahead_o,  // the first missing packet, from base_i
  output logic [$clog2(Window):0]   base_ahead_o  // the new base, likewise
);
  localparam int IndexWidth = $clog2(Window);

  function automatic logic [Window-1:0] span(input logic [IndexWidth-1:0] from,
                                             input logic [IndexWidth:0]   count);
    logic [IndexWidth:0] to;
    to   = {1'b0, from} + count;
    span = ({Window{1'b1}} << from) ^ ({Window{1'b1}} << to[IndexWidth-1:0]) ^
           {Window{to[IndexWidth]}};
  endfunction

  logic [Window-1:0]     arrived;
  logic [IndexWidth-1:0] gap, base;
  logic                  has_gap, has_base;
  assign arrived = arrived_i | Window'(records_i) << psn_i;
  assign kept_o  = (kept_i & ~span(base_i, cleared_i)) | Window'(records_i && keeps_i) << psn_i;

  ring_search #(.Width(Window)) u_gap (
    .bits_i(~arrived), .from_i(base_i), .found_o(has_gap), .index_o(gap)
  );
  ring_search #(.Width(Window)) u_base (
    .bits_i(~arrived | kept_o), .from_i(base_i), .found_o(has_base), .index_o(base)
  );

  assign gap_ahead_o  = has_gap ? {1'b0, gap - base_i} : (IndexWidth + 1)'(Window);
  assign base_ahead_o = has_base ? {1'b0, base - base_i} : (IndexWidth + 1)'(Window);
  assign arrived_o    = arrived & ~span(base_i, base_ahead_o);
endmodule
