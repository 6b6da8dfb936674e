// The register port keeps AXI4-Lite's rules, and hands each legal write on once and unchanged.
module axi_lite_proof (
  input logic             clk_i,
  input logic             rst_ni,
  input logic             awvalid_i,
  input logic [17:0]      awaddr_i,
  input logic             wvalid_i,
  input logic [31:0]      wdata_i,
  input logic [3:0]       wstrb_i,
  input logic             bready_i,
  input logic             arvalid_i,
  input logic [17:0]      araddr_i,
  input logic             rready_i,
  input logic             write_ready_i,
  input csr_pkg::status_t status_i,
  input csr_pkg::count_t  count_i
);
  csr_pkg::config_t unused_config;
  logic [31:0] rdata, write_data, read_data;
  logic [17:0] write_addr;
  logic [1:0]  bresp, rresp;
  logic awready, wready, bvalid, arready, rvalid, write_valid, write_legal, read_legal, idle;
  logic unused_quiesce, writes;

  assign writes = write_valid && write_ready_i;

  axi_lite_port u_dut (
    .clk_i, .rst_ni, .awvalid_i, .awready_o(awready), .awaddr_i,
    .wvalid_i, .wready_o(wready), .wdata_i, .wstrb_i, .bvalid_o(bvalid), .bready_i, .bresp_o(bresp),
    .arvalid_i, .arready_o(arready), .rvalid_o(rvalid), .rready_i, .rdata_o(rdata), .rresp_o(rresp),
    .write_valid_o(write_valid), .write_ready_i, .write_addr_o(write_addr),
    .write_data_o(write_data), .write_legal_i(write_legal), .read_legal_i(read_legal),
    .read_data_i(read_data), .idle_o(idle)
  );

  csr u_csr (
    .clk_i, .rst_ni, .write_addr_i(write_addr), .write_data_i(write_data),
    .write_legal_o(write_legal), .write_quiesce_o(unused_quiesce), .write_i(writes),
    .read_addr_i(araddr_i), .read_legal_o(read_legal), .read_data_o(read_data),
    .config_o(unused_config), .status_i, .count_i
  );

  offer_holds #(.Width(2)) u_b (
    .clk_i, .rst_ni, .valid_i(bvalid), .ready_i(bready_i), .data_i(bresp)
  );
  offer_holds #(.Width(34)) u_r (
    .clk_i, .rst_ni, .valid_i(rvalid), .ready_i(rready_i), .data_i({rresp, rdata})
  );
  offer_holds #(.Width(50)) u_write (
    .clk_i, .rst_ni, .valid_i(write_valid), .ready_i(write_ready_i),
    .data_i({write_addr, write_data})
  );

  // Transfers that have not been answered, and the latest of each.
  logic [31:0] data_q;
  logic [17:0] addr_q;
  logic [1:0]  addrs_q, datas_q, reads_q, writes_q;
  logic        whole_q, owed_q, answers;

  assign answers = bvalid && bready_i;

  always_ff @(posedge clk_i) begin
    addrs_q  <= rst_ni ? addrs_q + 2'(awvalid_i && awready) - 2'(answers) : '0;
    datas_q  <= rst_ni ? datas_q + 2'(wvalid_i && wready) - 2'(answers) : '0;
    reads_q  <= rst_ni ? reads_q + 2'(arvalid_i && arready) - 2'(rvalid && rready_i) : '0;
    writes_q <= rst_ni ? writes_q + 2'(writes) - 2'(answers && bresp == '0) : '0;
    owed_q   <= rst_ni && addrs_q != '0 && datas_q != '0 && !bvalid && write_ready_i;
    if (awvalid_i && awready) addr_q <= awaddr_i;
    if (wvalid_i && wready) {whole_q, data_q} <= {&wstrb_i, wdata_i};
  end

  always_comb begin
    if (rst_ni) begin
      answers_only_a_whole_write: assert (!bvalid || (addrs_q != '0 && datas_q != '0));
      answers_a_write_at_once: assert (bvalid || !owed_q);
      answers_each_read_at_once: assert (reads_q == 2'(rvalid));
      okay_means_written_once: assert (writes_q == 2'(bvalid && bresp == '0));
      writes_what_was_given:
        assert (!write_valid || (write_addr == addr_q && write_data == data_q && whole_q));
      idle_owes_nothing: assert (!idle || {addrs_q, datas_q, reads_q} == '0);
      write_refused: cover (answers && bresp != '0);
      next_write_waits: cover (answers && addrs_q == 2'd2);
    end else begin
      silent_in_reset: assert (!bvalid && !rvalid);
    end
  end
endmodule
