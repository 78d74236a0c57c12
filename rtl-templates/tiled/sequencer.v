// Carries out the fetcher's orders, and gives the array a turn in every cycle: a particle, a bin to drain, or nothing.
//
// Only the bins of the window can hold counts. When the window moves, those that it leaves are drained, and when a
// lane reports a counter half full, all of them are. That report takes less than LATENCY cycles, so a counter
// never passes half its range by more than LATENCY + 4.
module <{ name }>_sequencer #(
  parameter [7:0] LATENCY = 8'd<{ shape.latency() }>  // from a turn until it has left the array and the totals
) (
  input  wire clk,
  input  wire rst,
  input  wire start_i,
  output reg  done_o,
  input  wire [<{ shape.bin_bits - 1 }>:0] last_bin_i,
  output reg  out_of_range_o,  // a particle of this job did not fit the design
  input  wire order_valid_i,
  output wire order_ready_o,
  input  wire [<{ shape.order_bits() - 1 }>:0] order_i,
  input  wire particles_valid_i,
  output wire particles_ready_o,
  input  wire [63:0] particles_data_i,
  input  wire half_full_i,
  output reg  first_o, last_o, hold_o, own_o, pair_o,
  output wire [<{ design.coord_bits - 1 }>:0] x_o, y_o, z_o,
  output reg  [<{ design.coord_bits - 1 }>:0] centre_x_o, centre_y_o, centre_z_o,
  output reg  [<{ shape.bin_bits - 1 }>:0] low_o, high_o,
  output reg  drain_o,
  output reg  clear_o,  // a job's first drain: the counts are stale, and the bin's total becomes 0
  output reg  [<{ shape.bin_bits - 1 }>:0] bin_o
);
  localparam BITS = <{ design.coord_bits }>;
  localparam BIN_BITS = <{ shape.bin_bits }>;
  localparam FIELD_BITS = <{ command::FIELD_BITS }>;
  localparam PAYLOAD_BITS = <{ shape.payload_bits() }>;

  // The state, one-hot, or none between jobs. Two idle turns come before a drain and two after it.
  reg ready_q, feeding_q, halting_q, pausing_q, draining_q, resting_q, resuming_q, settling_q;
  reg has_particles_q, is_ending_q, is_clearing_q, is_half_full_q, holds_q, is_own_q, is_first_q;
  reg [BIN_BITS-1:0] bin_q, last_bin_q;
  reg [3*FIELD_BITS-1:0] particle_q;
  // A transfer has spare items around its particles. These count down with each item, and turn negative at the first
  // particle, at the last, and at the last item.
  reg [3:0] to_first_q;
  reg [13:0] to_last_q, to_end_q;
  reg is_past_last_q;
  reg [8:0] timer_q;

  wire ends, feeds, holds, is_own, leaves, moves;  // leaves: drain all the old window; moves: only its bins below low
  wire [PAYLOAD_BITS-1:0] payload;
  wire [BIN_BITS-1:0] low, high;
  wire [12:0] last_item;
  wire [2:0] first_item;
  assign {ends, feeds, holds, is_own, leaves, moves, payload} = order_i;
  assign {high, low, last_item, first_item} = payload[<{ shape.run_bits() - 1 }>:0];
  wire unused_spare = &particles_data_i[3:0];

  assign {order_ready_o, particles_ready_o} = {ready_q, feeding_q};
  wire obeys = ready_q && order_valid_i;
  wire takes = feeding_q && particles_valid_i;
  wire uses = takes && to_first_q[3] && !is_past_last_q;
  wire fed = takes && to_end_q[13];
  wire drained = draining_q && bin_q == last_bin_q;
  wire has_waited = timer_q[8];
  wire [FIELD_BITS-1:0] beyond_grid = (particle_q[0+:FIELD_BITS] | particle_q[FIELD_BITS+:FIELD_BITS] | particle_q[2*FIELD_BITS+:FIELD_BITS]) >> BITS;

  always @(posedge clk) begin
    ready_q <= (ready_q && !(obeys && (feeds || ends))) || (fed && !holds_q) || (resuming_q && !has_particles_q && !is_ending_q);
    feeding_q <= (obeys && feeds && !leaves && !moves) || (resuming_q && has_particles_q) || (feeding_q && !fed && !is_half_full_q);
    halting_q <= feeding_q && !fed && is_half_full_q;
    pausing_q <= start_i || halting_q || (obeys && (leaves || moves));
    draining_q <= pausing_q || (draining_q && !drained);
    resting_q <= drained || (fed && holds_q);
    resuming_q <= resting_q;
    settling_q <= (resuming_q && is_ending_q) || (settling_q && !has_waited);
    done_o <= settling_q && has_waited;

    if (ready_q) begin
      {has_particles_q, is_ending_q, holds_q, is_own_q, is_first_q, is_past_last_q} <= {feeds, ends, holds, is_own, 2'b10};
      to_first_q <= {1'b0, first_item} - 1'b1;
      to_last_q <= {1'b0, last_item} - 1'b1;
      to_end_q <= {1'b0, last_item[12:3], 3'd6};
      bin_q <= low_o;
      last_bin_q <= leaves ? high_o : low - 1'b1;
    end
    if (obeys && feeds) {low_o, high_o} <= {low, high};
    if (obeys && !feeds) {centre_z_o, centre_y_o, centre_x_o} <= payload[3*BITS-1:0];
    if (takes) begin
      if (!to_first_q[3]) to_first_q <= to_first_q - 1'b1;
      to_last_q <= to_last_q - 1'b1;
      to_end_q <= to_end_q - 1'b1;
      is_past_last_q <= to_last_q[13];
    end
    if (uses) is_first_q <= 1'b0;
    if (fed) has_particles_q <= 1'b0;
    if (halting_q) {bin_q, last_bin_q} <= {low_o, high_o};
    if (draining_q) bin_q <= bin_q + 1'b1;
    if (resting_q) is_clearing_q <= 1'b0;

    // Reports from before a drain of the whole window are out of date.
    if (start_i || halting_q || (resting_q && is_ending_q)) timer_q <= {1'b0, LATENCY};
    else if (!has_waited) timer_q <= timer_q - 1'b1;
    is_half_full_q <= has_waited && !halting_q && !start_i && (is_half_full_q || half_full_i);

    {first_o, last_o, hold_o, own_o, pair_o} <= {is_first_q, to_last_q[13], uses && holds_q, uses && is_own_q, uses && !holds_q};
    particle_q <= particles_data_i[63:4];
    {drain_o, clear_o, bin_o} <= {draining_q, is_clearing_q, bin_q};
    if ((hold_o || pair_o) && |beyond_grid) out_of_range_o <= 1'b1;

    if (start_i) begin
      {has_particles_q, is_ending_q, is_clearing_q, out_of_range_o} <= 4'b0010;
      {centre_x_o, centre_y_o, centre_z_o} <= {(3 * BITS){1'b0}};
      {low_o, high_o, bin_q, last_bin_q} <= {{(3 * BIN_BITS){1'b0}}, last_bin_i};
    end
    if (rst) {ready_q, feeding_q, halting_q, pausing_q, draining_q, resting_q, resuming_q, settling_q, done_o} <= 9'd0;
  end

  assign {z_o, y_o, x_o} = {particle_q[2*FIELD_BITS+:BITS], particle_q[FIELD_BITS+:BITS], particle_q[0+:BITS]};
endmodule
