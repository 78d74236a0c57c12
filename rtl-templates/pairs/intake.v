// Checks a list's steps and measures its pairs, a step a cycle. A pair is announced once all of it is queued,
// so the array never waits in mid-pair. After an error it drops the rest of the list.
// A step is the next letter of the query and of the target. A tile is a pair whose path must end in its last cell.
module <{ name }>_intake (
  input  wire clk,
  input  wire restart_i,
  input  wire room_i,  // for a few more steps and pairs
  input  wire idle_i, valid_i,
  output reg  ready_o,
  input  wire [<{ 2 * s.field_bits - 1 }>:0] step_i,
  output wire step_valid_o,
  output reg  [<{ 2 * w.letter_bits }>:0] step_o,  // {ends its pair, query, target}
  output wire pair_valid_o,
  output reg  is_tile_o,
  output reg  [<{ w.length_bits - 1 }>:0] columns_o,
  output reg  [<{ w.row_bits - 1 }>:0] rows_o,
<%- if !w.local %>
  output reg  [<{ w.score_bits - 1 }>:0] top_o,  // the top border above the query's last letter
<%- endif %>
  output reg  closed_o,  // the list has ended
  output reg  [2:0] error_o  // {too long, bad pair, bad letter}
);
  wire [<{ s.field_bits - 1 }>:0] query, target;
  assign {query, target} = step_i;
  wire is_end = &{query, target[<{ s.field_bits - 1 }>:1]};

  reg valid_q, has_query_q, has_target_q, is_unknown_q;
  reg is_open_q, had_query_q, had_target_q;  // after the pair's latest step
  wire is_end_q = step_o[<{ 2 * w.letter_bits }>];
  wire taken = valid_q && error_o == 3'd0;
  wire is_too_long = (has_query_q && columns_o == <{ w.length_bits }>'d<{ d.pes }>) || (has_target_q && rows_o == <{ w.row_bits }>'d<{ d.max_target }>);
  wire is_misplaced = is_open_q ? (has_query_q && !had_query_q) || (has_target_q && !had_target_q) : !(has_query_q && has_target_q);

  assign step_valid_o = taken && (is_open_q || !is_end_q);
  assign pair_valid_o = taken && is_open_q && is_end_q;

  always @(posedge clk) begin
    ready_o <= room_i;
    valid_q <= valid_i && ready_o;
    step_o <= {is_end, query[<{ w.letter_bits - 1 }>:0], target[<{ w.letter_bits - 1 }>:1], target[0] || is_end};
    {is_tile_o, has_query_q, has_target_q} <= {!target[0], !(&query), !(&target)};
    is_unknown_q <= (query >= <{ s.field_bits }>'d<{ w.letters }> && !(&query)) || (target >= <{ s.field_bits }>'d<{ w.letters }> && !(&target));

    if (valid_q) begin
      {is_open_q, had_query_q, had_target_q} <= {!is_end_q, has_query_q, has_target_q};
      if (has_query_q) columns_o <= columns_o + 1'b1;
      if (has_target_q) rows_o <= rows_o + 1'b1;
<%- if !w.local %>
      if (has_query_q) top_o <= top_o - <{ self.signed(w.score_bits, w.extend) }>;
<%- endif %>
    end
    if (restart_i || (valid_q && is_end_q)) begin
      {columns_o, rows_o} <= <{ w.length_bits + w.row_bits }>'d0;
<%- if !w.local %>
      top_o <= <{ self.signed(w.score_bits, w.extend - w.open) }>;
<%- endif %>
    end

    if (taken && !is_end_q) error_o <= {is_too_long, is_misplaced, is_unknown_q};
    if (closed_o && is_open_q && error_o == 3'd0) error_o <= 3'b010;
    closed_o <= idle_i && !valid_q;
    if (restart_i) {ready_o, valid_q, is_open_q, closed_o, error_o} <= 7'd0;
  end
endmodule
