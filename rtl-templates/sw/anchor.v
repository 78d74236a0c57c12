// Keeps one column's whole score, by adding up its differences from row to row, and gives an exact height from it.
// <{ self.score_origin() }>.
module <{ name }>_anchor (
  input  wire clk,
  input  wire advance_i,
  input  wire clear_i,
  input  wire [<{ w.difference_bits - 1 }>:0] down_i,  // this cell - up
  output wire [<{ w.height_bits - 1 }>:0] height_o  // the score, as the _height module codes it
);
  reg  [<{ w.score_bits - 1 }>:0] score_q;
  wire [<{ w.score_bits - 1 }>:0] score;
  wire far, zero;

  <{ name }>_score_step score_step (
    .score_i(score_q), .step_i(<{ self.decoded("down_i", w.score_bits) }>),
    .score_o(score), .far_o(far), .zero_o(zero));

  always @(posedge clk) if (advance_i) score_q <= clear_i ? <{ w.score_bits }>'d0 : score;
<% if w.tabled %>
  assign height_o = clear_i ? <{ self.zero_height() }> : {zero, far ? 3'd7 : score[2:0]};
<%- else %>
  assign height_o = clear_i ? <{ self.zero_height() }> : {far, score[<{ w.height_bits - 2 }>:0]};
  wire unused_zero = zero;
<%- endif %>
endmodule
