// A pair's result in the query's last column: <% if w.global %>the last row<% else %>the first row that no later one beats<% endif %>.
// Its score counts from that column's top border. best_o is complete when complete_o rises, two cycles after the target's end came in.
module <{ name }>_best (
  input  wire clk,
  input  wire clear_i,
  input  wire [<{ w.difference_bits - 1 }>:0] summary_i,  // the last column's difference from the row above, a cycle after clear_i
  output reg  complete_o,
  output reg  [<{ s.best_bits - 1 }>:0] best_o  // {row, score}
);
  reg clear_q<% if !w.global %>, first_row_q<% endif %>;
  reg signed [<{ w.score_bits - 1 }>:0] score_q;
  reg [<{ w.row_bits - 1 }>:0] row_q;

  always @(posedge clk) begin
    {complete_o, clear_q} <= {clear_q, clear_i};
    score_q <= clear_q ? <{ w.score_bits }>'d0 : score_q + <{ self.decoded("summary_i", w.score_bits) }>;
    row_q <= complete_o ? <{ w.row_bits }>'d1 : row_q + <{ w.row_bits }>'d1;
<%- if w.global %>
    best_o <= {row_q, score_q};
<%- else %>
    first_row_q <= complete_o;
    if (first_row_q || score_q > $signed(best_o[<{ w.score_bits - 1 }>:0])) best_o <= {row_q, score_q};
<%- endif %>
  end
endmodule
