// Whether a_i equalled b_i a cycle ago. The register stands after one LUT for every three bits.
module <{ name }>_equal #(
  parameter WIDTH = <{ shape.bin_bits }>
) (
  input  wire             clk,
  input  wire [WIDTH-1:0] a_i,
  input  wire [WIDTH-1:0] b_i,
  output wire             equal_o
);
  reg [(WIDTH-1)/3:0] triples_d, triples_q;
  integer i;

  always @* begin
    triples_d = {((WIDTH + 2) / 3){1'b1}};
    for (i = 0; i < WIDTH; i = i + 1) triples_d[i/3] = triples_d[i/3] && a_i[i] == b_i[i];
  end

  always @(posedge clk) triples_q <= triples_d;
  assign equal_o = &triples_q;
endmodule
