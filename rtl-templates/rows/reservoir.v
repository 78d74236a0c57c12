// Wide bins for the overflow of up to <{ shape::SPILL_TURNS }> lanes. They add up what those lanes spill, and give it to the next sweep,
// which reads out and clears every bin in order.
// It stands in the chain that carries sums from lane to lane, and lengthens it by one cycle:
// sum_i follows sweep_i and address_i by six cycles, and each output follows its input by one.
// Outside a sweep, the low bits of sum_i are a spilled bin or zero.
module <{ name }>_reservoir (
  input  wire clk,
  input  wire rst,
  input  wire sweep_i,
  output reg  sweep_o,
  input  wire [<{ shape.bin_bits - 1 }>:0] address_i,
  output reg  [<{ shape.bin_bits - 1 }>:0] address_o,
  input  wire [<{ shape.sum.drain_bits - 1 }>:0] sum_i,
  output reg  [<{ shape.sum.drain_bits - 1 }>:0] sum_o
);
  localparam LANE_BITS = <{ shape.sum.lane_bits }>;
  localparam BITS = <{ shape.reservoir_bits() }>;  // all that its lanes can add between two sweeps

  wire [<{ shape.bin_bits - 1 }>:0] address;
  wire clear, sweeping;
  wire [BITS-1:0] held, unused_result;

  <{ name }>_delay #(.WIDTH(<{ shape.bin_bits + 1 }>), .CYCLES(2)) address_delay (.clk(clk), .data_i({address_o, sweep_o}), .data_o({address, clear}));
  <{ name }>_delay #(.CYCLES(3)) sweep_delay (.clk(clk), .data_i(clear), .data_o(sweeping));
  <{ name }>_accumulator #(.BITS(BITS), .INCREMENT_BITS(LANE_BITS)) sum_bins (
    .clk(clk), .address_i(address), .clear_i(clear), .increment_i(sum_i[LANE_BITS-1:0]), .value_o(held), .result_o(unused_result)
  );

  always @(posedge clk) begin
    sweep_o <= sweep_i && !rst;
    address_o <= address_i;
    if (sweeping) sum_o <= sum_i + <{ self.signs("held", shape.reservoir_bits(), shape.sum.drain_bits) }>;
    else sum_o <= <{ shape.sum.drain_bits }>'d0;
  end
endmodule
