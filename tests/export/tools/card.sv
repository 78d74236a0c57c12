// The kernel `TOP behind a conversation on standard input and output, for stand_in.rs. Numbers are hexadecimal.
//
//   write OFFSET VALUE | read OFFSET 0 | run 0 0     each answered by "ok VALUE"
//
// During a run, "load PORT ADDRESS" asks for a beat, and "store PORT ADDRESS BEAT" gives one.
`define STDIN 32'h8000_0000

module memory #(parameter PORT = 0) (
  input clk, arvalid, awvalid, wvalid, wlast,
  input [63:0] araddr, awaddr,
  input [7:0] arlen,
  input [`WIDTH-1:0] wdata,
  output arready, awready,
  output reg rvalid, rlast, wready, bvalid,
  output reg [`WIDTH-1:0] rdata
);
  reg [63:0] read_at, write_at;
  reg [8:0] reads_left = 0;
  reg [`WIDTH-1:0] beat;
  initial {rvalid, rlast, wready, bvalid} = 0;
  assign arready = reads_left == 0;
  assign awready = !wready;

  // The kernel is always ready for R and B.
  always @(posedge clk) begin
    {rvalid, rlast} <= {reads_left != 0, reads_left == 1};
    if (arvalid && arready) {read_at, reads_left} <= {araddr, arlen + 9'd1};
    if (reads_left != 0) begin
      $display("load %h %h", PORT, read_at);
      $fflush;
      if ($fscanf(`STDIN, "%h", beat) != 1) $finish;
      {rdata, read_at, reads_left} <= {beat, read_at + 64'(`WIDTH / 8), reads_left - 9'd1};
    end
    bvalid <= wready && wvalid && wlast;
    if (awvalid && awready) {write_at, wready} <= {awaddr, 1'b1};
    if (wready && wvalid) begin
      $display("store %h %h %h", PORT, write_at, wdata);
      {write_at, wready} <= {write_at + 64'(`WIDTH / 8), !wlast};
    end
  end
endmodule

`define MEMORY(n) \
  wire [63:0] araddr``n, awaddr``n; \
  wire [7:0] arlen``n; \
  wire [`WIDTH-1:0] rdata``n, wdata``n; \
  wire arvalid``n, arready``n, rvalid``n, rlast``n, awvalid``n, awready``n, wvalid``n, wready``n, wlast``n, bvalid``n; \
  memory #(n) memory``n (clk, arvalid``n, awvalid``n, wvalid``n, wlast``n, araddr``n, awaddr``n, arlen``n, wdata``n, \
    arready``n, awready``n, rvalid``n, rlast``n, wready``n, bvalid``n, rdata``n);

`define MASTER(m, n) \
  .m``_arvalid(arvalid``n), .m``_arready(arready``n), .m``_araddr(araddr``n), .m``_arlen(arlen``n), \
  .m``_rvalid(rvalid``n), .m``_rdata(rdata``n), .m``_rlast(rlast``n), .m``_rresp(2'd0), \
  .m``_awvalid(awvalid``n), .m``_awready(awready``n), .m``_awaddr(awaddr``n), .m``_wvalid(wvalid``n), \
  .m``_wready(wready``n), .m``_wdata(wdata``n), .m``_wlast(wlast``n), .m``_bvalid(bvalid``n), .m``_bresp(2'd0),

module card;
  reg clk = 0, rst_n = 0, writing = 0, reading = 0;
  reg [11:0] offset;
  reg [31:0] value;
  reg [39:0] verb;
  wire write_taken, read_taken, written, answered;
  wire [31:0] answer;
  always #1 clk = !clk;

  `MEMORY(0)
  `MEMORY(1)
  `TOP kernel (
    `MASTER(m_axi_gmem0, 0)
`ifdef SECOND_PORT
    `MASTER(m_axi_gmem1, 1)
`endif
    .s_axi_control_awvalid(writing), .s_axi_control_awaddr(offset), .s_axi_control_awready(write_taken),
    .s_axi_control_wvalid(writing), .s_axi_control_wdata(value), .s_axi_control_wstrb(4'hf),
    .s_axi_control_bvalid(written), .s_axi_control_bready(1'b1),
    .s_axi_control_arvalid(reading), .s_axi_control_araddr(offset), .s_axi_control_arready(read_taken),
    .s_axi_control_rvalid(answered), .s_axi_control_rdata(answer), .s_axi_control_rready(1'b1),
    .ap_clk(clk), .ap_rst_n(rst_n)
  );

  task access(input is_write);
    {writing, reading} <= {is_write, !is_write};
    do begin
      @(posedge clk);
      if (write_taken || read_taken) {writing, reading} <= 0;
    end while (!written && !answered);
    if (!is_write) value = answer;
  endtask

  initial begin
    repeat (8) @(posedge clk);
    rst_n <= 1;
    repeat (4) @(posedge clk);
    while ($fscanf(`STDIN, "%s %h %h", verb, offset, value) == 3) begin
      if (verb == "run") value = 1;
      access(verb != "read");
      if (verb == "run") do access(0); while (!value[1]);
      $display("ok %h", value);
      $fflush;
    end
    $finish;
  end
endmodule
