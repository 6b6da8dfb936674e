// What the stages of nscc share. A unit is 256 bytes.
package nscc_pkg;

  // Not one that is void. On an ordered connection, tx_scheduler judges that.
  function automatic logic is_trim(input logic trimmed, input logic resends, input logic in_order);
    is_trim = trimmed && (resends || in_order);
  endfunction

  function automatic logic [23:0] capped(input logic [29:0] bytes);
    capped = bytes[29:24] != '0 ? '1 : bytes[23:0];
  endfunction

  function automatic logic [15:0] add_units(input logic [15:0] a, input logic [15:0] b);
    logic [16:0] sum;
    sum       = 17'(a) + 17'(b);
    add_units = sum[16] ? '1 : sum[15:0];
  endfunction

endpackage
