// Every beat goes to the stream whose burst it belongs to, and only the last beat of a final burst is flagged.
// The burst that is followed is the one that the FIFO's proof picks.
`include "clocked.vh"
(* hierconn *) wire [15:0] \in_flight.f_count , \in_flight.f_ahead ;
(* hierconn *) wire \in_flight.f_following ;
(* hierconn *) wire [STREAMS:0] \in_flight.f_word ;
reg [15:0] f_open;  // AR handshakes, less RLASTs
reg [STREAMS-1:0] f_owner;
reg f_final;
wire f_followed = rvalid && \in_flight.f_following && \in_flight.f_ahead == 0;

always @(posedge clk) begin
  f_open <= rst ? 0 : f_open + (arvalid && arready) - (rvalid && rlast);
  if (!\in_flight.f_following ) {f_owner, f_final} <= {grant_o, |(grant_o & final_i)};
  if (f_steady && $past(f_followed))
    assert (push_o == $past(f_owner) && beat_o == $past(rdata) && final_o == $past(f_final && rlast));
  if (f_live && (!f_steady || !$past(rvalid))) assert (push_o == 0);
  if (f_steady) assert (error_o == $past(rvalid && rresp >= 2));
  `COVER(f_steady && $past(f_followed) && push_o[STREAMS-1] && final_o && f_open == 2);
end

always @* if (f_live) begin
  if (rvalid) `GIVEN(f_open != 0);
  assert (f_open < 64 && \in_flight.f_count == f_open + arvalid);
  if (\in_flight.f_following ) assert (\in_flight.f_word == {f_final, f_owner});
end
