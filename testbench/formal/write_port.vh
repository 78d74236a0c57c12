// W bursts follow AW's order, with AWLEN + 1 beats and WLAST on the last, and carry their own stream's beats.
// WVALID and its payload hold until WREADY. A stream is told that it is stored only by its final burst's response.
`include "clocked.vh"
(* hierconn *) wire [15:0] \in_flight.f_count , \in_flight.f_ahead ;
(* hierconn *) wire \in_flight.f_following ;
(* hierconn *) wire [STREAMS-1:0] \in_flight.f_word ;

// The bursts that were granted and whose last beat has not been accepted: a ring of four.
reg [7:0] f_lens [0:3];
reg [STREAMS-1:0] f_owners [0:3];
reg [1:0] f_granted, f_sent;
reg [7:0] f_beat, f_granted_len;
reg [STREAMS-1:0] f_ends;
wire f_closing = wvalid && wlast;
wire [1:0] f_unsent = f_granted - f_sent, f_popping = f_sent + f_closing, f_newest = f_granted - 1;
wire [8:0] f_popped = f_closing ? 0 : f_beat + wvalid;
wire f_followed = bvalid && \in_flight.f_following && \in_flight.f_ahead == 0;

integer f_stream;
always @* begin
  f_granted_len = 0;
  for (f_stream = 0; f_stream < STREAMS; f_stream = f_stream + 1)
    if (grant_o[f_stream]) f_granted_len = len_i[8*f_stream +: 8];
end

genvar f_source;
generate
  for (f_source = 0; f_source < STREAMS; f_source = f_source + 1) begin : f_each
    wire [$bits(wdata)-1:0] f_data = beat_i[$bits(wdata)*f_source +: $bits(wdata)];
    always @(posedge clk) if (f_steady && $past(pop_o[f_source])) assert (wvalid && wdata == $past(f_data));
  end
endgenerate

always @(posedge clk) begin
  if (|grant_o) {f_lens[f_granted], f_owners[f_granted]} <= {f_granted_len, grant_o};
  f_granted <= f_granted + |grant_o;
  if (wvalid && wready) {f_sent, f_beat} <= {f_sent + wlast, wlast ? 8'd0 : f_beat + 8'd1};
  if (!\in_flight.f_following ) f_ends <= grant_o & final_i;
  if (rst) {f_granted, f_sent, f_beat} <= 0;

  if (f_live && !f_steady) assert (!wvalid);
  if (f_steady) begin
    if ($past(wvalid && !wready)) assert (wvalid && $stable({wdata, wlast}) && $past(pop_o) == 0);
    else assert (wvalid == $past(|pop_o));
    if ($past(f_followed)) assert (stored_o == $past(f_ends));
    if (!$past(bvalid)) assert (stored_o == 0);
    assert (error_o == $past(bvalid && bresp >= 2));
  end
  `COVER(f_steady && stored_o[STREAMS-1]);
  `COVER(f_steady && $past(f_closing && wready && f_beat == 2) && wvalid);  // no gap between two bursts
  `COVER(f_steady && f_closing && wready && awvalid && f_unsent == 1);  // W does not wait for AW
end

always @* if (f_live) begin
  `GIVEN(f_granted_len < 64);
  if (bvalid) `GIVEN(\in_flight.f_count > f_unsent && \in_flight.f_count > awvalid);

  if (wvalid) assert (f_unsent != 0 && wlast == (f_beat == f_lens[f_sent]));
  if (|pop_o) assert (pop_o == f_owners[f_popping]);

  // For the induction.
  assert (f_unsent == |next_source_q + sending_q + f_closing && sending_q == |source_q);
  assert ((source_q & (source_q - 1'b1)) == 0 && (next_source_q & (next_source_q - 1'b1)) == 0);
  if (sending_q) assert (f_popped + beats_left_q == f_lens[f_popping] && source_q == f_owners[f_popping]);
  if (sending_q) assert (last_q == (beats_left_q == 0) && f_lens[f_popping] < 64);
  else assert (f_popped == 0);
  if (|next_source_q) assert (awlen == f_lens[f_newest] && awlen < 64 && next_source_q == f_owners[f_newest] && !granting);
  if (\in_flight.f_following ) assert (\in_flight.f_word == f_ends);
end
