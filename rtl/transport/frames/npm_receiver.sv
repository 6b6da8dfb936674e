// Turns the records of a switch's NPM report into events. It keeps the first 1024 bytes of every
// frame, since only ack_parser's result says that one is a report. A record takes four cycles, and
// the receive port must wait while busy_o.
module npm_receiver #(
  parameter int DataWidth = 512,
  parameter int RamParity = 0
) (
  input  logic                 clk_i,
  input  logic                 rst_ni,
  output logic                 ram_error_o,
  input  logic [31:0]          low_bytes_i,
  input  logic [31:0]          high_bytes_i,

  input  logic                 beat_i,  // the receive port takes one
  input  logic [DataWidth-1:0] tdata_i,
  input  logic                 tlast_i,

  input  logic                 parsed_i,  // a frame leaves ack_parser
  input  logic                 is_npm_i,
  input  logic [63:0]          header_i,
  input  logic [15:0]          bytes_i,
  input  logic [16:0]          end_i,
  output logic                 busy_o,
  output logic                 takes_o,
  output logic                 drops_o,

  output logic                 valid_o,
  input  logic                 ready_i,
  output record_pkg::event_t   event_o
);
  localparam int BeatShift = $clog2(DataWidth / 8);
  localparam int BeatWidth = 10 - BeatShift;

  logic [1:0] ram_errors;
  assign ram_error_o = |ram_errors;

  typedef enum logic [2:0] {Idle, Judge, ReadStart, ReadEnd, Gather, Offer} step_e;

  typedef struct packed {
    logic        is_known;
    logic [31:0] switch_id;
    logic [15:0] seq;
  } report_t;

  logic [DataWidth-1:0] beat;
  logic [BeatWidth:0]   number_q;  // of the beat in its frame; it stops beyond the bank
  logic                 write_bank_q, parsed_bank_q;

  step_e       step_q;
  report_t     last, report;
  logic [31:0] switch_q;
  logic [15:0] seq_q, seq_ahead;
  logic [9:0]  place_q, last_byte;
  logic [7:0]  count;
  logic [5:0]  left_q, entry_q, entry;
  logic        well_formed_q, cleared, unused_ready;

  assign count     = header_i[55:48];
  assign entry     = header_i[5:0] ^ header_i[11:6];
  assign last_byte = place_q + 10'd15;
  assign seq_ahead = seq_q - last.seq;
  assign takes_o   = step_q == Judge && well_formed_q &&
                     !(last.is_known && last.switch_id == switch_q &&
                       (seq_ahead == '0 || seq_ahead[15]));
  assign drops_o   = step_q == Judge && !takes_o;
  assign busy_o    = step_q != Idle || !cleared;
  assign valid_o   = step_q == Offer;

  assign report.is_known  = 1'b1;
  assign report.switch_id = switch_q;
  assign report.seq       = seq_q;

  // The last report of each switch. One that shares an entry with another is taken as new.
  state_ram #(.Depth(64), .Width($bits(last)), .ClearBits(1), .RamParity(RamParity)) u_switches (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[0]), .ready_o(cleared),
    .read_i(parsed_i && is_npm_i), .read_addr_i(entry), .read_data_o(last),
    .write_i(takes_o), .write_addr_i(entry_q), .write_data_i(report)
  );

  // The next frame can start before a result is out, so frames take turns between two banks.
  ram #(.Depth(2 << BeatWidth), .Width(DataWidth), .RamParity(RamParity)) u_beats (
    .clk_i, .rst_ni, .ram_error_o(ram_errors[1]), .ready_o(unused_ready),
    .read_i(step_q == ReadStart || step_q == ReadEnd),
    .read_addr_i({parsed_bank_q,
                  step_q == ReadStart ? place_q[9:BeatShift] : last_byte[9:BeatShift]}),
    .read_data_o(beat),
    .write_i(beat_i && !number_q[BeatWidth]),
    .write_addr_i({write_bank_q, number_q[BeatWidth-1:0]}), .write_data_i(tdata_i)
  );

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      step_q        <= Idle;
      number_q      <= '0;
      write_bank_q  <= 1'b0;
      parsed_bank_q <= 1'b1;
    end else begin
      if (beat_i && tlast_i)                   number_q <= '0;
      else if (beat_i && !number_q[BeatWidth]) number_q <= number_q + 1'b1;
      if (beat_i && tlast_i) write_bank_q <= !write_bank_q;
      if (parsed_i) parsed_bank_q <= !parsed_bank_q;
      unique case (step_q)
        Idle:      if (parsed_i && is_npm_i) step_q <= Judge;
        Judge:     step_q <= takes_o ? ReadStart : Idle;
        ReadStart: step_q <= ReadEnd;
        ReadEnd:   step_q <= Gather;
        Gather:    step_q <= Offer;
        default:   if (ready_i) step_q <= left_q == 6'd1 ? Idle : ReadStart;
      endcase
    end
  end

  // A record starts at 2 modulo 4, and can span two beats.
  logic [2*DataWidth-1:0] twice;
  logic [127:0]           rotated, record_q;  // byte 0 on top in the latter
  logic [7:0]             in_second;
  logic                   unused_bits;

  assign twice       = {beat, beat};
  assign rotated     = twice[{1'b0, place_q[BeatShift-1:2], 5'd16}+:128];
  assign unused_bits = ^{last_byte, record_q[111:80]};

  for (genvar word = 0; word < 8; word++) begin : gen_word
    assign in_second[word] = {1'b0, place_q[BeatShift-1:1]} >= BeatShift'(DataWidth / 16 - word);
  end

  always_ff @(posedge clk_i) begin
    if (step_q == ReadEnd || step_q == Gather) begin
      for (int word = 0; word < 8; word++) begin
        if (in_second[word] == (step_q == Gather)) begin
          record_q[16*(7-word)+:16] <= {rotated[16*word+:8], rotated[16*word+8+:8]};
        end
      end
    end
    if (parsed_i && is_npm_i) begin
      well_formed_q <= header_i[63:56] == 8'd1 && count != '0 && count <= 8'd32 &&
                       bytes_i == {4'd0, count, 4'd0} + 16'd24 && end_i <= 17'd1024;
      seq_q         <= header_i[47:32];
      switch_q      <= header_i[31:0];
      entry_q       <= entry;
      left_q        <= count[5:0];
      place_q       <= end_i[9:0] - {count[5:0], 4'd0};
    end else if (valid_o && ready_i) begin
      left_q  <= left_q - 1'b1;
      place_q <= place_q + 10'd16;
    end
  end

  // A flow that has nothing in the queue is not to blame for it, unless the queue drops.
  logic [31:0] depth_bytes;

  assign depth_bytes = record_q[31:0] == '0 ? '0 : record_q[63:32];

  always_comb begin
    event_o           = '0;
    event_o.kind      = record_pkg::EventNpm;
    event_o.pdcid     = record_q[127:112];
    event_o.probe     = 1'b1;
    event_o.npm_level = record_q[79:64] != '0 || depth_bytes > high_bytes_i ? 2'd3
                      : depth_bytes > low_bytes_i ? 2'd2 : 2'd1;
  end

`ifndef SYNTHESIS
  handshake_check #(.Width($bits(record_q))) u_record_check (
    .clk_i, .rst_ni, .valid_i(valid_o), .ready_i, .data_i(record_q)
  );

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (rst_ni) begin
      no_frame_while_busy: assert (!busy_o || !(beat_i || parsed_i));
    end
  end
`endif
endmodule
