// A target's result in the query's last column: <% if w.global %>the last row<% else %>the first row that no later one beats<% endif %>.
// best_o is complete in the step in which complete_o is high, two after the target's end came in.
// <{ self.score_origin() }>.
module <{ name }>_best (
  input  wire clk,
  input  wire advance_i,
  input  wire restart_i,   // a job begins
  input  wire letter_i,    // one more letter of the query is loaded
  input  wire occupied_i,  // the array holds some of the query
  input  wire clear_i,
  input  wire [<{ w.difference_bits - 1 }>:0] summary_i,  // the last column's difference from the row above, a step after clear_i
  output reg  complete_o,
  output wire [<{ w.best_bits() - 1 }>:0] best_o  // {occupied, row, the query's length, score}
);
  reg [<{ w.length_bits - 1 }>:0] length_q;
  reg opened_q;
  reg signed [<{ w.score_bits - 1 }>:0] top_q;  // the top border above the last column

  always @(posedge clk)
    if (restart_i) begin
      {length_q, opened_q, top_q} <= <{ w.length_bits + 1 + w.score_bits }>'d0;
    end else if (letter_i) begin
      length_q <= length_q + <{ w.length_bits }>'d1;
      opened_q <= 1'b1;
      top_q <= top_q - (opened_q ? <{ self.signed(w.score_bits, w.extend) }> : <{ self.signed(w.score_bits, w.open) }>);
    end

  reg clear_q;
  reg signed [<{ w.score_bits - 1 }>:0] score_q, best_q;
  reg [<{ w.row_bits - 1 }>:0] row_q<% if !w.global %>, best_row_q<% endif %>;
<%- if w.global %>
  wire rewind = advance_i && (complete_o || !occupied_i);
<%- else %>
  reg first_row_q;
  wire rewind = advance_i && complete_o;
  wire better = advance_i && (first_row_q || score_q > best_q);
<%- endif %>

  always @(posedge clk) begin
    if (advance_i) score_q <= clear_q ? top_q : score_q + <{ self.decoded("summary_i", w.score_bits) }>;
    if (advance_i) {complete_o, clear_q} <= {clear_q, clear_i};
    // The clearing stands outside the enable, so that it maps to the flip-flops' reset pins and takes no LUTs.
    if (rewind) row_q <= <{ w.row_bits }>'d<% if w.global %>0<% else %>1<% endif %>;
    else if (advance_i) row_q <= row_q + <{ w.row_bits }>'d1;
<%- if w.global %>
    if (advance_i) best_q <= score_q;
<%- else %>
    if (advance_i) first_row_q <= complete_o && occupied_i;
    if (rewind || better) best_q <= score_q;
    if (rewind) best_row_q <= <{ w.row_bits }>'d0;
    else if (better) best_row_q <= row_q;
<%- endif %>
  end

  assign best_o = {occupied_i, <% if w.global %>row_q<% else %>best_row_q<% endif %>, length_q, best_q};
endmodule
