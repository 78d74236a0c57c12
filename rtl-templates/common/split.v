// Deals words out as 2**INDEX_BITS items each, lowest first, and drops the rest of a transfer's final word.
// One item a cycle, a cycle after its word. count_i is the low bits of the transfer's item count.
module <{ name }>_split #(
  parameter ITEM_BITS = 8,
  parameter INDEX_BITS = 3
) (
  input  wire                  clk,
  input  wire                  rst,
  input  wire                  start_i,
  input  wire [INDEX_BITS-1:0] count_i,
  input  wire                  word_valid_i,
  output wire                  word_ready_o,
  input  wire [(ITEM_BITS << INDEX_BITS)-1:0] word_i,
  input  wire                  word_final_i,
  output reg                   valid_o,
  input  wire                  ready_i,
  output reg  [ITEM_BITS-1:0]  data_o,
  output reg                   final_o
);
  reg [INDEX_BITS-1:0] index_q, final_index_q;
  reg at_top_q;    // index_q is all ones
  reg dropping_q;  // the final item came from below the top of this word

  wire advance = !valid_o || ready_i;
  wire offered = word_valid_i && !dropping_q;
  wire at_final = word_final_i && index_q == final_index_q;
  wire [INDEX_BITS-1:0] next_index = index_q + 1'b1;
  assign word_ready_o = dropping_q || (advance && at_top_q);

  always @(posedge clk) begin
    if (start_i) final_index_q <= count_i - 1'b1;
    if (advance) begin
      valid_o <= offered;
      data_o <= word_i[index_q*ITEM_BITS +: ITEM_BITS];
      final_o <= at_final;
    end
    if (advance && offered) begin
      index_q <= next_index;
      at_top_q <= &next_index;
    end
    dropping_q <= advance && offered && at_final && !at_top_q;
    if (rst || dropping_q) begin
      index_q <= {INDEX_BITS{1'b0}};
      at_top_q <= 1'b0;
    end
    if (rst) {valid_o, dropping_q} <= 2'd0;
  end
endmodule
