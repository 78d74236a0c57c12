// Carries a start over a crossing, and the idle that answers it back.
// Assumes that idle_i falls in the cycle after start_o. idle_o falls in the cycle after start_i, ahead of that answer.
module <{ name }>_start_crossing (
  input  wire clk,
  input  wire start_i,
  output wire start_o,
  input  wire idle_i,
  output wire idle_o
);
  reg [<{ 2 * CROSSING_CYCLES - 1 }>:0] started_q;
  wire was_idle;

  <{ name }>_crossing there (.clk(clk), .d_i(start_i), .q_o(start_o));
  <{ name }>_crossing back (.clk(clk), .d_i(idle_i), .q_o(was_idle));

  always @(posedge clk) started_q <= {started_q[<{ 2 * CROSSING_CYCLES - 2 }>:0], start_i};
  assign idle_o = was_idle && !(|started_q);
endmodule
