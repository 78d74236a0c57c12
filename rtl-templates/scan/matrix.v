// Broadcasts the substitution matrix to the PEs, an entry a cycle, while sweep_i is high. Latency 2.
// All <{ w.sweep_steps() }> pairs of codes are sent; a code that is no letter gets the lowest score, <{ w.lowest_pair }>.
// Each score has <{ w.open }> added, the cost of opening a gap, which puts it on the scale of a cell's candidates.
module <{ name }>_matrix (
  input  wire clk,
  input  wire sweep_i,
  output reg  [<{ w.entry_bits() - 1 }>:0] entry_o  // {query letter, target letter, score}
);
  reg [<{ 2 * w.letter_bits - 1 }>:0] pair_q, pair_late_q;
  reg [<{ w.letters * w.pair_bits - 1 }>:0] line_q;  // the query letter's scores, the first target letter's at the top

  always @(posedge clk) begin
    pair_q <= sweep_i ? pair_q + <{ 2 * w.letter_bits }>'d1 : <{ 2 * w.letter_bits }>'d0;
    pair_late_q <= pair_q;
    case (pair_q[<{ 2 * w.letter_bits - 1 }>:<{ w.letter_bits }>])
<%- for (letter, scores) in self.matrix_lines() %>
      <{ w.letter_bits }>'d<{ loop.index0 }>: line_q <= {  // <{ letter }>
<%- for line in scores %>
        <{ line }><% if !loop.last %>,<% endif %>
<%- endfor %>};
<%- endfor %>
      default: line_q <= {<{ w.letters }>{<{ self.candidate(w.lowest_pair) }>}};
    endcase
  end

  wire [<{ w.pair_bits - 1 }>:0] score [0:<{ w.codes() - 1 }>];
  genvar letter;
  generate
    for (letter = 0; letter < <{ w.codes() }>; letter = letter + 1) begin : g_letter
      if (letter < <{ w.letters }>) begin : g_known
        assign score[letter] = line_q[(<{ w.letters - 1 }> - letter) * <{ w.pair_bits }> +: <{ w.pair_bits }>];
      end else begin : g_unknown
        assign score[letter] = <{ self.candidate(w.lowest_pair) }>;
      end
    end
  endgenerate

  always @(posedge clk) entry_o <= {pair_late_q, score[pair_late_q[<{ w.letter_bits - 1 }>:0]]};
endmodule
