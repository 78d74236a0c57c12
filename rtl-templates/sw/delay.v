// Delays a value by STEPS (at least 1) cycles in which advance_i is high.
module <{ name }>_delay #(
  parameter WIDTH = 1,
  parameter STEPS = 1
) (
  input  wire clk,
  input  wire clear_i,
  input  wire advance_i,
  input  wire [WIDTH-1:0] d_i,
  output wire [WIDTH-1:0] q_o
);
  reg  [STEPS*WIDTH-1:0]     line_q;
  wire [(STEPS+1)*WIDTH-1:0] line = {line_q, d_i};

  always @(posedge clk)
    if (clear_i) line_q <= {STEPS*WIDTH{1'b0}};
    else if (advance_i) line_q <= line[STEPS*WIDTH-1:0];

  assign q_o = line[STEPS*WIDTH +: WIDTH];
endmodule
