// Nothing is lost, room_o keeps its promise, and a word is on offer two cycles after its push (three in block RAM).
`include "fifo_order.vh"
localparam F_DEPTH = 1 << ADDRESS_BITS;
(* keep *) wire [ADDRESS_BITS:0] f_stored = level_q + 1'b1;
reg [1:0] f_pushed;
`ifdef BLOCK_RAM
wire [1:0] f_staged = valid_o + word_valid_q;
wire [1:0] f_on_the_way = f_pushed[0] + f_pushed[1];
always @* if (f_live && f_following && word_valid_q && f_ahead == valid_o) assert (word_q == f_word);
always @* if (f_live && !word_valid_q) assert (f_stored <= f_pushed[0]);
`else
wire [1:0] f_staged = valid_o;
wire [1:0] f_on_the_way = f_pushed[0];
`endif
wire [ADDRESS_BITS-1:0] f_place = head_q + f_ahead - f_staged;

always @(posedge clk) begin
  f_pushed <= {f_pushed[0], push_i};
  if (f_steady && room_o) assert ($past(f_stored) <= F_DEPTH - (1 << MARGIN_BITS));
end

always @* if (f_live) begin
  if (push_i && !rst) `GIVEN(f_stored < F_DEPTH);
  assert (f_stored <= F_DEPTH);
  assert (f_count == f_stored + f_staged);
  assert (tail_q == head_q + f_stored[ADDRESS_BITS-1:0]);
  if (f_following && f_ahead >= f_staged) assert (words[f_place] == f_word);
  if (!valid_o) assert (f_count <= f_on_the_way);
  if (push_i && fetch && !rst) assert (head_q != tail_q);
  `COVER(f_stored == F_DEPTH && !room_o);
end
