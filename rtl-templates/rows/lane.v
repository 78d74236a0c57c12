// Holds one particle, and adds its pair with each passing particle to a histogram of its own: one pair a cycle.
// Every output is the input of the same name a cycle later, for the next lane, with this lane's share added.
<%- if shape.spills %>
// The chain, which is sweep, address and sum, takes two cycles instead.
<%- endif %>
//
// A turn is one cycle's input to the array. Its parts arrive when they are needed, which saves each lane their delay.
// Counted from its flags and position:
//   <{ shape.sweep_cycle() }> cycles  sweep_i and address_i, for a turn that reads out and clears a bin and has no particle
<%- if shape.spills %>
//   <{ shape.sweep_cycle() }> cycles  spill_i, for a turn that does the same to the lane's fullest bin
<%- endif %>
//   <{ shape.address_cycle() + 1 }> cycles  missed_i
//   <{ shape.weight_cycle() }> cycles  weight_i
//   <{ shape.drain_cycle() }> cycles  the drained sums
module <{ name }>_lane (
  input  wire clk,
  input  wire rst,
  // The window is the range of bins that a job fills. kept_i masks off a distance's bits below bin_shift, and
  // window_i is what its bits above the bin's number must be. Neither changes during a job.
  input  wire [<{ shape.root_bits - 1 }>:0] kept_i,
  input  wire [<{ shape.root_bits }>:0] window_i,
  input  wire first_i,  // a new set of particles to hold begins: every lane becomes empty
  output reg  first_o,
  input  wire claim_i,  // the first empty lane is to hold it
  output wire claim_o,
  input  wire pair_i,   // every lane that is not empty is to pair with it
  output reg  pair_o,
  input  wire [<{ design.coord_bits - 1 }>:0] x_i, y_i, z_i,
  output reg  [<{ design.coord_bits - 1 }>:0] x_o, y_o, z_o,
  input  wire [<{ shape.norm_bits() - 1 }>:0] inverted_norm_i,
  output reg  [<{ shape.norm_bits() - 1 }>:0] inverted_norm_o,
<%- if shape.spills %>
  input  wire spill_i,
  output reg  spill_o,
<%- endif %>
  input  wire sweep_i,
  output wire sweep_o,
  input  wire [<{ shape.bin_bits - 1 }>:0] address_i,
  output wire [<{ shape.bin_bits - 1 }>:0] address_o,
  input  wire signed [<{ design.weight_bits - 1 }>:0] weight_i,
  output reg  signed [<{ design.weight_bits - 1 }>:0] weight_o,
<%- for tally in tallies %>
  input  wire [<{ tally.drain_bits - 1 }>:0] <{ tally.name }>_i,
  output reg  [<{ tally.drain_bits - 1 }>:0] <{ tally.name }>_o,
<%- endfor %>
  input  wire [<{ shape.missed_bits - 1 }>:0] missed_i,  // how many of the particle's pairs fell outside the window
  output reg  [<{ shape.missed_bits - 1 }>:0] missed_o
);
  localparam ROOT_BITS = <{ shape.root_bits }>;  // sqrt(3) x 2^<{ design.coord_bits }> is less than 2^<{ shape.root_bits }>
  localparam BIN_BITS = <{ shape.bin_bits }>;

  reg claim_q, empty_q;

  // `keep` stops Yosys from making these the slow last stage of a shift-register LUT.
  (* keep *) always @(posedge clk) {x_o, y_o, z_o} <= {x_i, y_i, z_i};

  always @(posedge clk) begin
    {first_o, claim_q, pair_o} <= {first_i, claim_i, pair_i};
    inverted_norm_o <= inverted_norm_i;
    empty_q <= first_i || (empty_q && !claim_q);
  end
  assign claim_o = claim_q && !empty_q;

  wire [2*ROOT_BITS-1:0] inverted_square;
  wire [ROOT_BITS-1:0] distance;
  wire paired, hold_weight;

  <{ name }>_distance square (
    .clk(clk), .hold_i(empty_q), .x_i(x_o), .y_i(y_o), .z_i(z_o), .inverted_norm_i(inverted_norm_o),
    .inverted_o(inverted_square)
  );
  <{ name }>_root square_root (.clk(clk), .inverted_i(inverted_square), .root_o(distance));
  <{ name }>_delay #(.CYCLES(<{ shape.address_cycle() - 1 }>)) paired_delay (.clk(clk), .data_i(pair_o && !empty_q), .data_o(paired));
  <{ name }>_delay #(.CYCLES(<{ shape.weight_cycle() }>)) hold_delay (.clk(clk), .data_i(empty_q), .data_o(hold_weight));

  // No shifter: bit i of the distance goes to address bit i mod BIN_BITS, so a bin lies at its number rotated left.
  wire [ROOT_BITS-1:0] above_bin = kept_i << BIN_BITS;
  wire [ROOT_BITS-1:0] bin = distance & kept_i & ~above_bin;
  wire in_window = {1'b0, distance & above_bin} == window_i;
  reg [BIN_BITS-1:0] address_d;
  integer i;

  always @* begin
    address_d = {BIN_BITS{1'b0}};
    for (i = 0; i < ROOT_BITS; i = i + 1) address_d[i%BIN_BITS] = address_d[i%BIN_BITS] | bin[i];
  end

  wire take;  // this turn reads out and clears the bin at take_address
  wire [BIN_BITS-1:0] take_address;
  reg [BIN_BITS-1:0] address_q;
  reg clear_q, missed_q;
  reg [2:0] skip_q;
  reg signed [<{ design.weight_bits - 1 }>:0] held_weight_q;
  reg signed [<{ shape.sum.increment_bits - 1 }>:0] product_q;

  always @(posedge clk) begin
    clear_q <= take && !rst;
    if (!take && !paired) address_q <= {BIN_BITS{1'b0}};
    else address_q <= take ? take_address : address_d;
    missed_q <= paired && !in_window;
    skip_q <= {skip_q[1:0], !(paired && in_window)};

    missed_o <= missed_i + <{ self.zeros("missed_q", 1, shape.missed_bits) }>;
    weight_o <= weight_i;
    if (hold_weight) held_weight_q <= weight_o;
    // A cycle without a pair in the window adds zero.
    if (skip_q[2]) product_q <= <{ shape.sum.increment_bits }>'sd0;
    else product_q <= held_weight_q * weight_o;
  end

<% if shape.spills -%>
<% include "rows/lane_spill.v" %>
<%- else -%>
<% include "rows/lane_sweep.v" %>
<%- endif %>
endmodule
