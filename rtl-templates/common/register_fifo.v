// A FIFO of one or two words: a chain of registers, with no logic on the data.
// One word a cycle in and out, after DEPTH cycles. It assumes that no push overflows it.
module <{ name }>_register_fifo #(
  parameter WIDTH = 8,
  parameter DEPTH = 2
) (
  input  wire             clk,
  input  wire             rst,
  input  wire             push_i,
  input  wire [WIDTH-1:0] data_i,
  output wire             valid_o,
  input  wire             ready_i,
  output wire [WIDTH-1:0] data_o
);
  reg [DEPTH-1:0] valid_q;
  reg [DEPTH*WIDTH-1:0] words_q;

  // Each stage takes from the one below it, and the lowest from the input.
  wire [DEPTH:0] valid = {valid_q, push_i};
  wire [(DEPTH+1)*WIDTH-1:0] words = {words_q, data_i};
  assign valid_o = valid[DEPTH];
  assign data_o = words[DEPTH*WIDTH +: WIDTH];

  integer stage;
  always @(posedge clk) begin
    for (stage = 0; stage < DEPTH; stage = stage + 1)
      if (!valid_q[stage] || !valid_o || ready_i) begin
        valid_q[stage] <= valid[stage];
        words_q[stage*WIDTH +: WIDTH] <= words[stage*WIDTH +: WIDTH];
      end
    if (rst) valid_q <= {DEPTH{1'b0}};
  end
endmodule
