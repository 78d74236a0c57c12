// Runs one job: a sweep to clear the bins, the rows of particles, a last sweep and the report.
// In a row, the lanes each hold a particle and the others pass them. A sweep moves every bin's sums into the totals.
<%- if shape.spills %>
// Two of every <{ shape::SPILL_TURNS }> cycles go to a spill, which keeps the lanes' <{ shape.sum.lane_bits }>-bit sums from overflowing.
// A sweep also interrupts the rows every 2^<{ shape.period_bits }> cycles, before a reservoir's <{ shape.reservoir_bits() }>-bit sum can overflow:
<%- else %>
// A sweep also interrupts the rows every 2^<{ shape.period_bits }> cycles, before a lane's <{ shape.sum.lane_bits }>-bit sum can overflow:
<%- endif %>
// a pair adds at most 2^<{ 2 * design.weight_bits - 2 }>. A job that is refused touches no memory.
module <{ name }>_core (
<{ ports }>
);
  localparam BIN_BITS = <{ shape.bin_bits }>;
  localparam PERIOD_BITS = <{ shape.period_bits }>;
  localparam [31:0] MAX_PARTICLES = 32'd<{ MAX_PARTICLES }>;
  // From the start of a sweep until a particle can follow it without catching up.
  localparam [PERIOD_BITS-1:0] PAUSE = <{ shape.period_bits }>'d<{ shape.pause_cycles() }>;
  // From the start of the last sweep until its first bin is in the totals, and its last has left their read port.
  localparam [PERIOD_BITS-1:0] SETTLED = <{ shape.period_bits }>'d<{ shape.settle_cycles() }>;

  reg [2:0] refusals_q;
  reg accepted_q, feeding_q, finishing_q, report_q, done_q;
  reg [PERIOD_BITS-1:0] timer_q;
  reg [2:0] sweep_q;
  reg open_q;
  wire fed, out_of_range, reported;

  wire sweep_d = (feeding_q || finishing_q) && timer_q[PERIOD_BITS-1:BIN_BITS] == {(PERIOD_BITS - BIN_BITS){1'b0}};
  wire finish = feeding_q && fed && open_q && !sweep_d;
  wire between_sweeps = feeding_q && timer_q >= PAUSE;
<%- if shape.spills %>
  wire spilling = &timer_q[<{ shape::SPILL_TURNS.ilog2() - 1 }>:1];  // a turn with nothing, then the spill
  wire spill;

  <{ name }>_delay #(.CYCLES(2)) spill_delay (.clk(clk), .data_i(between_sweeps && spilling && timer_q[0]), .data_o(spill));
<%- endif %>

  always @(posedge clk) begin
    refusals_q <= {
      |first_bin_i[BIN_BITS-1:0],
      |bin_shift_i[31:5],
      count_a_i > MAX_PARTICLES || (two_sets_i[0] && count_b_i > MAX_PARTICLES)
    };
    accepted_q <= start_i && !(|refusals_q);
    done_q <= reported || (start_i && |refusals_q);

    feeding_q <= accepted_q || (feeding_q && !finish);
    finishing_q <= finish || (finishing_q && !report_q);
    timer_q <= accepted_q || finish ? {PERIOD_BITS{1'b0}} : timer_q + 1'b1;
    report_q <= finishing_q && timer_q == SETTLED;

    // With its own register, the feeder stops one turn before a sweep begins.
    sweep_q <= {sweep_q[1:0], sweep_d};
    open_q <= between_sweeps<% if shape.spills %> && !spilling<% endif %>;

    if (rst) {accepted_q, done_q, feeding_q, finishing_q, report_q, sweep_q} <= 8'd0;
  end

  assign done_o = done_q;
  assign error_o = {out_of_range && !(|refusals_q), refusals_q};
  assign held_start_o = accepted_q;
  assign held_address_o = set_a_i;
  assign held_count_o = count_a_i[<{ shape::COUNT_BITS - 1 }>:0];
  assign passing_address_o = two_sets_i[0] ? set_b_i : set_a_i;
  assign report_start_o = report_q && report_idle_i;
  assign report_address_o = histogram_i;
  assign report_count_o = <{ shape.bin_bits + 1 }>'d<{ design.bins + 1 }>;

  wire first, claim, pair, swept;
  wire [<{ design.coord_bits - 1 }>:0] x, y, z;
  wire [<{ design.weight_bits - 1 }>:0] weight;
  wire [<{ shape.missed_bits - 1 }>:0] missed;
<%- for tally in tallies %>
  wire [<{ tally.drain_bits - 1 }>:0] <{ tally.name }>;
<%- endfor %>

  <{ name }>_feeder feeder (
    .clk(clk), .rst(rst), .start_i(accepted_q), .open_i(open_q), .idle_o(fed), .out_of_range_o(out_of_range),
    .two_sets_i(two_sets_i[0]), .count_b_i(count_b_i[<{ shape::COUNT_BITS - 1 }>:0]),
    .held_idle_i(held_idle_i), .held_valid_i(held_valid_i), .held_ready_o(held_ready_o), .held_data_i(held_data_i),
    .passing_start_o(passing_start_o), .passing_count_o(passing_count_o), .passing_idle_i(passing_idle_i),
    .passing_valid_i(passing_valid_i), .passing_ready_o(passing_ready_o), .passing_data_i(passing_data_i),
    .first_o(first), .claim_o(claim), .pair_o(pair), .x_o(x), .y_o(y), .z_o(z), .weight_o(weight)
  );

  <{ name }>_array array (
    .clk(clk), .rst(rst), .bin_shift_i(bin_shift_i[4:0]), .first_bin_i(first_bin_i),
    .first_i(first), .claim_i(claim), .pair_i(pair), .sweep_i(sweep_q[2]),<% if shape.spills %> .spill_i(spill),<% endif %>
    .x_i(x), .y_i(y), .z_i(z), .weight_i(weight),
    <% for tally in tallies %>.<{ tally.name }>_o(<{ tally.name }>), <% endfor %>.swept_o(swept), .missed_o(missed)
  );

  <{ name }>_totals totals (
    .clk(clk), .rst(rst), .start_i(accepted_q),
    .swept_i(swept), <% for tally in tallies %>.<{ tally.name }>_i(<{ tally.name }>), <% endfor %>.missed_i(missed),
    .report_i(report_q), .reported_o(reported),
    .valid_o(report_valid_o), .ready_i(report_ready_i), .data_o(report_data_o)
  );
endmodule
