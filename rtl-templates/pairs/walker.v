// Follows a pair's directions back from its end, and gives the words of its record: score, ends, and the runs, last
// first. A run is a stretch of the path in one direction. A direction takes six cycles to fetch, so it guesses that the
// run goes on, and fetches a cell a cycle. A change of direction (a turn) costs seven more cycles.
// Every step uses up a letter, so the walk ends even if the rings hold garbage. The inputs must hold until walked_o.
module <{ name }>_walker (
  input  wire clk,
  input  wire restart_i,
  input  wire room_i,  // for eight more words
  input  wire valid_i,
  input  wire [<{ w.score_bits - 1 }>:0] score_i,  // a cycle after the others
  input  wire [<{ w.length_bits - 1 }>:0] column_i,  // the path's end, from 1
  input  wire [<{ w.row_bits - 1 }>:0] row_i,
  input  wire [<{ w.row_bits - 1 }>:0] base_i,  // where the rings have the first row
  output reg  walked_o,
  output reg  [<{ w.row_bits - 1 }>:0] address_o,
  output reg  [<{ s.column_bits - 1 }>:0] column_o,
  input  wire [<{ w.direction_bits - 1 }>:0] direction_i,  // four cycles after those two
  output reg  valid_o, last_o,
  output reg  [15:0] word_o
);
  localparam [1:0] STOP = 2'd0, UP = 2'd1, DIAGONAL = 2'd2, LEFT = 2'd3;
  localparam ROW_SIGN = <{ w.row_bits }>;
  localparam COLUMN_SIGN = <{ s.probe_bits - 1 }>;

  reg is_busy_q, is_aiming_q, has_run_q;
  reg [3:0] header_q;  // one-hot: the word to give
  reg [1:0] heading_q, step_q;
  reg moves_q, turns_q;  // what step_q does
  reg [<{ s.run_bits - 1 }>:0] length_q;
  reg [<{ w.length_bits - 1 }>:0] column_q;  // the letters that are left
  reg [<{ w.row_bits - 1 }>:0] row_q;
  reg [COLUMN_SIGN:0] probe_column_q;  // the cell to fetch, from 0
  reg [ROW_SIGN:0] probe_row_q;
  reg [5:0] probing_q;  // the cells on their way: the probe first
  reg [5:1] is_outside_q;

  wire begins = valid_i && room_i && !is_busy_q;
  wire [31:0] score = <% if w.local %><{ self.unsigned("score_i", w.score_bits, 32) }><% else %><{ self.resized("score_i", w.score_bits, 32) }><% endif %>;
<%- if w.affine %>
  wire gap_goes_on = (heading_q == UP && direction_i[2]) || (heading_q == LEFT && direction_i[3]);
  wire [1:0] step = is_outside_q[5] ? STOP : gap_goes_on ? heading_q : direction_i[1:0];
<%- else %>
  wire [1:0] step = is_outside_q[5] ? STOP : direction_i;
<%- endif %>
  wire decides = probing_q[5] && !turns_q;

  always @(posedge clk) begin
    probe_column_q <= (is_aiming_q ? <{ self.unsigned("column_q", w.length_bits, s.probe_bits) }> : probe_column_q) - {{COLUMN_SIGN{1'b0}}, is_aiming_q || heading_q != UP};
    probe_row_q <= (is_aiming_q ? {1'b0, row_q} : probe_row_q) - {{ROW_SIGN{1'b0}}, is_aiming_q || heading_q != LEFT};
    address_o <= base_i + probe_row_q[ROW_SIGN-1:0] + <{ self.unsigned("probe_column_q[2:0]", 3, w.row_bits) }>;
    column_o <= probe_column_q[<{ s.column_bits - 1 }>:0];
    is_outside_q <= {is_outside_q[4:1], probe_column_q[COLUMN_SIGN] || probe_row_q[ROW_SIGN]};
    probing_q <= turns_q ? 6'd0 : {probing_q[4:0], probing_q[0] || (is_aiming_q && room_i)};

    step_q <= step;
    {moves_q, turns_q, walked_o} <= {decides && step != STOP, decides && step != heading_q, decides && step == STOP};
    if (moves_q) begin
      if (step_q != UP) column_q <= column_q - 1'b1;
      if (step_q != LEFT) row_q <= row_q - 1'b1;
      {heading_q, has_run_q} <= {step_q, 1'b1};
      length_q <= turns_q ? <{ s.run_bits }>'d1 : length_q + 1'b1;
    end
    if (!is_busy_q) {column_q, row_q, heading_q, has_run_q, length_q} <= {column_i, row_i, DIAGONAL, <{ 1 + s.run_bits }>'d0};
    is_busy_q <= begins || (is_busy_q && !walked_o);
    is_aiming_q <= begins || (turns_q && moves_q) || (is_aiming_q && !room_i);

    header_q <= {header_q[2:0], begins};
    {valid_o, last_o} <= {|header_q || walked_o || (turns_q && has_run_q), walked_o};
    word_o <= {16{header_q[0]}} & score[15:0] | {16{header_q[1]}} & score[31:16]
            | {16{header_q[2]}} & <{ self.unsigned("column_q", w.length_bits, 16) }> | {16{header_q[3]}} & <{ self.unsigned("row_q", w.row_bits, 16) }>
            | {16{has_run_q && turns_q}} & {heading_q, <{ self.unsigned("length_q", s.run_bits, 14) }>};

    if (restart_i) {is_busy_q, is_aiming_q, header_q, probing_q, moves_q, turns_q, walked_o, valid_o} <= 16'd0;
  end
endmodule
