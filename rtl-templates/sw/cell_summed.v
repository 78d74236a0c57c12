// The recurrence for one column, a row a step, on differences between neighbouring scores.
// A difference lies in <{ -w.open }>..<{ w.highest_pair + w.open }>, however large the scores grow.
<%- if w.affine %>
// A gap is kept as the score with which it enters the next cell, less this cell's: <{ -w.open }>..<{ -w.extend }>.
<%- endif %>
module <{ name }>_cell (
  input  wire clk,
  input  wire advance_i,
  input  wire clear_i,  // this row is a top border
<%- if w.has_corner() %>
  input  wire corner_i,  // this is the query's first column, where the top border's gap opens
<%- endif %>
  input  wire [<{ w.pair - 1 }>:0] pair_i,  // a step before its row
<%- if w.local %>
  input  wire [<{ w.height - 1 }>:0] height_i,  // the left column's, a step before its row becomes this cell's diagonal
<%- endif %>
  input  wire [<{ w.side() - 1 }>:0] left_i,  // <% if w.affine %>{the left gap, left - diagonal}<% else %>left - diagonal<% endif %>
  output wire [<{ w.side() - 1 }>:0] right_o,  // the same for the next column
<%- if w.directions %>
  output reg  [<{ w.direction - 1 }>:0] source_o,
<%- endif %>
  output reg  [<{ w.difference - 1 }>:0] across_o  // this cell - left, which is up - diagonal for the next row
);
<%- if w.matrix %>
  wire signed [<{ w.substitution - 1 }>:0] pair = pair_i;
<%- else %>
  wire signed [<{ w.substitution - 1 }>:0] pair = pair_i ? <{ self.signed(w.substitution, w.highest_pair) }> : <{ self.signed(w.substitution, w.lowest_pair) }>;
<%- endif %>
  reg  signed [<{ w.substitution - 1 }>:0] diagonal_q;
<% if w.local %>
  // The zero floor joins the pair's score a step early, outside the loop: no pair costs more than is there.
  wire signed [<{ w.height - 1 }>:0] height = {1'b0, height_i[<{ w.height - 2 }>:0]};
  wire floored = !height_i[<{ w.height - 1 }>] && $signed(<{ self.resized("pair", w.substitution, w.height) }>) <= ~height;

  always @(posedge clk) if (advance_i) diagonal_q <= floored ? -height[<{ w.substitution - 1 }>:0] : pair;
<%- else %>
  always @(posedge clk) if (advance_i) diagonal_q <= pair;
<%- endif %>

  wire [<{ w.difference - 1 }>:0] left = left_i[<{ w.difference - 1 }>:0];
  reg  [<{ w.difference - 1 }>:0] down_q;  // this cell - up
<%- if w.affine %>
  wire [<{ w.gap - 1 }>:0] left_gap = left_i[<{ w.side() - 1 }>:<{ w.difference }>];
  reg  [<{ w.gap - 1 }>:0] up_gap_q, left_gap_q;
<%- endif %>
  wire [<{ w.choice - 1 }>:0] via_up, via_left, chosen;
  wire [1:0] source;

  <{ name }>_choice choice (
    .diagonal_i(<{ self.resized("diagonal_q", w.substitution, w.choice) }>),
    .up_i(<{ self.resized("across_o", w.difference, w.choice) }>),
    .left_i(<{ self.resized("left", w.difference, w.choice) }>),
<%- if w.affine %>
    .up_gap_i(<{ self.resized("up_gap_q", w.gap, w.choice) }>),
    .left_gap_i(<{ self.resized("left_gap", w.gap, w.choice) }>),
<%- else %>
    .up_gap_i(<{ self.signed(w.choice, -w.open) }>),
    .left_gap_i(<{ self.signed(w.choice, -w.open) }>),
<%- endif %>
    .via_up_o(via_up), .via_left_o(via_left), .best_o(chosen), .source_o(source));

  // This cell - diagonal lies between the lowest and the highest score of a pair.
  wire [<{ w.substitution - 1 }>:0] rise = chosen[<{ w.substitution - 1 }>:0];

  always @(posedge clk)
    if (advance_i) begin
      down_q <= <{ self.resized("rise", w.substitution, w.difference) }> - across_o;
      across_o <= clear_i ? <{ self.top_border() }> : <{ self.resized("rise", w.substitution, w.difference) }> - left;
    end
<% if w.affine %>
  wire [<{ w.gap_step - 1 }>:0] next_up_gap, next_left_gap;
  wire up_continues, left_continues;
<% for side in ["up", "left"] %>
  <{ name }>_gap <{ side }>_gap_step (
    .via_i(<{ self.resized(format!("via_{side}").as_str(), w.choice, w.gap_step) }>), .best_i(<{ self.resized("rise", w.substitution, w.gap_step) }>),
    .gap_o(next_<{ side }>_gap), .continues_o(<{ side }>_continues));
<%- endfor %>

  always @(posedge clk)
    if (advance_i) begin
      up_gap_q <= clear_i ? <{ self.signed(w.gap, -w.open) }> : next_up_gap[<{ w.gap - 1 }>:0];
      left_gap_q <= next_left_gap[<{ w.gap - 1 }>:0];
    end

  assign right_o = {left_gap_q, down_q};
  wire unused_wide = &{chosen, next_up_gap, next_left_gap};
<%- else %>
  assign right_o = down_q;
  wire unused_wide = &{chosen, via_up, via_left};
<%- endif %>
<% if w.directions %>
  always @(posedge clk)
    if (advance_i) source_o <= <% if w.affine %>clear_i ? 4'd0 : {left_continues, up_continues, source}<% else %>source<% endif %>;
<%- else %>
  wire unused_directions = &{source<% if w.affine %>, up_continues, left_continues<% endif %>};
<%- endif %>
endmodule
