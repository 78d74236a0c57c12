// The substitution matrix, as logic. A code that is no letter gets the lowest score, <{ w.lowest_pair }>.
// Each score has <{ w.open }> added, as the cells need it. It stays a module of its own, so that it is synthesised only once.
(* keep_hierarchy = "yes" *)
module <{ name }>_matrix (
  input  wire [<{ w.letter_bits - 1 }>:0] query_i, target_i,
  output wire [<{ w.pair_bits - 1 }>:0] score_o
);
  localparam LETTERS = <{ w.letters }>;
  localparam CODES = <{ w.codes() }>;
  localparam BITS = <{ w.pair_bits }>;
  localparam [BITS-1:0] WORST = <{ self.candidate(w.lowest_pair) }>;
  // A line for each query letter.
  localparam [LETTERS*LETTERS*BITS-1:0] SCORES = {
<%- for (letter, scores) in self.matrix_lines() %>
<%- let is_last_letter = loop.last %>
    // <{ letter }>
<%- for line in scores %>
    <{ line }><% if !(is_last_letter && loop.last) %>,<% endif %>
<%- endfor %>
<%- endfor %>};

  // One bit of the score of every two codes.
  function [CODES*CODES-1:0] plane(input integer place);
    integer i;
    begin
      plane = {(CODES * CODES){WORST[place]}};
      for (i = 0; i < LETTERS * LETTERS; i = i + 1)
        plane[i / LETTERS * CODES + i % LETTERS] = SCORES[(LETTERS * LETTERS - 1 - i) * BITS + place];
    end
  endfunction

  genvar b;
  generate
    for (b = 0; b < BITS; b = b + 1) begin : g_bit
      localparam [CODES*CODES-1:0] PLANE = plane(b);
      assign score_o[b] = PLANE[{query_i, target_i}];
    end
  endgenerate
endmodule

// Holds one query letter, and passes the target's on. One step later, pair_o is their score.
module <{ name }>_letters (
  input  wire clk,
  input  wire advance_i,
  input  wire load_i,
  input  wire [<{ w.letter_bits - 1 }>:0] query_i,
  output reg  [<{ w.letter_bits - 1 }>:0] query_o,
  input  wire [<{ w.letter_bits - 1 }>:0] target_i,
  output reg  [<{ w.letter_bits - 1 }>:0] target_o,
  output reg  [<{ w.pair_bits - 1 }>:0] pair_o
);
  wire [<{ w.pair_bits - 1 }>:0] score;

  <{ name }>_matrix matrix (.query_i(query_o), .target_i(target_i), .score_o(score));

  always @(posedge clk) begin
    if (load_i) query_o <= query_i;
    if (advance_i) {target_o, pair_o} <= {target_i, score};
  end
endmodule
