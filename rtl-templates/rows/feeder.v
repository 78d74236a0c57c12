// Cuts a job into rows and feeds the array a particle in each cycle that open_i allows, one cycle later.
// A row is the next <{ design.lanes }> particles of set A, which the lanes hold, and then the particles that pass them:
// all of set B, or those of A that earlier rows held. In one set, a row's own particles pair as they find their lanes.
module <{ name }>_feeder (
  input  wire clk,
  input  wire rst,
  input  wire start_i,  // with the start of the held stream
  input  wire open_i,
  output wire idle_o,
  output reg  out_of_range_o,  // a particle of this job did not fit the design
  input  wire two_sets_i,
  input  wire [<{ shape::COUNT_BITS - 1 }>:0] count_b_i,
  input  wire held_idle_i,
  input  wire held_valid_i,
  output wire held_ready_o,
  input  wire [<{ shape.particle_bits() - 1 }>:0] held_data_i,
  output wire passing_start_o,
  output reg  [<{ shape::COUNT_BITS - 1 }>:0] passing_count_o,
  input  wire passing_idle_i,
  input  wire passing_valid_i,
  output wire passing_ready_o,
  input  wire [<{ shape.particle_bits() - 1 }>:0] passing_data_i,
  output reg  first_o,
  output reg  claim_o,
  output reg  pair_o,
  output wire [<{ design.coord_bits - 1 }>:0] x_o, y_o, z_o,
  output wire [<{ design.weight_bits - 1 }>:0] weight_o
);
  localparam FIELD_BITS = <{ shape.field_bits }>;
  localparam COORD_BITS = <{ design.coord_bits }>;
  localparam WEIGHT_BITS = <{ design.weight_bits }>;
  localparam [1:0] IDLE = 2'd0, ROW = 2'd1, HOLD = 2'd2, PASS = 2'd3;

  reg [1:0] state_q;
  reg [<{ shape.missed_bits - 1 }>:0] lane_q;
  reg [FIELD_BITS-1:0] x_q, y_q, z_q, weight_q;

  assign idle_o = state_q == IDLE;
  // An empty set takes its stream a few cycles to report as idle. The first sweep is longer, so no wait is needed.
  wire new_row = state_q == ROW && open_i;
  assign passing_start_o = new_row && !held_idle_i;
  assign held_ready_o = state_q == HOLD && open_i;
  assign passing_ready_o = state_q == PASS && open_i;
  wire holding = held_valid_i && held_ready_o;
  wire passing = passing_valid_i && passing_ready_o;

  always @(posedge clk) begin
    case (state_q)
      IDLE: if (start_i) state_q <= ROW;
      ROW: if (open_i) state_q <= held_idle_i ? IDLE : HOLD;
      HOLD: if (held_idle_i || (holding && lane_q == <{ shape.missed_bits }>'d<{ design.lanes - 1 }>)) state_q <= PASS;
      PASS: if (passing_idle_i) state_q <= ROW;
    endcase
    if (rst) state_q <= IDLE;

    if (state_q == ROW) lane_q <= <{ shape.missed_bits }>'d0;
    else if (holding) lane_q <= lane_q + 1'b1;

    if (two_sets_i) passing_count_o <= count_b_i;
    else if (state_q == IDLE) passing_count_o <= <{ shape::COUNT_BITS }>'d0;
    else if (new_row) passing_count_o <= passing_count_o + <{ shape::COUNT_BITS }>'d<{ design.lanes }>;

    first_o <= holding && lane_q == <{ shape.missed_bits }>'d0;
    claim_o <= holding;
    pair_o <= passing || (holding && !two_sets_i);
    {weight_q, z_q, y_q, x_q} <= state_q == PASS ? passing_data_i : held_data_i;
  end

  assign {x_o, y_o, z_o} = {x_q[COORD_BITS-1:0], y_q[COORD_BITS-1:0], z_q[COORD_BITS-1:0]};
  assign weight_o = weight_q[WEIGHT_BITS-1:0];

  wire [FIELD_BITS-1:0] beyond_grid = (x_q | y_q | z_q) >> COORD_BITS;
  wire [FIELD_BITS-WEIGHT_BITS:0] signs = weight_q[FIELD_BITS-1:WEIGHT_BITS-1];

  always @(posedge clk) begin
    if (start_i) out_of_range_o <= 1'b0;
    else if ((claim_o || pair_o) && (|beyond_grid || (|signs && !(&signs)))) out_of_range_o <= 1'b1;
  end
endmodule
