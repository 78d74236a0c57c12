// A word for each bin, in slices that each fill one 36 Kb block RAM and so need no multiplexer behind them.
// A read takes a cycle. It gives nothing of use when the same word is written in the same cycle.
module <{ name }>_bin_ram #(
  parameter ADDRESS_BITS = <{ shape.bin_bits }>,
  parameter WIDTH = <{ shape.slice_bits }>
) (
  input  wire                    clk,
  input  wire                    read_i,
  input  wire [ADDRESS_BITS-1:0] read_address_i,
  output wire [WIDTH-1:0]        read_data_o,
  input  wire                    write_i,
  input  wire [ADDRESS_BITS-1:0] write_address_i,
  input  wire [WIDTH-1:0]        write_data_i
);
  localparam SLICE_BITS = <{ shape.slice_bits }>;  // the width of a block RAM that is <{ design.bins }> deep

  genvar low;
  generate
    for (low = 0; low < WIDTH; low = low + SLICE_BITS) begin : slice
      localparam BITS = WIDTH - low < SLICE_BITS ? WIDTH - low : SLICE_BITS;

      (* ram_style = "block", no_rw_check *) reg [BITS-1:0] words[0:2**ADDRESS_BITS-1];
      reg [BITS-1:0] read_q;

      always @(posedge clk) begin
        if (write_i) words[write_address_i] <= write_data_i[low+:BITS];
        if (read_i) read_q <= words[read_address_i];
      end
      assign read_data_o[low+:BITS] = read_q;
    end
  endgenerate
endmodule
