// The recurrence for one column, a row a step, on differences between neighbouring scores: two adders deep.
// A difference lies in <{ -w.open }>..<{ w.highest_pair + w.open }>, however large the scores grow. A candidate for this cell is its score less the
// diagonal's, plus <{ w.open }>, so that a gap which opens at a neighbour is just that neighbour's difference.
module <{ name }>_cell (
  input  wire clk,
  input  wire advance_i,
  input  wire clear_i,  // this row is a top border
<%- if w.has_corner() %>
  input  wire corner_i,  // this is the query's first column, where the top border's gap opens
<%- endif %>
  input  wire [<{ w.pair_bits - 1 }>:0] pair_i,  // a step before its row
<%- if w.local %>
  input  wire [<{ w.height_bits - 1 }>:0] height_i,  // the left column's, a step before its row becomes this cell's diagonal
<%- endif %>
  input  wire [<{ w.side_bits() - 1 }>:0] left_i,  // <% if w.affine %>{~the left gap's candidate, left - diagonal}<% else %>left - diagonal<% endif %>
  output wire [<{ w.side_bits() - 1 }>:0] right_o,  // the same for the next column
<%- if w.directions %>
  output reg  [<{ w.direction_bits - 1 }>:0] source_o,
<%- endif %>
  output reg  [<{ w.difference_bits - 1 }>:0] across_o  // this cell - left, which is up - diagonal for the next row
);
  localparam SIGN = <{ w.difference_bits - 1 }>;
  localparam [SIGN:0] OPEN = <{ self.signed(w.difference_bits, w.open) }>;

  function [SIGN+1:0] minus(input [SIGN:0] x, input [SIGN:0] y);
    minus = {x[SIGN], x} - {y[SIGN], y};
  endfunction
<%- if w.affine || w.local %>

  // x < y, signed. Spelt out in gates, it folds with a constant and with the logic around it; a carry chain would not.
  function less(input [SIGN+1:0] x, input [SIGN+1:0] y);
    integer i;
    begin
      less = 1'b0;
      for (i = 0; i <= SIGN; i = i + 1) less = (!x[i] && y[i]) || (x[i] == y[i] && less);
      less = (x[SIGN+1] && !y[SIGN+1]) || (x[SIGN+1] == y[SIGN+1] && less);
    end
  endfunction
<%- endif %>
<% if w.matrix %>
  wire [SIGN:0] pair = pair_i;
<%- else %>
  wire [SIGN:0] pair = pair_i ? <{ self.candidate(w.highest_pair) }> : <{ self.candidate(w.lowest_pair) }>;  // <{ w.highest_pair }> or <{ w.lowest_pair }>
<%- endif %>
  reg  [SIGN:0] diagonal_q;
<% if w.local %>
  // The zero floor is applied a step early, outside the loop: a pair's score is raised to -height if it is lower.
  localparam LOW = <{ self.low_height_bits() }>;  // the bits of a height that the worst pair can take below zero
  localparam [SIGN:0] WORST = <{ self.candidate(w.lowest_pair) }>;
  wire [SIGN:0] floors [0:(1 << LOW)-1];
  wire [SIGN:0] zero = |height_i[<{ w.height_bits - 1 }>:LOW] ? WORST : floors[height_i[LOW-1:0]];

  genvar h;
  generate
    for (h = 0; h < 1 << LOW; h = h + 1) begin : g_floor
      localparam [31:0] HEIGHT = h;
      assign floors[h] = h < <{ -w.lowest_pair }> ? OPEN - HEIGHT[SIGN:0] : WORST;
    end
  endgenerate

  always @(posedge clk) if (advance_i) diagonal_q <= less({pair[SIGN], pair}, {zero[SIGN], zero}) ? zero : pair;
<%- else %>
  always @(posedge clk) if (advance_i) diagonal_q <= pair;
<%- endif %>

  reg  [SIGN:0] down_q;  // this cell - up
  wire [SIGN:0] left = left_i[SIGN:0];
<%- if w.affine %>
  // The gaps are kept inverted, so that the multiplexer before their last subtraction fits that subtraction's LUTs.
  reg  [SIGN:0] not_up_gap_q, not_left_gap_q;
  wire [SIGN:0] not_left_gap = left_i[2*SIGN+1:SIGN+1];
  wire [SIGN:0] via_up = ~not_up_gap_q, via_left = ~not_left_gap;
  wire [SIGN+1:0] up_over_left = minus(not_left_gap, not_up_gap_q);
<%- else %>
  wire [SIGN:0] via_up = across_o, via_left = left;
  wire [SIGN+1:0] up_over_left = minus(via_up, via_left);
<%- endif %>
  wire [SIGN+1:0] diagonal_over_up = minus(diagonal_q, via_up);
  wire [SIGN+1:0] diagonal_over_left = minus(diagonal_q, via_left);
  wire [SIGN:0] chosen;
  wire [1:0] source;

  <{ name }>_choice choice (
    .diagonal_i(diagonal_q), .up_i(via_up), .left_i(via_left), .up_beats_diagonal_i(diagonal_over_up[SIGN+1]),
    .left_beats_diagonal_i(diagonal_over_left[SIGN+1]), .left_beats_up_i(up_over_left[SIGN+1]),
    .best_o(chosen), .source_o(source));

  // The neighbours, on the candidates' scale.
  wire [SIGN:0] up_raised = across_o + OPEN, left_raised = left + OPEN;
  wire [SIGN:0] border = <{ self.top_border() }>;

  always @(posedge clk)
    if (advance_i) begin
      down_q <= chosen - up_raised;
      across_o <= clear_i ? border : chosen - left_raised;
    end
<% if w.affine %>
  // A gap continues if it is less than open - extend behind both other candidates.
  localparam [SIGN+1:0] SAVING = <{ self.signed(w.difference_bits + 1, w.open - w.extend) }>;
  wire up_continues = less(diagonal_over_up, SAVING) && less(-SAVING, up_over_left);
  wire left_continues = less(diagonal_over_left, SAVING) && less(up_over_left, SAVING);
  wire [SIGN:0] up_gap = up_continues ? ~(not_up_gap_q - SAVING[SIGN:0]) : chosen;
  wire [SIGN:0] left_gap = left_continues ? ~(not_left_gap - SAVING[SIGN:0]) : chosen;

  // ~(gap - neighbour) is neighbour - gap - 1: the bit below the lowest borrows that 1.
  wire [SIGN+1:0] not_next_up_gap = {left_raised, 1'b0} - {up_gap, 1'b1};
  wire [SIGN+1:0] not_next_left_gap = {up_raised, 1'b0} - {left_gap, 1'b1};
  wire unused_borrows = &{not_next_up_gap[0], not_next_left_gap[0]};

  always @(posedge clk)
    if (advance_i) begin
      not_up_gap_q <= clear_i ? ~border : not_next_up_gap[SIGN+1:1];
      not_left_gap_q <= not_next_left_gap[SIGN+1:1];
    end

  assign right_o = {not_left_gap_q, down_q};
<%- else %>
  assign right_o = down_q;
  wire unused_margins = &{up_over_left, diagonal_over_up, diagonal_over_left};
<%- endif %>
<% if w.directions %>
  always @(posedge clk)
    if (advance_i) source_o <= <% if w.affine %>clear_i ? 4'd0 : {left_continues, up_continues, source}<% else %>source<% endif %>;
<%- else %>
  wire unused_source = &source;
<%- endif %>
endmodule
