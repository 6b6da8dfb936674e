// Stands for a vendor's macro in place of ram_array, and does no more than that module's contract
// asks: it starts with noise, and a read that meets a write of its word returns noise.
//
// The environment can damage it. If FLIP_IN is a part of its hierarchical name, every word is stored
// with its top bit flipped, or with FLIP_DATA set, its lowest. With LIST_RAMS it prints that name.
module strict_macro #(
  parameter int Depth = 2,
  parameter int Width = 1
) (
  input  logic                     clk_i,
  input  logic                     read_i,
  input  logic [$clog2(Depth)-1:0] read_addr_i,
  output logic [Width-1:0]         read_data_o,
  input  logic                     write_i,
  input  logic [$clog2(Depth)-1:0] write_addr_i,
  input  logic [Width-1:0]         write_data_i
);
  logic [Width-1:0] words[Depth];
  logic [Width-1:0] flipped;
  string            name;

  function automatic logic [Width-1:0] noise();
    return Width'({(Width + 31) / 32{$urandom}}) ^ Width'($urandom);
  endfunction

  initial begin
    name    = $sformatf("%m");
    flipped = '0;
    if ($c1("(std::getenv(\"LIST_RAMS\") != nullptr)")) $display("RAM %s", name);
    if ($c1("(std::getenv(\"FLIP_IN\") && ", name, ".find(std::getenv(\"FLIP_IN\")) + 1 != 0)")) begin
      flipped = Width'(1) << ($c1("(std::getenv(\"FLIP_DATA\") != nullptr)") ? 0 : Width - 1);
    end
    foreach (words[i]) words[i] = noise();
  end

  always @(posedge clk_i) begin
    if (write_i) words[write_addr_i] <= write_data_i ^ flipped;
    if (read_i) read_data_o <= write_i && write_addr_i == read_addr_i ? noise() : words[read_addr_i];
  end
endmodule
