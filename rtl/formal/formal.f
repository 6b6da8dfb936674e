rtl/formal/event_pkg.sv
rtl/formal/sack_bitmap_proof.sv
rtl/formal/rate_limits_proof.sv
rtl/formal/rate_banks_proof.sv
rtl/formal/timer_wheel_proof.sv
