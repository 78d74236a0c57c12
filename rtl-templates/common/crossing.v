// Delays signals by <{ CROSSING_CYCLES }> cycles on their way to or from an array, which may lie up to two SLRs (dies) away.
// The attributes keep every stage a flip-flop of its own, for the placer to spread along the way.
(* keep_hierarchy = "yes" *)
module <{ name }>_crossing #(
  parameter WIDTH = 1
) (
  input  wire             clk,
  input  wire [WIDTH-1:0] d_i,
  output wire [WIDTH-1:0] q_o
);
  localparam CYCLES = <{ CROSSING_CYCLES }>;

  (* keep = "true", shreg_extract = "no" *)
  reg [CYCLES*WIDTH-1:0] stages_q;

  always @(posedge clk) stages_q <= {stages_q[(CYCLES-1)*WIDTH-1:0], d_i};
  assign q_o = stages_q[(CYCLES-1)*WIDTH +: WIDTH];
endmodule
