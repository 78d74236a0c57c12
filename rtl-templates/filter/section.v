// Up to <{ SECTION_SEGMENTS }> segments, and a queue for their marks. Each target's word waits there until the last section has its own.
// It assumes that targets end at least <{ SECTION_SEGMENTS }> cycles apart. A row that both advances and clears empties the queue.
// A target's words then pass along word_i and word_o, a section a cycle. turn_i marks the word that this section
// fills in; turn_o marks the word after it, for the next section.
module <{ name }>_section #(
  parameter SEGMENTS = <{ SECTION_SEGMENTS }>
) (
  input  wire clk,
  input  wire restart_i, load_i,
  input  wire [<{ shape.line_bits() - 1 }>:0] line_i,
  output wire restart_o, load_o,
  output wire [<{ shape.line_bits() - 1 }>:0] line_o,
  input  wire [<{ shape.row_bits() - 1 }>:0] row_i,
  output wire [<{ shape.row_bits() - 1 }>:0] row_o,
  output wire queued_o,
  input  wire turn_i, valid_i,
  input  wire [<{ SECTION_SEGMENTS - 1 }>:0] word_i,
  output reg  turn_o, valid_o,
  output reg  [<{ SECTION_SEGMENTS - 1 }>:0] word_o
);
  wire [SEGMENTS:0] restart, load, result;
  wire [<{ shape.line_bits() - 1 }>:0] line [0:SEGMENTS];
  wire [<{ shape.row_bits() - 1 }>:0] row [0:SEGMENTS];

  assign {restart[0], load[0], line[0], row[0], result[0]} = {restart_i, load_i, line_i, row_i, 1'b0};
  assign {restart_o, load_o, line_o, row_o} = {restart[SEGMENTS], load[SEGMENTS], line[SEGMENTS], row[SEGMENTS]};

  genvar k;
  generate
    for (k = 0; k < SEGMENTS; k = k + 1) begin : g_segment
      <{ name }>_segment segment (
        .clk(clk), .restart_i(restart[k]), .load_i(load[k]), .line_i(line[k]), .row_i(row[k]), .result_i(result[k]),
        .restart_o(restart[k+1]), .load_o(load[k+1]), .line_o(line[k+1]), .row_o(row[k+1]), .result_o(result[k+1]));
    end
  endgenerate

  reg empties_q, turn_q;
  reg [SEGMENTS:0] ended_q;  // follows a target's end while its marks are shifted in
  reg [SEGMENTS-1:0] marks_q;
  wire [SEGMENTS-1:0] marks;
  wire advance, clear, unused_room, unused_valid, unused_oldest;
  wire [SEGMENTS-1:0] shifted;

  assign {advance, clear} = row_o[<{ shape.row_bits() - 7 }>+:2];
  assign {unused_oldest, shifted} = {marks_q, result[SEGMENTS]};
  assign queued_o = ended_q[SEGMENTS];

  always @(posedge clk) begin
    empties_q <= advance && clear;
    ended_q <= empties_q ? {(SEGMENTS + 1){1'b0}} : {ended_q[SEGMENTS-1:0], clear && !advance};
    marks_q <= shifted;

    {turn_o, turn_q, valid_o} <= {turn_q, turn_i, valid_i};
    word_o <= word_i;
    if (turn_i) word_o[SEGMENTS-1:0] <= marks;
  end

  <{ name }>_<% if shape.has_block_queues() %>block<% else %>distributed<% endif %>_fifo #(.WIDTH(SEGMENTS), .ADDRESS_BITS(<{ shape.queue_targets().ilog2() }>)) queue (
    .clk(clk), .rst(empties_q), .push_i(queued_o), .data_i(marks_q), .room_o(unused_room),
    .valid_o(unused_valid), .ready_i(turn_i), .data_o(marks));
endmodule
