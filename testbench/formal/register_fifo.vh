`include "fifo_order.vh"
always @* if (f_live) begin
  if (push_i && !rst) `GIVEN(f_count < DEPTH);
  assert (f_count == valid_q[0] + (DEPTH == 2 && valid_o));
  if (f_following && f_ahead == valid_o) assert (words_q[WIDTH-1:0] == f_word);
end
