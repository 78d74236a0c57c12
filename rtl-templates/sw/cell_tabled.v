// The recurrence for one column, a row a step, on differences between neighbouring scores: two LUTs deep.
// A difference lies in -1..3, and is coded {is negative, the value or 0}: the recurrence's max() treats -1 as 0.
module <{ name }>_cell (
  input  wire clk,
  input  wire advance_i,
  input  wire clear_i,         // this row is a top border
  input  wire pair_i,          // the letters match
<%- if w.local %>
  input  wire [3:0] height_i,  // the left column's, a step before its row becomes this cell's diagonal
<%- endif %>
  input  wire [2:0] left_i,    // left - diagonal
  output reg  [2:0] right_o,   // this cell - up
<%- if w.directions %>
  output wire [1:0] source_o,  // where the score came from: 1 up, 2 diagonal, 3 left
<%- endif %>
  output reg  [2:0] across_o   // this cell - left, which is up - diagonal for the next row
);
<%- if w.local %>
  reg  diagonal_is_zero_q;
  wire unused_height = &height_i[2:0];

  always @(posedge clk) if (advance_i) diagonal_is_zero_q <= height_i[3];
<% endif %>
  wire [1:0] rise;
  wire [2:0] right, across;

  <{ name }>_rise_table rise_table (
    .diagonal_i(<% if w.local %>{diagonal_is_zero_q, pair_i}<% else %>pair_i<% endif %>), .sides_i({across_o[1:0], left_i[1:0]}), .rise_o(rise));
  <{ name }>_difference_table right_table (.clear_i(clear_i), .rise_i(rise), .side_i(across_o), .difference_o(right));
  <{ name }>_difference_table across_table (.clear_i(clear_i), .rise_i(rise), .side_i(left_i), .difference_o(across));

  always @(posedge clk) if (advance_i) {right_o, across_o} <= {right, across};
<%- if w.directions %>

  // Up or left beats a mismatch if it is more than this above the diagonal: the gap of 1, less the mismatch's cost.
  localparam [1:0] HARMLESS = 2'd<{ 1 + w.lowest_pair }>;
  reg from_diagonal_q;

  always @(posedge clk)
    if (advance_i) from_diagonal_q <= pair_i || ((across_o[1:0] | left_i[1:0]) & ~HARMLESS) == 2'd0;

  // The cell is one gap below up exactly when that difference is negative.
  assign source_o = from_diagonal_q ? 2'd2 : right_o[2] ? 2'd1 : 2'd3;
<%- endif %>
endmodule
