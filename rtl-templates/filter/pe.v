// One query letter's column, a cell a cycle. A row, which is one target letter, reaches the next PE two cycles later.
//
//   pair  = max(0, pair, closed) of the cell up and to the left, less the letters' cost
//   best  = max(0, pair, gap of the cell to the left, gap of the cell above)
//   gap   = best - extend          closed = best - open
//
// One gap serves both directions, so a gap may change direction without opening again. That can only raise a score.
// A pair above limit_i sets its row's flag, marked. A score that overflows has set it too, so what follows is harmless.
// Costs come inverted, because `~cost - ~score` is `score - cost` with the score's multiplexer in the adder's own LUTs.
(* keep_hierarchy = "yes" *)
module <{ name }>_pe (
  input  wire clk,
  input  wire write_i,
  input  wire [4:0] address_i,
  input  wire [<{ COST_BITS - 1 }>:0] not_cost_i,  // against the target letter address_i; signed
  input  wire [<{ bits - 1 }>:0] not_open_i, not_extend_i, limit_i,
  input  wire [4:0] letter_i,  // two cycles ahead of the rest of its row
  output reg  [4:0] letter_o,
  input  wire advance_i, clear_i,  // with neither, the row is a bubble
  output reg  advance_o, clear_o,
  input  wire marked_i,
  output reg  marked_o,
  input  wire [<{ bits - 1 }>:0] pair_i,
  output reg  [<{ bits - 1 }>:0] pair_o,
  input  wire [<{ bits }>:0] gap_i, closed_i,  // signed
  output reg  [<{ bits }>:0] gap_o, closed_o
);
  localparam SIGN = <{ bits }>;

  (* ram_style = "distributed" *)
  reg [<{ COST_BITS - 1 }>:0] not_costs [0:31];
  reg [<{ COST_BITS - 1 }>:0] not_cost_q;
  reg [4:0] letter_q;
  reg [SIGN:0] pair_q;
  reg [SIGN-1:0] floored_q, across_q;
  reg advance_q, clear_q, marked_q;
  wire closed_leads, left_leads, up_leads, passes_low_bits;

  <{ name }>_greater diagonal_choice (.a_i(closed_i[SIGN-1:0]), .b_i(pair_i), .greater_o(closed_leads));
  <{ name }>_greater left_choice (.a_i(gap_i[SIGN-1:0]), .b_i(pair_q[SIGN-1:0]), .greater_o(left_leads));
  <{ name }>_greater up_choice (.a_i(gap_o[SIGN-1:0]), .b_i(across_q), .greater_o(up_leads));
  <{ name }>_greater #(.BITS(SIGN - 1)) limit (.a_i(pair_q[SIGN-2:0]), .b_i(limit_i[SIGN-2:0]), .greater_o(passes_low_bits));

  wire is_above_limit = pair_q[SIGN-1] == limit_i[SIGN-1] ? passes_low_bits : pair_q[SIGN-1];
  wire [SIGN:0] diagonal = {1'b0, closed_leads && !closed_i[SIGN] ? closed_i[SIGN-1:0] : pair_i};
  wire [SIGN:0] best = {1'b0, up_leads && !gap_o[SIGN] ? gap_o[SIGN-1:0] : across_q};

  always @(posedge clk) begin
    if (write_i) not_costs[address_i] <= not_cost_i;
    not_cost_q <= not_costs[letter_i];
    {letter_o, letter_q} <= {letter_q, letter_i};

    pair_q <= <{ wide_cost }> - ~diagonal;

    floored_q <= pair_q[SIGN] ? {SIGN{1'b0}} : pair_q[SIGN-1:0];
    if (pair_q[SIGN] && gap_i[SIGN]) across_q <= {SIGN{1'b0}};
    else across_q <= pair_q[SIGN] || (left_leads && !gap_i[SIGN]) ? gap_i[SIGN-1:0] : pair_q[SIGN-1:0];
    // No cost reaches half the range, so the top bits 10 are an overflow, and 11 a negative score.
    marked_q <= marked_i || (pair_q[SIGN] ? !pair_q[SIGN-1] : is_above_limit);
    {advance_q, clear_q} <= {advance_i, clear_i};

    if (clear_q) {pair_o, gap_o, closed_o} <= {(3 * SIGN + 2){1'b0}};
    else if (advance_q) {pair_o, gap_o, closed_o} <= {floored_q, {1'b1, not_extend_i} - ~best, {1'b1, not_open_i} - ~best};
    {advance_o, clear_o, marked_o} <= {advance_q, clear_q, marked_q};
  end
endmodule
