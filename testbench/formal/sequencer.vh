// No counter wraps, whatever the commands and wherever the particles are. The ghost is any one bin's counter in any
// lane. The solver chooses which particles hit it while it is in the window, and how late, up to LATENCY, the array
// reports it half full. Other reports may come at any time. A bin that the window has left holds nothing, so two bins
// that share a place in the ring never add up.
`include "clocked.vh"
localparam F_REPORTED = 258;  // as counters.vh has it
(* anyconst *) wire [BIN_BITS-1:0] f_bin;
(* anyconst *) wire [7:0] f_delay;
(* anyseq *) wire f_chosen;
reg [9:0] f_count;
reg [8:0] f_age;  // cycles since the first hit that must be reported, until the report has come

wire [3:0] f_states = ready_q + feeding_q + halting_q + pausing_q + draining_q + resting_q + resuming_q + settling_q;
wire f_in_window = low_o <= f_bin && f_bin <= high_o;
wire f_hit = uses && !holds_q && f_in_window && f_chosen;
wire f_drain = draining_q && bin_q == f_bin;
// It will be drained before its next hit.
wire f_doomed = halting_q || ((pausing_q || draining_q) && bin_q <= f_bin && f_bin <= last_bin_q);
wire f_heard = f_age > f_delay + 1;
wire f_feeds = has_particles_q && !ready_q;

always @(posedge clk) begin
  f_count <= rst || start_i || f_drain ? 0 : f_count + f_hit;
  if (rst || start_i || f_drain) f_age <= 0;
  else if (f_age == 0 ? f_hit && f_count >= F_REPORTED : !f_heard) f_age <= f_age + 1;
  if (f_steady) begin
    assert (pair_o == $past(uses && !holds_q) && drain_o == $past(draining_q) && bin_o == $past(bin_q));
    // The idle turns that the counters want.
    if (drain_o) assert (!pair_o && !$past(pair_o));
  end
end

always @* if (f_live) begin
  assume (f_delay <= LATENCY);
  if (f_age == f_delay + 1) `GIVEN(half_full_i);
  if (start_i) `GIVEN(f_states == 0);
  // What the fetcher makes of a command.
  if (order_valid_i && ready_q) begin
    `GIVEN(!(ends && feeds) && moves == (feeds && low > low_o));
    `GIVEN(leaves == (ends || (feeds && (low > high_o || high < high_o))));
  end

  assert (f_count < 512);
  if (f_count != 0) assert (f_in_window || (f_doomed && !halting_q));

  // For the induction.
  assert (f_states <= 1);
  if (f_states == 0) assert (f_count == 0);
  if (feeding_q || halting_q) assert (has_particles_q);
  if (f_states != 0 && f_feeds) assert (!is_ending_q && !settling_q);
  if (settling_q || (is_ending_q && !ready_q)) assert (f_count == 0 || (f_doomed && !halting_q));
  if (f_states != 0 && !has_waited) assert (timer_q <= LATENCY && (f_doomed || f_count + timer_q <= LATENCY));
  assert (f_age <= f_delay + 2 && (f_age != 0) == (f_count > F_REPORTED));
  assert (f_count <= F_REPORTED + f_age + (f_heard ? 2 : 0));
  if (f_heard && !f_doomed) assert (is_half_full_q && f_count + (f_feeds && to_end_q[13]) <= F_REPORTED + f_age + 1);
  `COVER(f_drain && f_count == 9);
end
