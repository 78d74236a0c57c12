// How far a cell's score is above zero (its height), from that of the cell on its left.
// PEs keep differences only, and need this much of the score itself to stop it falling below zero.
// A height is {far, the score's low <{ w.height_bits - 1 }> bits}. A score that outgrows those bits is far until the next anchor (a PE
// that keeps its whole score), which is too near for the score to have fallen back to the zero floor.
module <{ name }>_height (
  input  wire clk,
  input  wire advance_i,
  input  wire [<{ w.height_bits - 1 }>:0] left_i,  // a step before across_i
  input  wire [<{ w.difference_bits - 1 }>:0] across_i,
  output wire [<{ w.height_bits - 1 }>:0] height_o
);
  reg far_q, carry;
  reg [<{ w.height_bits - 2 }>:0] low_q, low;

  always @(posedge clk) if (advance_i) {far_q, low_q} <= left_i;
  always @* {carry, low} = {1'b0, low_q} + {1'b0, <{ self.resized("across_i", w.difference_bits, w.height_bits - 1) }>};

  assign height_o = {far_q || (carry && !across_i[<{ w.difference_bits - 1 }>]), low};
endmodule
