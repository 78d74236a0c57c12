// final_o marks exactly the last of count_i items.
`include "clocked.vh"
(* keep *) reg [COUNT_BITS:0] f_left;
always @(posedge clk) f_left <= rst ? 0 : start_i ? count_i : f_left - take_i;

always @* if (f_live) begin
  if (start_i && !rst) `GIVEN(f_left == 0 && !negating_q && !opening_q);
  if (take_i && !rst) `GIVEN(open_q);
  if (open_q) assert (final_o == (f_left == 1));

  assert (!f_left[COUNT_BITS] && !(negating_q && opening_q));
  assert (open_q == (f_left != 0 && !negating_q && !opening_q));
  if (negating_q) assert (tally_q == ~f_left);
  if (opening_q) assert (tally_q == -f_left);
  if (open_q) assert (tally_q + f_left == {{COUNT_BITS{1'b0}}, 1'b1});
end
