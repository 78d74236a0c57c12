// Picks the bin that a lane empties next. Emptying one bin into a wider reservoir, a spill, keeps it from overflowing.
// Of the bins that the lane touched between its last two spills, it picks the one furthest from zero,
// judged by <{ shape::LEVEL_BITS }> bits. A bin that is already picked does not compete.
// address_i and clear_i are an accumulator's, and top_i is the top of its result_o.
// Assumes one idle cycle before each spill.
//
// That keeps every bin below 2^<{ shape::HEADROOM_BITS }> times the largest product, whatever the particles. Take that product as the unit,
// and add up exp(|bin| / 363) - 1 over the bins. Picking a bin takes away all but at most 1 of what the <{ shape::SPILL_TURNS - 2 }> pairs
// between spills can have added; 363 is a scale for which that holds. All bins are cleared after at most 2^14 spills.
// So a bin is below 363 ln(2^14) + 2 x <{ shape::SPILL_TURNS - 2 }> = 4031 when it spills.
module <{ name }>_fullest #(
  parameter ADDRESS_BITS = <{ shape.bin_bits }>,
  parameter LEVEL_BITS = <{ shape::LEVEL_BITS }>
) (
  input  wire                    clk,
  input  wire [ADDRESS_BITS-1:0] address_i,
  input  wire                    clear_i,
  input  wire [LEVEL_BITS:0]     top_i,
  output reg  [ADDRESS_BITS-1:0] address_o
);
  wire [ADDRESS_BITS-1:0] address3;
  wire clear3, named;
  reg [ADDRESS_BITS-1:0] address4_q, leader_q;
  reg [LEVEL_BITS-1:0] leading_level_q;
  reg clear4_q;

  <{ name }>_delay #(.WIDTH(ADDRESS_BITS + 1), .CYCLES(3)) operation_delay (
    .clk(clk), .data_i({address_i, clear_i}), .data_o({address3, clear3})
  );
  <{ name }>_equal #(ADDRESS_BITS) is_named (.clk(clk), .a_i(address3), .b_i(address_o), .equal_o(named));

  wire [LEVEL_BITS-1:0] level = top_i[LEVEL_BITS-1:0] ^ {LEVEL_BITS{top_i[LEVEL_BITS]}};

  always @(posedge clk) begin
    {address4_q, clear4_q} <= {address3, clear3};
    if (clear3) address_o <= leader_q;
    // The bin just cleared leads the next round, at level zero.
    if (clear4_q || (!named && level >= leading_level_q)) {leader_q, leading_level_q} <= {address4_q, level};
  end
endmodule
