// Gives the array a queued pair, a step a cycle, as soon as the one before has gone in and the rings have room for it.
// A pair takes a word of the rings for each row, and up to <{ SEGMENT_PES - 1 }> more until a segment's last PE has had its last row.
// The outputs come a cycle after their step. With first_o, the pair leaves its queue, and head_o is where its first row goes.
module <{ name }>_feeder (
  input  wire clk,
  input  wire restart_i,
  input  wire room_i,  // for one more pair in the array
  input  wire pair_valid_i,
  input  wire [<{ w.row_bits - 1 }>:0] rows_i,
  input  wire [<{ 2 * w.letter_bits }>:0] step_i,
  output reg  feeding_o,  // step_i is taken
  input  wire walked_i,  // the oldest pair needs its words no more
  input  wire [<{ w.row_bits - 1 }>:0] walked_rows_i,
  output reg  first_o, live_o,
  output reg  [<{ w.letter_bits - 1 }>:0] query_o, target_o,
  output reg  [<{ w.row_bits - 1 }>:0] head_o
);
  localparam SIGN = <{ w.row_bits + 1 }>;
  localparam [SIGN:0] RING = <{ s.ring }>;
  localparam [SIGN:0] EXTRA = <{ SEGMENT_PES }>;  // words that a pair takes beyond its rows, with the one being written

  // Running totals of ring words, which may wrap. claimed_q: those taken so far, and the next pair's EXTRA.
  // granted_q: the ring, and all that were given back. The next pair fits if spare_q is not negative.
  reg [SIGN:0] claimed_q, wanted_q, returned_q, granted_q, spare_q;
  reg [1:0] settled_q;  // wanted_q, and then spare_q, are this pair's
  reg may_begin_q, first_q;
  reg [<{ SEGMENT_PES - 2 }>:0] rows_q;  // which of the latest steps were rows

  wire is_end;
  wire [<{ w.letter_bits - 1 }>:0] query, target;
  assign {is_end, query, target} = step_i;
  wire is_row = feeding_o && !(&target);
<%- if w.local %>
  wire begins = may_begin_q && (!feeding_o || is_end);
<%- else %>
  // A PE needs to know whether it holds a letter until the last row has left it, so the next query comes a little later.
<%- if s.pause > 1 %>
  reg fed_q;
  always @(posedge clk) fed_q <= feeding_o;
<%- endif %>
  wire begins = may_begin_q && !feeding_o<% if s.pause > 1 %> && !fed_q<% endif %>;
<%- endif %>

  always @(posedge clk) begin
    wanted_q <= claimed_q + {2'd0, rows_i};
    spare_q <= granted_q - wanted_q;
    if (first_q) claimed_q <= wanted_q + EXTRA;
    returned_q <= walked_i ? {2'd0, walked_rows_i} + EXTRA : {(SIGN + 1){1'b0}};
    granted_q <= granted_q + returned_q;
    settled_q <= pair_valid_i && !(begins || first_q || first_o) ? {settled_q[0], 1'b1} : 2'd0;
    may_begin_q <= settled_q[1] && !spare_q[SIGN] && room_i && !begins;

    feeding_o <= begins || (feeding_o && !is_end);
    {first_o, first_q} <= {first_q, begins};
    {query_o, target_o} <= feeding_o ? {query, target} : {2{<{ self.no_letter() }>}};
    {live_o, rows_q} <= {is_row || |rows_q, rows_q[<{ SEGMENT_PES - 3 }>:0], is_row};
    if (live_o) head_o <= head_o + 1'b1;

    if (restart_i) begin
      {claimed_q, granted_q, returned_q} <= {EXTRA, RING, {(SIGN + 1){1'b0}}};
      {settled_q, may_begin_q, feeding_o, first_q, first_o, live_o, rows_q, head_o} <= <{ 6 + SEGMENT_PES + w.row_bits }>'d0;
    end
  end
endmodule
