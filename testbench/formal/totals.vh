// A drained count is added to its bin, and a sum that does not fit is an error until the next job. No simulation is
// long enough to show the second.
(* hierconn *) wire [BIN_BITS-1:0] \ram.f_bin ;
(* hierconn *) wire [BITS-1:0] \ram.f_word ;
reg [4:1] f_drains = 0, f_clears = 0, f_any_clears = 0;
reg [BITS:0] f_sum;
reg f_wrapped = 1'b0;
reg [2:0] f_age = 0;  // the pipeline has no reset
wire f_drain = drain_i && bin_i == \ram.f_bin && f_age[2];

always @(posedge clk) begin
  {f_drains, f_clears, f_any_clears} <= {f_drains[3:1], f_drain, f_clears[3:1], clear_i, f_any_clears[3:1], drain_i && clear_i};
  if (f_drains[2]) f_sum <= f_clears[2] ? 0 : {1'b0, \ram.f_word } + count_i;
  f_wrapped <= !f_any_clears[3] && (f_wrapped || (f_drains[3] && f_sum[BITS]));
  f_age <= f_age + !f_age[2];
end

always @* begin
  `GIVEN(sending_q == 0 && !report_i && (f_age[2] || !drain_i));
  if (f_drain) `GIVEN(f_drains == 0);
  if (f_drains[4]) assert (\ram.f_word == f_sum[BITS-1:0]);
  if (f_wrapped) assert (overflow_o && f_age[2]);
  `COVER(f_wrapped);
end
