// A reader hands over exactly count_i items, holds each until it is taken, is idle exactly from the last one on,
// and has room for every beat that it asked for.
`include "stream.vh"
(* hierconn *) wire [15:0] \buffer.f_count ;
assign {f_item, f_beat} = {valid_o && ready_i, push_i};
// Beats that have not yet left the buffer: all of them, and those that were granted. Solvers are slow on long sums.
reg [F_BITS-1:0] f_beats;
reg [`CREDIT_BITS-1:0] f_claimed;

always @(posedge clk) begin
  f_beats <= rst ? 0 : start_i ? f_all_beats : f_beats - credit;
  f_claimed <= rst ? 0 : f_claimed + (grant_i ? len_o + 1 : 0) - credit;
  if (f_steady && $past(valid_o && !ready_i)) assert (valid_o && $stable(data_o));
end

always @* if (f_live) begin
  // The port brings only beats that were granted. It flags the transfer's last, and the FIFO keeps that flag with its
  // beat: both have proofs of their own.
  if (push_i) `GIVEN(f_owed != 0);
  if (beat_valid) assume (beat_final == (f_beats == 1));

  assert (idle_o == (f_items == 0 && !\bursts.f_busy ));
  if (f_starting) assert (f_claimed == 0 && !valid_o);
  assert (f_claimed + \bursts.f_credits == `WORDS);
  assert (f_claimed == f_owed + \buffer.f_count + 0);
  assert (f_beats == f_claimed + \bursts.f_beats + 0);
  if (valid_o) assert (f_items != 0 && item_final == (f_items == 1));
end

wire [F_BITS-1:0] f_to_make = f_items - valid_o;
`ifdef NARROW
(* hierconn *) wire [$clog2(`ITEMS)-1:0] \items.index_q , \items.final_index_q ;
(* hierconn *) wire \items.at_top_q , \items.dropping_q ;
wire [F_BITS-1:0] f_last = f_to_make + \items.index_q - 1;  // the last item's place, from this beat's first
always @* if (f_live) begin
  assert (\items.at_top_q == &\items.index_q );
  if (\items.dropping_q ) assert (valid_o && f_to_make == 0 && f_beats == 1 && beat_valid);
  else if (f_to_make == 0) assert (f_beats == 0 && \items.index_q == 0);
  else assert (f_last / `ITEMS + 1 == f_beats && f_last % `ITEMS == \items.final_index_q );
  if (\items.index_q != 0) assert (beat_valid);
end
`elsif WIDE
(* hierconn *) wire [$clog2(`BEATS)-1:0] \items.index_q ;
always @* if (f_live) begin
  assert (f_beats + \items.index_q == f_to_make * `BEATS);
  if (valid_o) assert (\items.index_q == 0);
end
`else
always @* if (f_live) assert (f_beats == f_items);
`endif
