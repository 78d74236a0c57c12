// Adds to one bin in every cycle, modulo 2^BITS. Hits on one bin may follow each other: nothing stalls.
//
// Cycle 0 takes address_i and clear_i, and cycle 3 takes increment_i. With clear_i the bin becomes zero instead.
// In cycle 3, value_o is the bin's old value, which lacks what the operation one cycle ahead added to it. In cycle 4,
// result_o is the bin as this operation leaves it.
// There is no reset: a bin means something once it has been cleared.
module <{ name }>_accumulator #(
  parameter ADDRESS_BITS = <{ shape.bin_bits }>,
  parameter BITS = <{ shape.sum.lane_bits }>,
  parameter INCREMENT_BITS = <{ shape.sum.increment_bits }>
) (
  input  wire                      clk,
  input  wire [ADDRESS_BITS-1:0]   address_i,
  input  wire                      clear_i,
  input  wire [INCREMENT_BITS-1:0] increment_i,
  output wire [BITS-1:0]           value_o,
  output wire [BITS-1:0]           result_o
);
  reg [ADDRESS_BITS-1:0] address1_q, address2_q, address3_q, address4_q;
  reg clear1_q, clear2_q, clear3_q;
  // The four operations ahead have not reached the RAM when this one reads it. The latest on its bin is forwarded.
  wire same_as_1, same_as_2, same_as_3, same_as_4;
  reg unlike_1_q;
  reg [1:0] source_q;
  reg signed [BITS-1:0] stored_q, old_q, sum_q, written1_q, written2_q;
  wire [BITS-1:0] stored;

  <{ name }>_bin_ram #(.ADDRESS_BITS(ADDRESS_BITS), .WIDTH(BITS)) ram (
    .clk(clk),
    .read_i(1'b1), .read_address_i(address_i), .read_data_o(stored),
    .write_i(1'b1), .write_address_i(address4_q), .write_data_i(sum_q)
  );

  <{ name }>_equal #(ADDRESS_BITS) ahead1 (.clk(clk), .a_i(address1_q), .b_i(address2_q), .equal_o(same_as_1));
  <{ name }>_equal #(ADDRESS_BITS) ahead2 (.clk(clk), .a_i(address_i), .b_i(address2_q), .equal_o(same_as_2));
  <{ name }>_equal #(ADDRESS_BITS) ahead3 (.clk(clk), .a_i(address_i), .b_i(address3_q), .equal_o(same_as_3));
  <{ name }>_equal #(ADDRESS_BITS) ahead4 (.clk(clk), .a_i(address_i), .b_i(address4_q), .equal_o(same_as_4));

  wire signed [BITS-1:0] increment = {{(BITS - INCREMENT_BITS){increment_i[INCREMENT_BITS-1]}}, increment_i};

  always @(posedge clk) begin
    {address1_q, address2_q, address3_q, address4_q} <= {address_i, address1_q, address2_q, address3_q};
    {clear1_q, clear2_q, clear3_q} <= {clear_i, clear1_q, clear2_q};

    stored_q <= stored;  // the block RAM's own output register
    source_q <= {same_as_2 || same_as_3, same_as_2 || (same_as_4 && !same_as_3)};

    old_q <= source_q[1] ? (source_q[0] ? sum_q : written1_q) : (source_q[0] ? written2_q : stored_q);
    unlike_1_q <= !same_as_1;

    // In this form the choice, the adder and the clearing all fit the DSP that makes the increment.
    // The feedback must be the second choice: Yosys 0.23 maps the other order with its sense reversed.
    if (clear3_q) sum_q <= {BITS{1'b0}};
    else sum_q <= increment + (unlike_1_q ? old_q : sum_q);
    {written1_q, written2_q} <= {sum_q, written1_q};
  end

  assign {value_o, result_o} = {old_q, sum_q};
endmodule
