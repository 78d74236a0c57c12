// How far a cell's score is above zero (its height), from that of the cell on its left.
// PEs keep differences only, and need this much of the score itself to stop it falling below zero.
// A height is {the score is zero, the score up to 6 or else 7}. Once 7, it stays 7 until the next anchor (a PE that
// keeps its whole score), which is too near for the score to have fallen to zero.
module <{ name }>_height (
  input  wire clk,
  input  wire advance_i,
  input  wire [3:0] left_i,  // a step before across_i
  input  wire [2:0] across_i,
  output wire [3:0] height_o
);
  reg [2:0] left_q;
  wire unused_zero = left_i[3];

  always @(posedge clk) if (advance_i) left_q <= left_i[2:0];

  <{ name }>_height_table height_table (.left_i(left_q), .across_i(across_i), .height_o(height_o[2:0]));
  <{ name }>_zero_table zero_table (.left_i(left_q), .across_i(across_i), .zero_o(height_o[3]));
endmodule
