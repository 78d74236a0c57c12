// A PE computes its recurrence on whole numbers, for every input: it marks exactly the pairs above its limit, and
// below that, no score overflows and every comparison is right.
reg [1:0] f_age = 0;  // the registers have no reset, and hold anything at first
reg signed [SIGN+2:0] f_pair, f_floored, f_across;
reg f_fitted = 1'b0;

function signed [SIGN+2:0] f_max(input signed [SIGN+2:0] a, input signed [SIGN+2:0] b);
  f_max = a > b ? a : b;
endfunction

wire signed [SIGN+2:0] f_best = f_max(f_across, $signed(gap_o));
wire [SIGN-1:0] f_open = ~not_open_i, f_extend = ~not_extend_i;
wire signed [SIGN+2:0] f_gap = f_best - $signed({3'd0, f_extend}), f_closed = f_best - $signed({3'd0, f_open});
wire signed [SIGN+2:0] f_limit = {3'd0, limit_i};
wire signed [5:0] f_cost = ~not_cost_q;

always @(posedge clk) begin
  f_age <= f_age + !(&f_age);
  f_pair <= f_max({3'd0, pair_i}, $signed(closed_i)) - f_cost;
  f_floored <= f_max(f_pair, 0);
  f_across <= f_max(f_max(f_pair, 0), $signed(gap_i));
  f_fitted <= f_pair <= f_limit;
  if (&f_age) begin
    assert (marked_q == $past(marked_i || f_pair > f_limit));
    if ($past(clear_q)) assert ({pair_o, gap_o, closed_o} == 0);
    else if (!$past(advance_q)) assert ($stable({pair_o, gap_o, closed_o}));
    else if ($past(f_fitted)) begin
      assert (pair_o == $past(f_floored[SIGN-1:0]));
      assert ({{2{gap_o[SIGN]}}, gap_o} == $past(f_gap) && {{2{closed_o[SIGN]}}, closed_o} == $past(f_closed));
      `COVER(gap_o[SIGN] && !closed_o[SIGN] && pair_o == 3);
    end
    `COVER(f_pair >= (1 << SIGN));
  end
end
