// What every module with a reset shares. Ghost state is named f_*. `GIVEN is a module's assumption: it is assumed
// when the module is a proof's top, and proved of its surroundings when it is not.
reg f_live = 1'b0;  // the first reset is over; more may come at any time
reg f_steady = 1'b0;  // and there was none in the last cycle, so $past means something
always @(posedge clk) begin
  f_live <= 1'b1;
  f_steady <= f_live && !rst;
end
always @* if (!f_live) `GIVEN(rst);
