// Stands in for ack_mask: the packets of a window that an ACK covers, as a ring indexed by PSN.
// Where the original works on words of 64 PSNs, this one uses a rotator.
module my_ack_mask
  import my_ack_pkg::*;
#(
  parameter int Window = 64
) (
  input  logic [$clog2(Window)-1:0] old_base_i,
  input  logic [$clog2(Window)-1:0] new_base_i,
  input  logic                      base_moved_i,
  input  logic [$clog2(Window)-1:0] sack_base_i,
  input  logic [11:0]               sack_word_i,  // signed: sack_base's word minus the old base's
  input  logic [SackBits-1:0]       sack_bits_i,  // each at its PSN modulo 64
  output logic [Window-1:0]         mask_o
);
  // The cumulative part. A base that moved and is where it was has gone round the whole ring.
  logic [Window-1:0] retired;

  assign retired = ({Window{1'b1}} << old_base_i) ^ ({Window{1'b1}} << new_base_i) ^
                   {Window{base_moved_i && new_base_i <= old_base_i}};

  // The selective part. A bit outside the window would land on a packet inside it.
  distance_t           first_ahead;
  logic [SackBits-1:0] in_window;
  logic [Window-1:0]   selected;

  assign first_ahead = distance_t'($signed({sack_word_i, sack_base_i[5:0]})) -
                       distance_t'(old_base_i[5:0]);

  always_comb begin
    for (int i = 0; i < SackBits; i++) begin
      in_window[i] = sack_bits_i[sack_base_i[5:0] + 6'(i)] &&
                     (first_ahead + distance_t'(i)) >> $clog2(Window) == '0;
    end
  end

  ring_rotate #(.Width(Window)) u_rotate (
    .bits_i(Window'(in_window)), .start_i(sack_base_i), .ring_o(selected)
  );

  assign mask_o = retired | selected;
endmodule
