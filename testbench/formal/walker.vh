// Whatever the rings hold, the walker stays inside the matrix, takes a letter away with each step, and takes a step or
// stops within eight cycles of having room. So it cannot hang.
wire rst = restart_i;
`include "clocked.vh"
reg [3:0] f_idle;  // the cycles with room since its latest step or start
wire [2:0] f_ahead = probing_q[0] + probing_q[1] + probing_q[2] + probing_q[3] + probing_q[4] + probing_q[5];
// Where it will be once step_q is taken, and how a straight run moves from there.
wire signed [15:0] f_column = column_q - (moves_q && step_q != UP), f_row = row_q - (moves_q && step_q != LEFT);
wire f_across = heading_q != UP, f_down = heading_q != LEFT;

function f_is_outside(input [2:0] cells);
  f_is_outside = f_column <= $signed({1'b0, f_across ? cells : 3'd0}) || f_row <= $signed({1'b0, f_down ? cells : 3'd0});
endfunction

always @(posedge clk) begin
  f_idle <= !is_busy_q || moves_q ? 0 : f_idle + (!is_aiming_q || room_i);
  if (f_steady && $past(moves_q)) assert (column_q + row_q + 16'd0 < $past(column_q + row_q + 16'd0));
end

integer f_stage;
always @* if (f_live) begin
  assert (is_busy_q || !(is_aiming_q || |probing_q || moves_q || turns_q));
  assert (walked_o == (turns_q && !moves_q) && (!moves_q || (step_q != STOP && turns_q == (step_q != heading_q))));
  assert ((probing_q & (probing_q + 6'd1)) == 0 && (&probing_q || !(moves_q || turns_q)));
  if (is_busy_q) begin
    assert (is_aiming_q != probing_q[0] && heading_q != STOP && f_column >= 0 && f_row >= 0);
    assert (f_idle <= (moves_q || turns_q ? 7 : f_ahead));
  end
  if (probing_q[0] && !turns_q) begin
    assert (probe_column_q == ((f_column - 1 - f_across * (f_ahead - 1)) & {(COLUMN_SIGN + 1){1'b1}}));
    assert (probe_row_q == ((f_row - 1 - f_down * (f_ahead - 1)) & {(ROW_SIGN + 1){1'b1}}));
    for (f_stage = 1; f_stage < 6; f_stage = f_stage + 1)
      if (probing_q[f_stage]) assert (is_outside_q[f_stage] == f_is_outside(f_ahead - 1 - f_stage));
  end
  `COVER(walked_o && has_run_q && heading_q == LEFT && column_q == 0);
end
