// The slave keeps AXI4-Lite's rules and answers each request once and soon. Registers hold what was written under
// the strobes, a done is never lost, and the core's arguments change only when they are captured.
// `POINTER and `POINTER_OUT are the argument at 0x10.
`include "clocked.vh"
reg [1:0] f_writes, f_reads;  // taken and not yet answered
reg [11:2] f_read_at;
reg [2:0] f_read_age;
reg [31:0] f_pointer, f_pointer_then;
reg f_done_untold;
wire f_write = awvalid && awready;
wire f_writes_start = f_write && awaddr[11:2] == 0 && wstrb[0] && wdata[0];
wire f_samples_control = f_read_age == 1 && f_read_at == 0;

integer f_lane;
always @(posedge clk) begin
  f_writes <= f_writes + f_write - (bvalid && bready);
  f_reads <= f_reads + (arvalid && arready) - (rvalid && rready);
  f_read_age <= arready ? 1 : f_read_age == 1 ? 2 : 0;
  if (arready) f_read_at <= araddr[11:2];
  if (f_read_age == 1) f_pointer_then <= f_pointer;
  for (f_lane = 0; f_lane < 4; f_lane = f_lane + 1)
    if (f_write && awaddr[11:2] == 4 && wstrb[f_lane]) f_pointer[8*f_lane +: 8] <= wdata[8*f_lane +: 8];
  f_done_untold <= finished_i || (f_done_untold && !f_samples_control);
  if (rst) {f_writes, f_reads, f_read_age, f_pointer, f_done_untold} <= 0;

  if (f_live && !f_steady) assert (!bvalid && !rvalid && !awready && !arready && !interrupt_o && !ap_start_o);
  if (f_steady) begin
    if ($past(awvalid && !awready)) `GIVEN(awvalid && $stable(awaddr));
    if ($past(wvalid && !wready)) `GIVEN(wvalid && $stable({wdata, wstrb}));
    if ($past(arvalid && !arready)) `GIVEN(arvalid && $stable(araddr));

    if ($past(bvalid && !bready)) assert (bvalid);
    if ($past(rvalid && !rready)) assert (rvalid && $stable(rdata));
    if ($past(awvalid && wvalid && !awready && f_writes == 0)) assert (awready);
    if ($past(arvalid && !arready && f_reads == 0)) assert (arready);
    if (!$past(capture_i)) assert ($stable(`POINTER_OUT));
    assert (ap_start_o == $past(f_writes_start || (finished_i ? auto_restart_q : ap_start_o)));
    assert (interrupt_o == $past(gier_q && isr_q != 0));
    if ($past(f_read_age == 2) && f_read_at == 0) assert (rdata[1] == $past(f_done_untold, 2));
  end
end

always @* if (f_live) begin
  assert (awready == wready && (!awready || !bvalid));
  assert (f_writes == bvalid && f_reads == (f_read_age != 0) + rvalid && f_reads + arready <= 1);
  if (rvalid && f_read_at == 4) assert (rdata == f_pointer_then);
  if (rvalid && f_read_at == 'h40) assert (rdata == "GLDH");
  if (rvalid && f_read_at >= 'h80) assert (rdata == 0);
  assert (`POINTER[31:0] == f_pointer && ap_done_q == f_done_untold);
  `COVER(rvalid && f_read_at == 4 && rdata == 32'h00c0ff00);
  `COVER(rvalid && f_read_at == 0 && rdata[2:0] == 3'b110);
  `COVER(interrupt_o);
end
