// A table of constants, which is read within the cycle. It becomes logic, so it needs no power-up
// contents and no macro. Word 0 lies in the lowest bits of Contents.
module rom #(
  parameter int                     Depth    = 256,
  parameter int                     Width    = 16,
  parameter logic [Depth*Width-1:0] Contents = '0
) (
  input  logic [$clog2(Depth)-1:0] addr_i,
  output logic [Width-1:0]         data_o
);
  assign data_o = Contents[Width*addr_i+:Width];
endmodule
