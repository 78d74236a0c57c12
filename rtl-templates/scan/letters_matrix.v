// Holds one query letter, and passes the target's on. One step later, pair_o is their score.
// It keeps its letter's line of the matrix, picked out of the entries that are broadcast after the query is loaded.
module <{ name }>_letters (
  input  wire clk,
  input  wire advance_i,
  input  wire load_i,
  input  wire [<{ w.entry_bits() - 1 }>:0] entry_i,
  input  wire [<{ w.letter_bits - 1 }>:0] query_i,
  output reg  [<{ w.letter_bits - 1 }>:0] query_o,
  input  wire [<{ w.letter_bits - 1 }>:0] target_i,
  output reg  [<{ w.letter_bits - 1 }>:0] target_o,
  output reg  [<{ w.pair_bits - 1 }>:0] pair_o
);
  wire [<{ w.letter_bits - 1 }>:0] entry_query, entry_target;
  wire [<{ w.pair_bits - 1 }>:0] entry_score;
  assign {entry_query, entry_target, entry_score} = entry_i;

  (* ram_style = "distributed" *) reg [<{ w.pair_bits - 1 }>:0] scores [0:<{ w.codes() - 1 }>];

  always @(posedge clk) if (entry_query == query_o) scores[entry_target] <= entry_score;

  always @(posedge clk) begin
    if (load_i) query_o <= query_i;
    if (advance_i) begin
      target_o <= target_i;
      pair_o <= scores[target_i];
    end
  end
endmodule
