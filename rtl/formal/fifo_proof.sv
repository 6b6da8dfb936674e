// Every word leaves once, in its turn and unchanged. One word, chosen freely, stands for all.
module fifo_proof #(
  parameter int Depth = 4
) (
  input logic       clk_i,
  input logic       rst_ni,
  input logic       pick_i,
  input logic       push_i,
  input logic [1:0] data_i,
  input logic       ready_i
);
  localparam int CountWidth = $clog2(Depth) + 1;

  logic [CountWidth-1:0] count, count_q, count_d, turn_q;  // 1 at the head, 0 with no word chosen
  logic [1:0]            data, word_q;
  logic                  valid, pops, was_last_q;

  fifo #(.Depth(Depth), .Width(2)) u_dut (
    .clk_i, .rst_ni, .ram_error_o(), .push_i, .data_i,
    .valid_o(valid), .ready_i, .data_o(data), .count_o(count)
  );

  assign pops    = valid && ready_i;
  assign count_d = count_q + CountWidth'(push_i) - CountWidth'(pops);

  always_ff @(posedge clk_i) begin
    count_q <= rst_ni ? count_d : '0;
    if (!rst_ni) begin
      turn_q <= '0;
    end else if (turn_q != '0) begin
      turn_q <= turn_q - CountWidth'(pops);
    end else if (push_i && pick_i) begin
      turn_q     <= count_d;
      word_q     <= data_i;
      was_last_q <= count_q == CountWidth'(Depth);
    end
  end

  always_comb begin
    if (rst_ni) begin
      never_overfilled: assume (count_d <= CountWidth'(Depth));
      counts_its_words: assert (count == count_q && valid == (count_q != '0));
    end
    if (rst_ni && turn_q == CountWidth'(1)) begin
      leaves_in_its_turn: assert (data == word_q);
      through_a_full_queue: cover (pops && was_last_q);
    end
  end
endmodule
