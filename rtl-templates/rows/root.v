// root_o = floor(sqrt(~inverted_i)), exactly, for a new value in every cycle.
// Step n finds the root's nth bit from the top. Bit n-1 of REGISTERED puts a register behind it,
// so the latency is the number of bits set: <{ shape.root_latency() }> as given.
module <{ name }>_root #(
  parameter ROOT_BITS = <{ shape.root_bits }>,
  parameter [ROOT_BITS-1:0] REGISTERED = <{ shape.root_bits }>'b<{ "{:b}"|format(shape.root_registers()) }>
) (
  input  wire                   clk,
  input  wire [2*ROOT_BITS-1:0] inverted_i,
  output wire [ROOT_BITS-1:0]   root_o
);
  localparam CELL_BITS = <{ root::CELL_BITS }>;  // synthesis trims each cell to the n + 2 bits that step n uses
  localparam TOP = 2 * ROOT_BITS + 1;

  // The work is done in place. After step n a word holds, from the top: a zero, n bits of the root,
  // n + 1 bits of the inverted remainder, whose sign is the root's last bit, and the digits still to come.
  genvar n;
  generate
    for (n = 1; n <= ROOT_BITS; n = n + 1) begin : step
      localparam LOW = 2 * (ROOT_BITS - n);

      wire [TOP:0] word_in, word_out;
      reg  [TOP:0] word_d;
      wire [n+1:0] remainder;
      wire [CELL_BITS-n-3:0] unused_remainder;

      if (n == 1) begin : first
        assign word_in = {2'b01, inverted_i};
      end else begin : later
        assign word_in = step[n-1].word_out;
      end

      <{ name }>_root_step digit (
        .root_i({{(CELL_BITS - n){1'b0}}, word_in[TOP-:n]}),
        .fitted_i(n == 1 || word_in[TOP-n+1]),
        .remainder_i({{(CELL_BITS - n - 2){1'b0}}, word_in[LOW+:n+2]}),
        .remainder_o({unused_remainder, remainder})
      );

      always @* begin
        word_d = word_in;
        word_d[LOW+:n+2] = remainder;
      end

      if (REGISTERED[n-1]) begin : registered
        reg [TOP:0] word_q;
        always @(posedge clk) word_q <= word_d;
        assign word_out = word_q;
      end else begin : direct
        assign word_out = word_d;
      end
    end
  endgenerate

  wire unused_zero;
  wire [ROOT_BITS:0] unused_last_remainder;
  assign {unused_zero, root_o, unused_last_remainder} = step[ROOT_BITS].word_out;
endmodule
