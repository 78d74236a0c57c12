// Runs <{ jobs.len() }> jobs on <{ name }>, and holds its status and its output to the golden model's. It must refuse the last.
// The last line starts with PASS or FAIL. Each line of a .mem file is 64 bytes, the lowest address on the right.

// The memory behind one master. It takes a burst each way at a time, and stalls at random.
module <{ name }>_tb_memory #(
  parameter [63:0] BASE = 0,
  parameter LINES = 1,
  parameter SEED = 1
) (
  input  wire          clk,
  input  wire          rst_n,
  input  wire          arvalid,
  output reg           arready,
  input  wire [63:0]   araddr,
  input  wire [7:0]    arlen,
  output reg           rvalid,
  input  wire          rready,
  output reg  [<{ width - 1 }>:0]  rdata,
  output reg           rlast,
  input  wire          awvalid,
  output reg           awready,
  input  wire [63:0]   awaddr,
  input  wire [7:0]    awlen,
  input  wire          wvalid,
  output reg           wready,
  input  wire [<{ width - 1 }>:0]  wdata,
  input  wire [<{ width / 8 - 1 }>:0]   wstrb,
  input  wire          wlast,
  output reg           bvalid,
  input  wire          bready
);
  localparam BEAT_BYTES = <{ width / 8 }>;

  reg [511:0] lines [0:LINES-1];
  reg [511:0] line;
  reg [63:0] read_at, write_at;
  reg [8:0] reads_left, writes_left;
  reg [31:0] dice;
  integer seed = SEED, lane;

  task check_burst(input [63:0] address, input [7:0] len);
    if (address < BASE || address - BASE + (len + 1) * BEAT_BYTES > 64 * LINES) <{ name }>_tb.fail("a burst is out of range");
    else if (address[11:0] + (len + 1) * BEAT_BYTES > 4096) <{ name }>_tb.fail("a burst crosses 4 KiB");
  endtask

  always @(posedge clk) begin
    dice = $random(seed);
    if (rvalid && rready) rvalid <= 1'b0;
    if (arvalid && arready) begin
      check_burst(araddr, arlen);
      read_at = araddr - BASE;
      reads_left = arlen + 1;
    end else if (reads_left != 0 && (rready || !rvalid) && dice[1:0] != 0) begin
      rdata <= lines[read_at / 64] >> 8 * read_at[5:0];
      rlast <= reads_left == 1;
      rvalid <= 1'b1;
      read_at = read_at + BEAT_BYTES;
      reads_left = reads_left - 1;
    end
    arready <= reads_left == 0 && dice[2];

    if (bvalid && bready) bvalid <= 1'b0;
    if (awvalid && awready) begin
      check_burst(awaddr, awlen);
      write_at = awaddr - BASE;
      writes_left = awlen + 1;
    end
    if (wvalid && wready) begin
      if (wlast !== (writes_left == 1)) <{ name }>_tb.fail("WLAST is not on a burst's last beat");
      line = lines[write_at / 64];
      for (lane = 0; lane < BEAT_BYTES; lane = lane + 1)
        if (wstrb[lane]) line[8 * (write_at[5:0] + lane) +: 8] = wdata[8 * lane +: 8];
      lines[write_at / 64] = line;
      write_at = write_at + BEAT_BYTES;
      writes_left = writes_left - 1;
      bvalid <= writes_left == 0;
    end
    awready <= writes_left == 0 && !bvalid && dice[3];
    wready <= writes_left != 0 && dice[5:4] != 0;

    if (!rst_n) begin
      {arready, rvalid, awready, wready, bvalid} <= 5'd0;
      {reads_left, writes_left} = 18'd0;
    end
  end

  // So that no job passes on what the one before it wrote.
  task scramble;
    integer at;
    for (at = 0; at < LINES; at = at + 1) lines[at] = {16{$random(seed)}};
  endtask

  task load(input [63:0] address, input integer first, input integer count);
    integer at;
    for (at = 0; at < count; at = at + 1) lines[(address - BASE) / 64 + at] = <{ name }>_tb.inputs[first + at];
  endtask

  task compare(input [63:0] address, input integer first, input integer count);
    integer at;
    reg [511:0] found;
    for (at = 0; at < count; at = at + 1) begin
      found = lines[(address - BASE) / 64 + at] & <{ name }>_tb.mask[first + at];
      if (found !== <{ name }>_tb.expected[first + at]) begin
        $display("line %0d of expected.mem is %h", first + at + 1, <{ name }>_tb.expected[first + at]);
        $display("but address %h holds %h", address + 64 * at, found);
        <{ name }>_tb.fail("the output is wrong");
      end
    end
  endtask
endmodule

module <{ name }>_tb;
<%- for register in interface.registers() %>
  localparam [11:0] <{ register.name.to_uppercase() }>_AT = 12'h<{ "{:03x}"|format(register.offset) }>;
<%- endfor %>

  reg [511:0] inputs [0:<{ vectors.inputs.len() - 1 }>];
  reg [511:0] expected [0:<{ vectors.expected.len() - 1 }>];
  reg [511:0] mask [0:<{ vectors.expected.len() - 1 }>];

  reg ap_clk = 1'b0, ap_rst_n = 1'b0;
  always #2 ap_clk = !ap_clk;
<% for pin in pins %>
  <% if pin.is_input && pin.name.starts_with("s_") %>reg  [<{ pin.bits - 1 }>:0] <{ pin.name }> = 0;<% else %>wire [<{ pin.bits - 1 }>:0] <{ pin.name }>;<% endif %>
