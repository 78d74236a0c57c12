// One array with all that serves it: a list of pairs in, and their paths out, in the same order.
//
//   list -> intake -> feeder -> array -> walker -> words
//
// While the walker follows one pair, the array works on the next. Queues stand between all the stages.
module <{ name }>_aligner (
<% include "pairs/aligner_ports.v" %>
);
  localparam PAIR = <{ s.pair_bits }>;  // {is a tile, columns, rows<% if !w.local %>, top border<% endif %>}
  localparam ROW = <{ w.row_bits }>;
  localparam SIGN = <{ s.flush_bits }>;

  reg restart_q, closing_q, push_best_q;
  reg [SIGN:0] flush_q;  // negative once the array is flushed
  reg [6:0] pending_q;  // pairs between the intake and the recorder
  reg [<{ s.best_bits - 1 }>:0] best_q;
  wire is_flushed = flush_q[SIGN];

  wire step_valid, steps_room, feeding, pair_valid, pairs_room, next_valid, first, live, begun_room, ended, closed;
  wire best_valid, walked, word_valid, word_last, words_room;
  wire unused_step_valid, unused_begun_valid, unused_bests_room;
  wire [<{ 2 * w.letter_bits }>:0] step, next_step;
  wire [PAIR-1:0] next;
  wire [<{ w.letter_bits - 1 }>:0] query, target;
  wire [ROW-1:0] head, base, address, rows, oldest_rows, best_row;
  wire [<{ w.length_bits - 1 }>:0] columns, oldest_columns;
  wire [<{ w.score_bits - 1 }>:0] best_score<% if !w.local %>, top, oldest_top<% endif %>;
  wire [<{ s.best_bits - 1 }>:0] best;
  wire [<{ s.column_bits - 1 }>:0] column;
  wire [<{ w.direction_bits - 1 }>:0] direction;
  wire [15:0] word;
  wire is_tile, oldest_is_tile;
<%- if w.local %>
  wire [<{ w.column_bits - 1 }>:0] best_column;

  // Without a positive score, the best cell is all zeros.
  wire [<{ w.length_bits - 1 }>:0] end_column = oldest_is_tile ? oldest_columns : <{ self.unsigned("best_column", w.column_bits, w.length_bits) }> + <{ self.unsigned("|best_row", 1, w.length_bits) }>;
  wire [<{ w.score_bits - 1 }>:0] score = best_score;
<%- else %>
  wire [<{ w.length_bits - 1 }>:0] end_column = oldest_columns;
  reg  [<{ w.score_bits - 1 }>:0] score;

  always @(posedge clk) score <= best_score + oldest_top;
<%- endif %>
<%- if w.global %>

  // A pair leaves its queue with its first step.
  reg feeds_tile_q;
  wire feeds_tile = first ? next[PAIR-1] : feeds_tile_q;
  always @(posedge clk) feeds_tile_q <= feeds_tile;
<%- endif %>

  always @(posedge clk) begin
    restart_q <= rst || start_i;
    if (restart_q) flush_q <= <{ s.flush_bits + 1 }>'d<{ s.flush_cycles - 1 }>;  // <{ d.pes }> PEs, and the registers around them
    else if (!is_flushed) flush_q <= flush_q - 1'b1;
    {push_best_q, best_q} <= {ended && is_flushed, best};
    if (pair_valid != recorded_i) pending_q <= pending_q + {{6{recorded_i}}, 1'b1};
    closing_q <= closed && is_flushed && pending_q == 7'd0 && !start_i;
    if (restart_q) {push_best_q, pending_q, closing_q} <= 9'd0;
  end

  assign closing_o = closing_q;

  <{ name }>_intake intake (
    .clk(clk), .restart_i(restart_q), .room_i(steps_room && pairs_room),
    .idle_i(list_idle_i), .valid_i(list_valid_i), .ready_o(list_ready_o), .step_i(list_data_i),
    .step_valid_o(step_valid), .step_o(step), .pair_valid_o(pair_valid), .is_tile_o(is_tile), .columns_o(columns), .rows_o(rows),
    <% if !w.local %>.top_o(top), <% endif %>.closed_o(closed), .error_o(error_o));

  <{ name }>_block_fifo #(.WIDTH(<{ 2 * w.letter_bits + 1 }>), .ADDRESS_BITS(<{ s.queued_steps.ilog2() }>), .MARGIN_BITS(3)) steps (
    .clk(clk), .rst(restart_q), .push_i(step_valid), .data_i(step), .room_o(steps_room),
    .valid_o(unused_step_valid), .ready_i(feeding), .data_o(next_step));

  <{ name }>_distributed_fifo #(.WIDTH(PAIR), .ADDRESS_BITS(<{ QUEUED.ilog2() }>)) pairs (
    .clk(clk), .rst(restart_q), .push_i(pair_valid), .data_i({is_tile, columns, rows<% if !w.local %>, top<% endif %>}), .room_o(pairs_room),
    .valid_o(next_valid), .ready_i(first), .data_o(next));

  <{ name }>_feeder feeder (
    .clk(clk), .restart_i(restart_q), .room_i(begun_room && is_flushed),
    .pair_valid_i(next_valid), .rows_i(next[PAIR-<{ 2 + w.length_bits }> -: ROW]), .step_i(next_step), .feeding_o(feeding),
    .walked_i(walked), .walked_rows_i(oldest_rows), .first_o(first), .live_o(live), .query_o(query), .target_o(target), .head_o(head));

  <{ name }>_array pes (
    .clk(clk), .flushing_i(!is_flushed), .first_i(first),<% if w.global %> .is_tile_i(feeds_tile),<% endif %> .live_i(live), .query_i(query), .target_i(target),
    .ended_o(ended), .best_o(best), .address_i(address), .column_i(column), .direction_o(direction));

  // A pair waits here from its first step until it has been walked, and so its best cell always finds room.
  <{ name }>_distributed_fifo #(.WIDTH(ROW + PAIR), .ADDRESS_BITS(<{ QUEUED.ilog2() }>)) begun (
    .clk(clk), .rst(restart_q), .push_i(first), .data_i({head, next}), .room_o(begun_room),
    .valid_o(unused_begun_valid), .ready_i(walked), .data_o({base, oldest_is_tile, oldest_columns, oldest_rows<% if !w.local %>, oldest_top<% endif %>}));

  <{ name }>_distributed_fifo #(.WIDTH(<{ s.best_bits }>), .ADDRESS_BITS(<{ QUEUED.ilog2() }>)) bests (
    .clk(clk), .rst(restart_q), .push_i(push_best_q), .data_i(best_q), .room_o(unused_bests_room),
    .valid_o(best_valid), .ready_i(walked), .data_o({best_row, <% if w.local %>best_column, <% endif %>best_score}));

  <{ name }>_walker walker (
    .clk(clk), .restart_i(restart_q), .room_i(words_room), .valid_i(best_valid), .score_i(score),
    .column_i(end_column), .row_i(oldest_is_tile ? oldest_rows : best_row), .base_i(base), .walked_o(walked),
    .address_o(address), .column_o(column), .direction_i(direction), .valid_o(word_valid), .last_o(word_last), .word_o(word));

  <{ name }>_distributed_fifo #(.WIDTH(17), .ADDRESS_BITS(<{ QUEUED.ilog2() }>), .MARGIN_BITS(3)) runs (
    .clk(clk), .rst(restart_q), .push_i(word_valid), .data_i({word_last, word}), .room_o(words_room),
    .valid_o(word_valid_o), .ready_i(word_ready_i), .data_o(word_o));
endmodule
