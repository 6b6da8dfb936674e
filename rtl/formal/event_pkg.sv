// What sack_bitmap_proof assumes of an event, and uenic_top_proof proves of each that gets there.
package event_pkg;

  function automatic logic is_well_formed(input logic [3:0] kind, input logic first,
                                          input logic probe, input logic [15:0] ack_offset);
    is_well_formed = (!first || kind == record_pkg::EventStep) &&
                     (kind != record_pkg::EventSend || (!probe && ack_offset == '0));
  endfunction

endpackage
