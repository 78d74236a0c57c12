// Words leave a FIFO in the order in which they came, unchanged, and an offered word waits to be taken.
// The solver picks any one word to follow; the FIFO's own file says where that word must be.
`include "clocked.vh"
`ifdef COUNTS_ONLY
wire f_pick = 1'b0;
`else
(* anyseq *) wire f_pick;
`endif
(* keep *) reg [15:0] f_count, f_ahead;
(* keep *) reg f_following;
(* keep *) reg [WIDTH-1:0] f_word;
wire f_pop = valid_o && ready_i;

always @(posedge clk) begin
  f_count <= f_count + push_i - f_pop;
  if (f_following && f_pop) {f_following, f_ahead} <= {f_ahead != 0, f_ahead - 16'd1};
  if (!f_following && f_pick && push_i) {f_following, f_ahead, f_word} <= {1'b1, f_count - f_pop, data_i};
  if (rst) {f_count, f_following} <= 0;
  if (f_steady && $past(valid_o && !ready_i)) assert (valid_o && $stable(data_o));
end

always @* if (f_live) begin
  if (valid_o) assert (f_count != 0);
`ifdef COUNTS_ONLY
  assert (!f_following);
`endif
  if (f_following) assert (f_ahead < f_count);
  if (f_following && f_ahead == 0 && valid_o) assert (data_o == f_word);
  `COVER(f_following && f_ahead == 0 && f_pop && f_count > 1 && f_word == 8'h5a);
end
