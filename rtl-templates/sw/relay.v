// One level of the tree that tells every PE, in the same cycle, to take a step. Latency 1.
// It stays a module of its own, or synthesis would merge the copies into one register with a huge fan-out.
(* keep_hierarchy = "yes" *)
module <{ name }>_relay (
  input  wire clk,
  input  wire d_i,
  output reg  q_o
);
  always @(posedge clk) q_o <= d_i;
endmodule
