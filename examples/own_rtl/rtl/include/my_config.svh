`ifndef MY_CONFIG_SVH
`define MY_CONFIG_SVH

// Wide enough for any distance between two PSNs that an ACK can name, with its sign.
`define MY_DISTANCE_BITS 20

`endif
