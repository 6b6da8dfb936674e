// A read returns what was last written to its word, in the same cycle too, and holds it. A word
// that was never written has its top bits clear. One word, chosen at reset, stands for all.
// Parity raises no false alarm, whatever the RAM held at power-up.
module state_ram_proof #(
  parameter int Depth     = 4,
  parameter int RamParity = 0
) (
  input logic                     clk_i,
  input logic                     rst_ni,
  input logic [$clog2(Depth)-1:0] pick_addr_i,
  input logic                     read_i,
  input logic [$clog2(Depth)-1:0] read_addr_i,
  input logic                     write_i,
  input logic [$clog2(Depth)-1:0] write_addr_i,
  input logic [3:0]               write_data_i
);
  localparam logic [3:0] Cleared = 4'b1100;

  logic [$clog2(Depth)-1:0] addr_q;
  logic [3:0] read_data, word_q, word_d, known_q, known_d, expected_q, checked_q;
  logic       ram_error, ready, writes, forwarded_q;

  state_ram #(.Depth(Depth), .Width(4), .ClearBits(2), .RamParity(RamParity)) u_dut (
    .clk_i, .rst_ni, .ram_error_o(ram_error), .ready_o(ready),
    .read_i, .read_addr_i, .read_data_o(read_data),
    .write_i, .write_addr_i, .write_data_i
  );

  assign writes  = write_i && write_addr_i == addr_q;
  assign word_d  = writes ? write_data_i : word_q;
  assign known_d = writes ? '1 : known_q;

  always_ff @(posedge clk_i) begin
    word_q  <= rst_ni ? word_d : '0;
    known_q <= rst_ni ? known_d : Cleared;
    if (!rst_ni) begin
      addr_q    <= pick_addr_i;
      checked_q <= '0;
    end else if (read_i) begin
      expected_q  <= word_d;
      checked_q   <= read_addr_i == addr_q ? known_d : '0;
      forwarded_q <= writes && word_d != word_q;
    end
  end

  always_comb begin
    waits_until_ready: assume (ready || !(read_i || write_i));
    if (rst_ni) begin
      reads_the_last_write: assert (((read_data ^ expected_q) & checked_q) == '0);
      no_false_parity_error: assert (!ram_error);
      forwarded: cover (checked_q != '0 && forwarded_q);
      never_written: cover (checked_q == Cleared);
      held_past_a_write: cover (checked_q == '1 && expected_q != word_q);
    end
  end
endmodule
