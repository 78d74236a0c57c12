// The bursts of a transfer lie end to end from its address, hold exactly the beats that its size needs,
// never cross 4 KiB, and never spend more credit than there is.
`include "clocked.vh"
(* keep *) reg f_busy;
reg [63:0] f_address;
reg [SIZE_BITS:0] f_units;  // not yet granted
(* keep *) reg [SIZE_BITS:0] f_beats;
(* keep *) reg [CREDIT_BITS-1:0] f_credits;
wire [8:0] f_burst = len_o + 9'd1;
wire [SIZE_BITS:0] f_to_block_end = (BURST - first_beat_q) << UNIT_SHIFT;
wire [2:0] f_steps = negating_q + placing_q + measuring_q + waiting_q + request_o;

always @(posedge clk) begin
  if (grant_i) f_address <= f_address + (f_burst << BEAT_SHIFT);
  if (grant_i) f_units <= f_units - (f_burst << UNIT_SHIFT);
  if (start_i) {f_address, f_units} <= {address_i[63:6], 6'd0, 1'b0, size_i};
  if (grant_i) f_beats <= f_beats - f_burst;
  if (start_i) f_beats <= ({1'b0, size_i} + (1 << UNIT_SHIFT) - 1) >> UNIT_SHIFT;
  f_credits <= f_credits + (credit_i ? CREDIT : 0) - (grant_i ? f_burst : 0);
  if (rst) {f_beats, f_credits} <= FIRST_CREDIT;
  f_busy <= !rst && (start_i || (f_busy && !empty_o && !(grant_i && final_o)));
  if (f_steady && $past(request_o && !grant_i)) assert (request_o && $stable({address_o, len_o, final_o}));
  `COVER(f_steady && $past(grant_i, 4) && grant_i && final_o && address_o[31:0] == 0);
end

always @* if (f_live) begin
  if (start_i && !rst) `GIVEN(!f_busy);
  if (grant_i) `GIVEN(request_o);
  if (credit_i && !rst) `GIVEN(f_credits + CREDIT < (1 << CREDIT_BITS));

  assert (empty_o == (placing_q && f_units == 0));
  if (request_o) begin
    assert (address_o == f_address);
    assert (address_o[11:0] + (f_burst << BEAT_SHIFT) <= 4096);
    assert (credits_q >= f_burst);
  end
  if (waiting_q || request_o) begin
    assert (f_burst <= f_beats && final_o == (f_burst == f_beats));
    assert (first_beat_q + f_burst <= BURST && (final_o || first_beat_q + f_burst == BURST));
  end

  // For the induction.
  assert (f_steps == f_busy);
  assert (f_credits == credits_q + (credit_q ? CREDIT : 0) + 0);
  assert (f_beats == (f_busy ? (f_units + (1 << UNIT_SHIFT) - 1) >> UNIT_SHIFT : 0));
  if (f_busy) begin
    assert (!f_units[SIZE_BITS] && first_beat_q < BURST);
    assert (address_o + {block_carry_q, 32'd0} == f_address);
    if (block_carry_q) assert (measuring_q);
    if (negating_q) assert (beyond_q == ~f_units && step_q == 1);
    else if (placing_q) assert (beyond_q == -f_units && step_q == f_to_block_end);
    else assert (f_units != 0 && beyond_q == f_to_block_end - f_units && step_q == (BURST << UNIT_SHIFT));
  end
  `COVER(empty_o);
end
