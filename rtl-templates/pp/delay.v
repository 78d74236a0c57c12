// Delays data by CYCLES cycles. It has no reset, so that it fits shift-register LUTs.
module <{ name }>_delay #(
  parameter WIDTH = 1,
  parameter CYCLES = 1
) (
  input  wire             clk,
  input  wire [WIDTH-1:0] data_i,
  output wire [WIDTH-1:0] data_o
);
  genvar i;
  generate
    for (i = 0; i < CYCLES; i = i + 1) begin : stage
      reg [WIDTH-1:0] data_q;
      if (i == 0) begin : first
        always @(posedge clk) data_q <= data_i;
      end else begin : later
        always @(posedge clk) data_q <= stage[i-1].data_q;
      end
    end
  endgenerate

  assign data_o = stage[CYCLES-1].data_q;
endmodule
