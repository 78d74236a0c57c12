// The AXI4-Lite slave behind the register map at the top of this file, with the ap_ctrl_hs protocol.
// One access of each kind at a time. Unmapped offsets read as 0 and ignore writes; every response is OKAY.
module <{ name }>_control (
  input  wire          clk,
  input  wire          rst,
  input  wire          awvalid,
  output wire          awready,
  input  wire [11:0]   awaddr,
  input  wire          wvalid,
  output wire          wready,
  input  wire [31:0]   wdata,
  input  wire [3:0]    wstrb,
  output reg           bvalid,
  input  wire          bready,
  input  wire          arvalid,
  output reg           arready,
  input  wire [11:0]   araddr,
  output reg           rvalid,
  input  wire          rready,
  output reg  [31:0]   rdata,
  output reg           interrupt_o,
  output reg           ap_start_o,
  input  wire          capture_i,   // pulse: copy the arguments to their outputs
  input  wire          finished_i,  // pulse: the run is over
<%- for argument in arguments %>
  output reg  <{ self::column(*argument.bits) }> <{ argument.name }>_o,
<%- endfor %>
  input  wire [31:0]   status_i,
  input  wire [63:0]   cycles_i,
  input  wire [63:0]   bytes_read_i,
  input  wire [63:0]   bytes_written_i
);
<%- for register in registers %>
  localparam [11:0] <{ register.name.to_uppercase() }>_AT = 12'h<{ "{:03x}"|format(register.offset) }>;
<%- endfor %>

  reg ap_done_q, auto_restart_q, gier_q;
  reg [1:0] ier_q, isr_q;
<%- for argument in arguments %>
  reg [<{ argument.bits - 1 }>:0] <{ argument.name }>_q;
<%- endfor %>
  wire unused_byte_offsets = &{awaddr[1:0], araddr[1:0]};

  // A write waits for both AW and W, takes them together, and lands in that cycle from registered copies.
  reg writing_q;
  reg [3:0] strobes_q;  // zero unless a write lands on the first <{ 2u32.pow(*writable_bits) }> bytes, which hold all that can be written
  reg [<{ writable_bits - 1 }>:2] write_word_q;
  reg [31:0] wdata_q;
  wire write_offered = awvalid && wvalid && !writing_q && !bvalid;
  wire [11:0] write_at = {<{ 12 - writable_bits }>'d0, write_word_q, 2'd0};
  assign awready = writing_q;
  assign wready = writing_q;

  always @(posedge clk) begin
    writing_q <= write_offered;
    strobes_q <= wstrb & {4{write_offered && awaddr[11:<{ writable_bits }>] == <{ 12 - writable_bits }>'d0}};
    write_word_q <= awaddr[<{ writable_bits - 1 }>:2];
    wdata_q <= wdata;
    bvalid <= writing_q || (bvalid && !bready);
    if (rst) {writing_q, strobes_q, bvalid} <= 6'd0;
  end

  always @(posedge clk) begin
<%- for argument in arguments %>
<%- for byte in argument.bytes() %>
    if (write_at == <{ byte.word }> && strobes_q[<{ byte.lane }>]) <{ argument.name }>_q<{ byte.bits }> <= wdata_q<{ byte.lane_bits }>;
<%- endfor %>
<%- endfor %>
    if (rst) begin
<%- for argument in arguments %>
      <{ argument.name }>_q <= <{ argument.bits }>'d0;
<%- endfor %>
    end
    // The core sees a copy, so the host may load the next run's arguments during this one.
    if (capture_i) begin
<%- for argument in arguments %>
      <{ argument.name }>_o <= <{ argument.name }>_q;
<%- endfor %>
    end
  end

  // A read takes three steps: the address, a word from each half of the map, then one of the two.
  reg selecting_q, answering_q;
  reg [11:2] read_word_q;
  reg [31:0] writable_q, read_only_q;
  wire [11:0] writable_at = {<{ 12 - writable_bits }>'d0, read_word_q[<{ writable_bits - 1 }>:2], 2'd0};
  wire [11:0] read_only_at = {4'd1, read_word_q[7:2], 2'd0};
  reg reading_control_q;

  always @(posedge clk) begin
    arready <= arvalid && !(arready || selecting_q || answering_q || rvalid);
    selecting_q <= arready;
    answering_q <= selecting_q;
    rvalid <= answering_q || (rvalid && !rready);
    if (arready) read_word_q <= araddr[11:2];
    reading_control_q <= arready && {araddr[11:2], 2'd0} == CONTROL_AT;
    case (writable_at)
      CONTROL_AT: writable_q <= {24'd0, auto_restart_q, 3'd0, finished_i, !ap_start_o, ap_done_q, ap_start_o};
      GIER_AT: writable_q <= {31'd0, gier_q};
      IER_AT: writable_q <= {30'd0, ier_q};
      ISR_AT: writable_q <= {30'd0, isr_q};
<%- for (at, value) in writable_words %>
      <{ at }>: writable_q <= <{ value }>;
<%- endfor %>
      default: writable_q <= 32'd0;
    endcase
    case (read_only_at)
<%- for (at, value) in read_only_words %>
      <{ at }>: read_only_q <= <{ value }>;
<%- endfor %>
      default: read_only_q <= 32'd0;
    endcase
<%- if writable_bits == 8 %>
    if (answering_q) rdata <= read_word_q[8] ? read_only_q : writable_q;
    if (rst || (answering_q && read_word_q[11:9] != 3'd0)) rdata <= 32'd0;
<%- else %>
    if (answering_q) rdata <= read_word_q[9:8] == 2'd1 ? read_only_q : writable_q;
    if (rst || (answering_q && read_word_q[11:10] != 2'd0)) rdata <= 32'd0;
<%- endif %>
    if (rst) {arready, selecting_q, answering_q, rvalid} <= 4'd0;
  end

  // ap_start stays set for the whole run, so a start while busy changes nothing.
  wire [1:0] toggled = write_at == ISR_AT && strobes_q[0] ? wdata_q[1:0] : 2'd0;

  always @(posedge clk) begin
    if (finished_i) ap_start_o <= auto_restart_q;
    if (write_at == CONTROL_AT && strobes_q[0]) begin
      if (wdata_q[0]) ap_start_o <= 1'b1;
      auto_restart_q <= wdata_q[7];
    end
    if (write_at == GIER_AT && strobes_q[0]) gier_q <= wdata_q[0];
    if (write_at == IER_AT && strobes_q[0]) ier_q <= wdata_q[1:0];
    ap_done_q <= finished_i || (ap_done_q && !reading_control_q);
    isr_q <= (isr_q ^ toggled) | (ier_q & {2{finished_i}});
    interrupt_o <= gier_q && |isr_q;
    if (rst) {ap_start_o, ap_done_q, auto_restart_q, gier_q, ier_q, isr_q, interrupt_o} <= 9'd0;
  end
endmodule
