// The wrapper of every RAM: a ram_array, with that module's timing, plus clearing and parity.
//
// With ClearBits, it zeroes that many top bits of each word after reset, a word a cycle. Until
// ready_o it takes no write, and a read may return anything.
//
// With RamParity, each word has one more bit, and all bits are cleared, so that a word which was
// never written passes too. ram_error_o rises two cycles after the read of a word in which an odd
// number of bits have flipped, and stays until reset. Nothing is corrected.
module ram #(
  parameter int Depth     = 1024,
  parameter int Width     = 32,
  parameter int ClearBits = 0,
  parameter int RamParity = 0
) (
  input  logic                     clk_i,
  input  logic                     rst_ni,
  output logic                     ram_error_o,
  output logic                     ready_o,

  input  logic                     read_i,
  input  logic [$clog2(Depth)-1:0] read_addr_i,
  output logic [Width-1:0]         read_data_o,

  input  logic                     write_i,
  input  logic [$clog2(Depth)-1:0] write_addr_i,
  input  logic [Width-1:0]         write_data_i
);
  localparam int AddrWidth = $clog2(Depth);
  localparam int ZeroBits  = RamParity != 0 ? Width : ClearBits;

  logic [AddrWidth:0]         cleared_q;
  logic [Width-1:0]           write_data;
  logic [Width+RamParity-1:0] write_word, read_word;

  assign ready_o     = ZeroBits == 0 || cleared_q[AddrWidth];
  assign write_data  = ready_o ? write_data_i : write_data_i & {Width{1'b1}} >> ZeroBits;
  assign read_data_o = read_word[Width-1:0];

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni)       cleared_q <= '0;
    else if (!ready_o) cleared_q <= cleared_q + 1'b1;
  end

  ram_array #(.Depth(Depth), .Width(Width + RamParity)) u_array (
    .clk_i, .read_i, .read_addr_i, .read_data_o(read_word),
    .write_i(write_i || !ready_o), .write_addr_i(ready_o ? write_addr_i : cleared_q[AddrWidth-1:0]),
    .write_data_i(write_word)
  );

  if (RamParity != 0) begin : gen_parity
    logic checks_parity_q;  // the last cycle had a read whose result is defined

    assign write_word = {^write_data, write_data};

    always_ff @(posedge clk_i or negedge rst_ni) begin
      if (!rst_ni) begin
        checks_parity_q <= 1'b0;
        ram_error_o     <= 1'b0;
      end else begin
        checks_parity_q <= read_i && ready_o && !(write_i && write_addr_i == read_addr_i);
        ram_error_o     <= ram_error_o || (checks_parity_q && ^read_word);
      end
    end
  end else begin : gen_plain
    assign write_word  = write_data;
    assign ram_error_o = 1'b0;
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (rst_ni) begin
      no_write_while_clearing: assert (ready_o || !write_i);
    end
  end
`endif
endmodule
