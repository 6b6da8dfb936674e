`include "my_config.svh"

package my_ack_pkg;
  localparam int SackBits = `MY_SACK_BITS;  // from the build

  typedef logic signed [`MY_DISTANCE_BITS-1:0] distance_t;
endpackage
