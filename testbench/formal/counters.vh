// Once drained, any counter holds the number of its hits, however closely they follow each other, and the next drain
// finds that number. A hit on a counter that has two more than half its range is reported. sequencer.vh shows the rest.
(* anyconst *) wire [RING_BITS-1:0] f_slot;
reg [BITS-1:0] f_count, f_count1, f_count2;  // now, and one and two cycles ago
reg [3:1] f_hits = 0, f_known = 0;
reg [2:1] f_drains = 0, f_any_hits = 0, f_any_drains = 0;
reg [1:0] f_age = 0;  // the registers have no reset, and hold anything at first
wire f_hit = hit_i && hit_address_i == f_slot;
wire f_drain = drain_i && drain_address_i == f_slot;

always @(posedge clk) begin
  f_count <= f_drain ? 0 : f_count + f_hit;
  {f_count2, f_count1} <= {f_count1, f_count};
  {f_hits, f_drains} <= {f_hits[2:1], f_hit, f_drains[1], f_drain};
  {f_any_hits, f_any_drains} <= {f_any_hits[1], hit_i, f_any_drains[1], drain_i};
  f_known <= {f_known[2:1], f_known[1] || (f_drain && &f_age)};
  f_age <= f_age + !(&f_age);
end

always @* begin
  if (hit_i) `GIVEN(!drain_i && f_any_drains == 0);
  if (drain_i) `GIVEN(f_any_hits == 0);
  if (f_drain) `GIVEN(f_drains == 0);
  if (f_hit && f_known[1]) `GIVEN(!(&f_count));
  if (f_known[1]) assert (&f_age);
  if (f_known[3]) begin
    assert (counts[f_slot] == f_count2);
    if (f_drains[2]) assert (count_o == f_count2);
    if (f_hits[2] && f_count2 >= (1 << (BITS - 1)) + 2) assert (half_full_o);
    `COVER(f_hits == 3'b111 && f_count2 == 5);
    `COVER(f_drains[2] && count_o == 3);
  end
end
