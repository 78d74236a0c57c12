// Holds one query letter, and passes the target's on. One step later, pair_o says whether they match.
module <{ name }>_letters (
  input  wire clk,
  input  wire advance_i,
  input  wire load_i,
  input  wire [2:0] query_i,
  output reg  [2:0] query_o,
  input  wire [2:0] target_i,
  output reg  [2:0] target_o,
  output reg  pair_o
);
  always @(posedge clk) begin
    if (load_i) query_o <= query_i;
    if (advance_i) begin
      target_o <= target_i;
      pair_o <= query_o == target_i && !target_i[2];  // codes from 4 up match nothing
    end
  end
endmodule
