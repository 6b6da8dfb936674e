// AXI4-Lite in front of the register block, one write and one read at a time. A legal write is
// offered to the arbiter and answered once it is taken; any other is answered with SLVERR.
module axi_lite_port (
  input  logic                          clk_i,
  input  logic                          rst_ni,

  input  logic                          awvalid_i,
  output logic                          awready_o,
  input  logic [csr_pkg::AddrWidth-1:0] awaddr_i,
  input  logic                          wvalid_i,
  output logic                          wready_o,
  input  logic [31:0]                   wdata_i,
  input  logic [3:0]                    wstrb_i,
  output logic                          bvalid_o,
  input  logic                          bready_i,
  output logic [1:0]                    bresp_o,

  input  logic                          arvalid_i,
  output logic                          arready_o,
  output logic                          rvalid_o,
  input  logic                          rready_i,
  output logic [31:0]                   rdata_o,
  output logic [1:0]                    rresp_o,

  output logic                          write_valid_o,
  input  logic                          write_ready_i,
  output logic [csr_pkg::AddrWidth-1:0] write_addr_o,
  output logic [31:0]                   write_data_o,
  input  logic                          write_legal_i,
  input  logic                          read_legal_i,  // of the address on the AR channel
  input  logic [31:0]                   read_data_i,
  output logic                          idle_o
);
  localparam logic [1:0] Okay = 2'b00, SlaveError = 2'b10;

  logic has_addr_q, has_data_q, whole_word_q, complete, legal, answer;

  assign awready_o     = !has_addr_q;
  assign wready_o      = !has_data_q;
  assign arready_o     = !rvalid_o;
  assign complete      = has_addr_q && has_data_q && !bvalid_o;
  assign legal         = write_legal_i && whole_word_q;
  assign write_valid_o = complete && legal;
  assign answer        = complete && (!legal || write_ready_i);
  assign idle_o        = !has_addr_q && !has_data_q && !bvalid_o && !rvalid_o;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      has_addr_q <= 1'b0;
      has_data_q <= 1'b0;
      bvalid_o   <= 1'b0;
      rvalid_o   <= 1'b0;
    end else begin
      has_addr_q <= has_addr_q ? !answer : awvalid_i;
      has_data_q <= has_data_q ? !answer : wvalid_i;
      bvalid_o   <= bvalid_o ? !bready_i : answer;
      rvalid_o   <= rvalid_o ? !rready_i : arvalid_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (awready_o) write_addr_o <= awaddr_i;
    if (wready_o) begin
      write_data_o <= wdata_i;
      whole_word_q <= &wstrb_i;
    end
    if (answer) bresp_o <= legal ? Okay : SlaveError;
    if (arready_o) begin
      rdata_o <= read_data_i;
      rresp_o <= read_legal_i ? Okay : SlaveError;
    end
  end

`ifndef SYNTHESIS
  handshake_check #(.Width($bits(bresp_o))) u_b_check (
    .clk_i, .rst_ni, .valid_i(bvalid_o), .ready_i(bready_i), .data_i(bresp_o)
  );
  handshake_check #(.Width(34)) u_r_check (
    .clk_i, .rst_ni, .valid_i(rvalid_o), .ready_i(rready_i), .data_i({rresp_o, rdata_o})
  );
  handshake_check #(.Width(csr_pkg::AddrWidth + 32)) u_write_check (
    .clk_i, .rst_ni, .valid_i(write_valid_o), .ready_i(write_ready_i),
    .data_i({write_addr_o, write_data_o})
  );
`endif
endmodule