<%- endfor %>

  <{ name }> kernel (
    .ap_clk(ap_clk), .ap_rst_n(ap_rst_n), .interrupt()
<%- for pin in pins %>,
    .<{ pin.name }>(<{ pin.name }>)
<%- endfor %>
  );
<%- for m in masters %>

  assign {<{ m }>_rid, <{ m }>_rresp, <{ m }>_bid, <{ m }>_bresp} = 6'd0;
  <{ name }>_tb_memory #(.BASE(64'h<{ "{:x}"|format(self::base(*loop.index0)) }>), .LINES(<{ lines }>), .SEED(<{ loop.index }>)) memory<{ loop.index0 }> (
    .clk(ap_clk), .rst_n(ap_rst_n),
    .arvalid(<{ m }>_arvalid), .arready(<{ m }>_arready), .araddr(<{ m }>_araddr), .arlen(<{ m }>_arlen),
    .rvalid(<{ m }>_rvalid), .rready(<{ m }>_rready), .rdata(<{ m }>_rdata), .rlast(<{ m }>_rlast),
    .awvalid(<{ m }>_awvalid), .awready(<{ m }>_awready), .awaddr(<{ m }>_awaddr), .awlen(<{ m }>_awlen),
    .wvalid(<{ m }>_wvalid), .wready(<{ m }>_wready), .wdata(<{ m }>_wdata), .wstrb(<{ m }>_wstrb),
    .wlast(<{ m }>_wlast), .bvalid(<{ m }>_bvalid), .bready(<{ m }>_bready)
  );
<%- endfor %>

  reg failed = 1'b0;
  task fail(input [8*64-1:0] cause);
    begin
      if (!failed) $display("FAIL: %0s", cause);
      failed = 1'b1;
`ifdef __ICARUS__
      $finish_and_return(1);
`else
      $finish;
`endif
    end
  endtask

  reg [63:0] cycle = 0, deadline = <{ HANG_MARGIN }>;
  always @(posedge ap_clk) begin
    cycle <= cycle + 1;
    if (cycle > deadline) fail("the kernel hangs");
  end

  task write_register(input [11:0] offset, input [31:0] value);
    begin
      {s_axi_control_awaddr, s_axi_control_wdata, s_axi_control_wstrb} <= {offset, value, 4'hf};
      {s_axi_control_awvalid, s_axi_control_wvalid, s_axi_control_bready} <= 3'b111;
      @(posedge ap_clk);
      while (s_axi_control_bvalid !== 1'b1) begin
        if (s_axi_control_awready) s_axi_control_awvalid <= 1'b0;
        if (s_axi_control_wready) s_axi_control_wvalid <= 1'b0;
        @(posedge ap_clk);
      end
    end
  endtask

  task write_pointer(input [11:0] offset, input [63:0] address);
    begin
      write_register(offset, address[31:0]);
      write_register(offset + 12'd4, address[63:32]);
    end
  endtask

  task read_register(input [11:0] offset, output [31:0] value);
    begin
      {s_axi_control_araddr, s_axi_control_arvalid, s_axi_control_rready} <= {offset, 2'b11};
      @(posedge ap_clk);
      while (s_axi_control_rvalid !== 1'b1) begin
        if (s_axi_control_arready) s_axi_control_arvalid <= 1'b0;
        @(posedge ap_clk);
      end
      value = s_axi_control_rdata;
    end
  endtask

  task check_register(input [11:0] offset, input [31:0] golden);
    reg [31:0] found;
    begin
      read_register(offset, found);
      if (found !== golden) begin
        $display("register %h holds %h, and should hold %h", offset, found, golden);
        fail("a register is wrong");
      end
    end
  endtask

  integer job = 0;
  task begin_job(input [63:0] most_cycles);
    begin
      job = job + 1;
      $display("job %0d of <{ jobs.len() }>", job);
      deadline = cycle + <{ HANG_FACTOR }> * most_cycles + <{ HANG_MARGIN }>;
<%- for m in masters %>
      memory<{ loop.index0 }>.scramble;
<%- endfor %>
    end
  endtask

  task run;
    reg [31:0] control;
    begin
      write_register(CONTROL_AT, 32'd1);
      control = 32'd0;
      while (control[1] !== 1'b1) read_register(CONTROL_AT, control);
    end
  endtask

  // The vectors are in the folder that the simulator runs in, or in its sim/.
  task read_vectors;
    integer file;
    begin
      file = $fopen("input.mem", "r");
      if (file != 0) begin
        $fclose(file);
        $readmemh("input.mem", inputs);
        $readmemh("expected.mem", expected);
        $readmemh("mask.mem", mask);
      end else begin
        $readmemh("sim/input.mem", inputs);
        $readmemh("sim/expected.mem", expected);
        $readmemh("sim/mask.mem", mask);
      end
      if (^{inputs[<{ vectors.inputs.len() - 1 }>], expected[<{ vectors.expected.len() - 1 }>], mask[<{ vectors.expected.len() - 1 }>]} === 1'bx) fail("a .mem file is missing or cut off");
    end
  endtask

  initial begin
    read_vectors;
    repeat (8) @(posedge ap_clk);
    ap_rst_n <= 1'b1;
    repeat (4) @(posedge ap_clk);
<%- for register in interface.registers() %>
<%- if let Role::Identity(value) = register.role %>
    check_register(<{ register.name.to_uppercase() }>_AT, 32'h<{ "{:x}"|format(value) }>);
<%- endif %>
<%- endfor %>
<%- for steps in jobs %>
<% for step in steps %>
    <{ step }>;
<%- endfor %>
<%- endfor %>

    if (!failed) $display("PASS: <{ jobs.len() }> jobs in %0d cycles", cycle);
    $finish;
  end
endmodule
