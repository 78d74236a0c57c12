  // The moment's multiplier takes <{ shape::MOMENT_LATENCY }> cycles more, and the rest waits for it.
  wire [2*ROOT_BITS-1:0] late_inverted_square;
  wire [<{ shape.bin_bits - 1 }>:0] bin_address;
  wire bin_clear;
  wire [<{ shape.sum.increment_bits - 1 }>:0] sum_increment;
  reg [2*ROOT_BITS-1:0] square_q;
  reg signed [<{ moment.increment_bits - 1 }>:0] moment_q, moment_increment;

  <{ name }>_delay #(.WIDTH(2 * ROOT_BITS), .CYCLES(<{ shape.root_latency() + 3 }>)) square_delay (
    .clk(clk), .data_i(inverted_square), .data_o(late_inverted_square)
  );
  <{ name }>_delay #(.WIDTH(BIN_BITS + <{ shape.sum.increment_bits + 1 }>), .CYCLES(<{ shape::MOMENT_LATENCY }>)) sum_delay (
    .clk(clk), .data_i({address_q, clear_q, product_q}), .data_o({bin_address, bin_clear, sum_increment})
  );

  always @(posedge clk) begin
    // An empty lane's distance is undefined, and in a simulation zero times undefined is not zero.
    if (skip_q[2]) square_q <= {(2 * ROOT_BITS){1'b0}};
    else square_q <= ~late_inverted_square;
    moment_q <= product_q * $signed({1'b0, square_q});
    moment_increment <= moment_q;
  end
