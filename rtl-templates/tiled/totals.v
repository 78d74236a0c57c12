// An array's histogram. Each drained bin's count is added to it, or with clear_i replaces it with 0.
// It assumes that a bin does not come twice within 4 cycles. report_i sends out the bins up to last_bin_i.
module <{ name }>_totals (
  input  wire clk,
  input  wire rst,
  input  wire drain_i,
  input  wire clear_i,
  input  wire [<{ shape.bin_bits - 1 }>:0] bin_i,
  input  wire [<{ shape.count_bits - 1 }>:0] count_i,  // two cycles after its bin
  output reg  overflow_o,  // since the last clear_i
  input  wire [<{ shape.bin_bits - 1 }>:0] last_bin_i,
  input  wire report_i,
  output wire valid_o,
  input  wire ready_i,
  output wire [<{ shape::TOTAL_BITS - 1 }>:0] data_o
);
  localparam BIN_BITS = <{ shape.bin_bits }>;
  localparam BITS = <{ shape::TOTAL_BITS }>;

  reg [BIN_BITS-1:0] report_bin_q, bin1_q, bin2_q, bin3_q;
  reg [2:0] adding_q, clearing_q;  // a drained bin is: read, in old_q, in new_q
  reg [2:0] sending_q;             // the report is: reading bins, has one coming, has one ready
  reg [BITS-1:0] old_q;
  reg [BITS:0] new_q;
  wire [BITS-1:0] stored;
  wire advance = ready_i || !valid_o;

  <{ name }>_bin_ram #(.WIDTH(BITS)) ram (
    .clk(clk),
    .read_i(advance), .read_address_i(sending_q[0] ? report_bin_q : bin_i), .read_data_o(stored),
    .write_i(adding_q[2]), .write_address_i(bin3_q), .write_data_i(new_q[BITS-1:0])
  );

  always @(posedge clk) begin
    {adding_q, clearing_q} <= {adding_q[1:0], drain_i, clearing_q[1:0], clear_i};
    {bin1_q, bin2_q, bin3_q} <= {bin_i, bin1_q, bin2_q};
    if (advance) old_q <= stored;
    if (clearing_q[1]) new_q <= {(BITS + 1){1'b0}};
    else new_q <= {1'b0, old_q} + <{ self.zeros("count_i", shape.count_bits, shape::TOTAL_BITS + 1) }>;
    if (adding_q[2]) overflow_o <= !clearing_q[2] && (overflow_o || new_q[BITS]);

    if (advance) sending_q <= {sending_q[1:0], report_i || (sending_q[0] && report_bin_q != last_bin_i)};
    if (!sending_q[0]) report_bin_q <= {BIN_BITS{1'b0}};
    else if (advance) report_bin_q <= report_bin_q + 1'b1;
    if (rst) sending_q <= 3'd0;
  end

  assign {valid_o, data_o} = {sending_q[2], old_q};
endmodule
