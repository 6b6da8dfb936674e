// The NACK codes that the NIC sends or tells apart, and what each asks of a sender.
package nack_pkg;
  localparam logic [7:0] Trimmed           = 8'h01;
  localparam logic [7:0] TrimmedLastHop    = 8'h02;
  localparam logic [7:0] TrimmedAck        = 8'h03;
  localparam logic [7:0] NoConnections     = 8'h04;
  localparam logic [7:0] NoMessages        = 8'h09;
  localparam logic [7:0] OutsideWindow     = 8'h0B;
  localparam logic [7:0] OutOfOrder        = 8'h0D;
  localparam logic [7:0] UnknownConnection = 8'h0E;
  localparam logic [7:0] Mismatch          = 8'h0F;
  localparam logic [7:0] NeverReceived     = 8'h12;
  localparam logic [7:0] DataNotStored     = 8'h14;
  localparam logic [7:0] BadSyn            = 8'h15;
  localparam logic [7:0] WrongMode         = 8'h16;
  localparam logic [7:0] NewStart          = 8'h17;
  localparam logic [7:0] Unexpected        = 8'h19;

  function automatic logic asks_resend(input logic [7:0] code);
    asks_resend = (code >= Trimmed && code <= TrimmedAck) || code == OutsideWindow ||
                  code == OutOfOrder || code == NeverReceived || code == DataNotStored ||
                  code == 8'h1A || code == 8'hFD || code == 8'hFE;
  endfunction

  // The peer is short of some resource.
  function automatic logic asks_patience(input logic [7:0] code);
    asks_patience = code >= NoConnections && code <= 8'h0A;
  endfunction

  function automatic logic is_fatal(input logic [7:0] code);
    is_fatal = (code >= UnknownConnection && code <= 8'h11) || code == 8'h13 || code == BadSyn ||
               code == WrongMode || code == Unexpected || code == 8'hFF;
  endfunction
endpackage
