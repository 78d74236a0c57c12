// A writer takes exactly count_i items, makes exactly the beats that it asks bursts for, has each beat ready when the
// port pops it, never overflows, and is idle only once the last response has come.
`include "stream.vh"
(* hierconn *) wire [`ITEMS-1:0] \pack.slot_q ;
reg [$clog2(`ITEMS):0] f_packed;  // items in the word that is being filled
reg f_unanswered;  // the final burst was granted, and its response has not come
reg [8:0] f_just_granted;
reg [1:0] f_started;
reg [F_BITS-1:0] f_to_credit;  // beats
assign f_beat = pop_i;

always @(posedge clk) begin
  if (f_item) f_packed <= f_items == 1 ? 0 : (f_packed + 1) % `ITEMS;
  f_unanswered <= (grant_i && final_o) || (f_unanswered && !stored_i);
  f_just_granted <= grant_i ? len_o + 1 : 0;
  f_started <= {f_started[0], start_i};
  f_to_credit <= start_i ? f_all_beats : f_to_credit - (credit ? `BEATS : 0);
  if (rst) {f_packed, f_unanswered, f_just_granted, f_started, f_to_credit} <= 0;
end

// f_allowed is how many more items the core may bring without a further ready_o.
`ifdef SLACK
reg [7:0] f_slack;
wire [7:0] f_allowed = ready_o ? `SLACK + 1 : f_slack;
assign f_item = valid_i;
always @(posedge clk) f_slack <= rst || f_allowed == 0 ? 0 : f_allowed - 1;
always @* if (f_live) begin
  if (valid_i) `GIVEN(f_allowed != 0 && f_items != 0 && f_started == 0);
  assert (f_slack <= `SLACK);
end
`else
wire [7:0] f_allowed = ready_o;
assign f_item = valid_i && ready_o;
always @* if (f_live && ready_o) assert (f_items != 0 && f_started == 0);
`endif

`ifdef TALLY
(* hierconn *) wire [$bits(count_i):0] \tally.f_left ;
(* hierconn *) wire \tally.negating_q , \tally.opening_q ;
always @* if (f_live) assert (\tally.f_left == f_items && {\tally.opening_q , \tally.negating_q } == f_started);
`endif

// f_words have been credited and are still held, whole or in part.
`ifdef UNBUFFERED
wire [15:0] f_words = word_valid && credited_q;
always @* if (f_live) assert (word_valid ? !ready_o : !(credited_q && f_steady));
`else
(* hierconn *) wire [15:0] \buffer.f_count ;
(* hierconn *) wire [$clog2(`WORDS):0] \buffer.f_stored ;
wire [15:0] f_words = \buffer.f_count ;
wire [15:0] f_coming = (f_packed + f_allowed + `ITEMS - 1) / `ITEMS;
always @* if (f_live && f_items != 0) assert (\buffer.f_stored + word_valid + f_coming <= `WORDS);
always @* if (f_live) assert (\buffer.f_stored + word_valid <= `WORDS);
`endif

`ifdef WIDE
(* hierconn *) wire [$clog2(`BEATS)-1:0] \beats.index_q ;
(* hierconn *) wire \beats.at_top_q , \beats.dropping_q ;
wire [15:0] f_held = f_words * `BEATS - \beats.index_q + unused_beat_valid;
always @* if (f_live) begin
  assert (\beats.at_top_q == &\beats.index_q && !\beats.dropping_q );
  if (\beats.index_q != 0) assert (held_valid && unused_beat_valid);
end
wire [15:0] f_uncredited = credit ? `BEATS : 0;
`else
wire [15:0] f_held = f_words;
wire [15:0] f_uncredited = credit;
`endif
wire [F_BITS-1:0] f_to_make = (f_items + f_packed + `ITEMS - 1) / `ITEMS * `BEATS;

always @* if (f_live) begin
  // The port pops only beats that it granted at least two cycles ago, and answers after the last.
  if (pop_i) `GIVEN(f_owed > f_just_granted);
  if (stored_i) `GIVEN(f_unanswered && f_owed == 0);

  if (f_owed > f_just_granted) assert (unused_beat_valid);
  assert (idle_o == !(\bursts.f_busy || f_unanswered) && !(\bursts.f_busy && f_unanswered));
  assert (f_to_credit == f_uncredited + f_to_make);
  assert (\bursts.f_beats == \bursts.f_credits + f_to_credit + 0);
  assert (f_held == \bursts.f_credits + f_owed && f_owed <= f_held);
  assert (f_packed < `ITEMS && \pack.slot_q == 1 << f_packed);
  if (f_items == 0 || word_valid) assert (f_packed == 0);
  assert (f_started == {\bursts.placing_q , \bursts.negating_q });
  if (f_starting) assert (f_owed == 0 && f_words == 0 && !word_valid && f_packed == 0);
  if (idle_o) assert (f_owed == 0 && f_started == 0);
end
