// What readers and writers share. `ITEMS is the items in a beat and `BEATS the beats in an item; one of them is 1.
// Counts stay below 2^12, which is 8 times the deepest buffer. Only bursts and tally see a count's higher bits, and
// they have proofs at full width.
`include "clocked.vh"
(* hierconn *) wire \bursts.f_busy , \bursts.negating_q , \bursts.placing_q ;
(* hierconn *) wire [`SIZE_BITS:0] \bursts.f_beats ;
(* hierconn *) wire [`CREDIT_BITS-1:0] \bursts.f_credits ;
localparam F_COUNT_BITS = 12;
localparam F_BITS = F_COUNT_BITS + $clog2(`BEATS) + 1;
reg [F_BITS-1:0] f_items;  // of the transfer, that have not yet passed the core's handshake
reg [`CREDIT_BITS-1:0] f_owed;  // beats that were granted, and have not yet passed the port
wire f_item, f_beat;
wire f_starting = \bursts.negating_q || \bursts.placing_q ;
wire [F_BITS-1:0] f_all_beats = (count_i + `ITEMS - 1) / `ITEMS * `BEATS;

always @(posedge clk) begin
  f_items <= rst ? 0 : start_i ? count_i : f_items - f_item;
  f_owed <= rst ? 0 : f_owed + (grant_i ? len_o + 1 : 0) - f_beat;
  if (f_steady && $past(start_i)) assert (!idle_o);
  `COVER(f_steady && $rose(idle_o) && !$past(empty));
end

always @* if (f_live) begin
  if (start_i) `GIVEN(idle_o);
  if (grant_i) `GIVEN(request_o);
  if (f_item) assert (f_items != 0);
  assume (count_i >> F_COUNT_BITS == 0);
  assert (f_items >> F_COUNT_BITS == 0 && f_items >> $bits(count_i) == 0 && \bursts.f_beats >> F_BITS == 0);
  `COVER(grant_i && !final_o);
end
