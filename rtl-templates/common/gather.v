// Gathers 2**INDEX_BITS beats into each item, lowest first. One beat a cycle; the item follows its last by a cycle.
module <{ name }>_gather #(
  parameter ITEM_BITS = <{ 2 * width }>,
  parameter INDEX_BITS = 1
) (
  input  wire                  clk,
  input  wire                  rst,
  input  wire                  beat_valid_i,
  output wire                  beat_ready_o,
  input  wire <{ bus }>  beat_i,
  input  wire                  beat_final_i,
  output reg                   valid_o,
  input  wire                  ready_i,
  output reg  [ITEM_BITS-1:0]  data_o,
  output reg                   final_o
);
  reg [INDEX_BITS-1:0] index_q;

  assign beat_ready_o = !valid_o || ready_i;

  always @(posedge clk) begin
    if (beat_ready_o) valid_o <= beat_valid_i && &index_q;
    if (beat_ready_o && beat_valid_i) begin
      data_o <= {beat_i, data_o[ITEM_BITS-1:<{ width }>]};
      final_o <= beat_final_i;
      index_q <= index_q + 1'b1;
    end
    if (rst) begin
      valid_o <= 1'b0;
      index_q <= {INDEX_BITS{1'b0}};
    end
  end
endmodule
