// A target's best cell: the first row whose peak no later row beats. It watches the array's last PE.
// best_o is complete in the step in which complete_o is high, two after the target's end came in.
module <{ name }>_best (
  input  wire clk,
  input  wire advance_i,
  input  wire clear_i,
  input  wire [<{ w.difference_bits - 1 }>:0] down_i,
  input  wire [<{ w.summary_bits() - 1 }>:0] summary_i,  // the row's peak, a step later
  output reg  complete_o,
  output reg  [<{ w.best_bits() - 1 }>:0] best_o  // {row, column, score}
);
  reg clear_q;
  reg [<{ w.score_bits - 1 }>:0] last_q, peak_q;  // the scores of the row's last cell and of its peak
  reg [<{ w.column_bits - 1 }>:0] column_q;
  reg [<{ w.row_bits - 1 }>:0] row_q;

  wire [<{ w.lead_bits - 1 }>:0] lead = ~summary_i[<{ w.lead_bits - 1 }>:0];

  always @(posedge clk) begin
    if (advance_i) begin
      last_q <= clear_i ? <{ w.score_bits }>'d0 : last_q + <{ self.decoded("down_i", w.score_bits) }>;
      peak_q <= last_q + <{ self.unsigned("lead", w.lead_bits, w.score_bits) }>;
      column_q <= summary_i[<{ w.summary_bits() - 1 }>:<{ w.lead_bits }>];
      {complete_o, clear_q} <= {clear_q, clear_i};
      row_q <= row_q + <{ w.row_bits }>'d1;
      if (peak_q > best_o[<{ w.score_bits - 1 }>:0]) best_o <= {row_q, column_q, peak_q};
    end
    // The clearing stands outside the enable, so that it maps to the flip-flops' reset pins and takes no LUTs.
    if (advance_i && complete_o) {row_q, best_o} <= {<{ w.row_bits }>'d1, <{ w.best_bits() }>'d0};
  end
endmodule
