// Sends a row into the chain in every cycle: a letter, a target's end, or a bubble when neither is at hand.
// It sends exactly count_i ends, at least <{ SECTION_SEGMENTS }> cycles apart and only while room_i is high. If the targets have more
// it drops them, and if fewer it makes them up: either way miscounted_o rises.
// Between jobs its rows both advance and clear. They go through the whole chain before a job's first letter, so that
// nothing is left of a job that a reset cut short, and no PE needs a reset.
module <{ name }>_feeder (
  input  wire clk,
  input  wire rst,
  input  wire start_i,
  input  wire [31:0] count_i,
  input  wire is_loaded_i,
  input  wire is_written_i,  // all the marks are in memory
  input  wire room_i,
  output reg  running_o,
  output reg  done_o,
  output reg  miscounted_o,
  input  wire valid_i,
  output wire ready_o,
  input  wire stop_i,
  input  wire end_i,
  input  wire [4:0] letter_i,
  output reg  ended_o,
  output reg  [4:0] letter_o,
  output reg  advance_o,  // these two follow their letter by two cycles
  output reg  clear_o
);
  // These count down, so that the sign marks their end.
  localparam SIGN = <{ shape.flush_bits() }>;
  reg [SIGN:0] flush_q;
  reg [<{ SECTION_SEGMENTS.ilog2() }>:0] pause_q;
  reg [32:0] wanted_q;

  reg loading_q, padding_q, may_end_q, counts_q, advances_q, advance_q, clear_q;
  wire is_wanted = !wanted_q[32];
  wire ends = may_end_q && (padding_q || (valid_i && end_i));
  assign ready_o = running_o && (may_end_q || !end_i);

  always @(posedge clk) begin
    if (start_i) flush_q <= <{ shape.flush_bits() + 1 }>'d<{ shape.flush_cycles() }>;  // <{ shape.segments }> x <{ SEGMENT_CYCLES }>, and the registers around them
    else if (!flush_q[SIGN]) flush_q <= flush_q - 1'b1;
    if (ended_o || !running_o) pause_q <= <{ SECTION_SEGMENTS.ilog2() + 1 }>'d<{ SECTION_SEGMENTS - 4 }>;  // <{ SECTION_SEGMENTS }> - 4: a cycle to turn negative, 3 in other registers
    else if (!pause_q[<{ SECTION_SEGMENTS.ilog2() }>]) pause_q <= pause_q - 1'b1;
    counts_q <= start_i || ended_o;
    if (start_i) wanted_q <= {1'b0, count_i};
    else if (counts_q) wanted_q <= wanted_q - 1'b1;

    may_end_q <= running_o && !ends && !ended_o && pause_q[<{ SECTION_SEGMENTS.ilog2() }>] && room_i;
    ended_o <= ends && is_wanted;
    miscounted_o <= !start_i && (miscounted_o || (ends && padding_q == is_wanted));

    done_o <= padding_q && is_written_i && !done_o;
    if (start_i) loading_q <= 1'b1;
    if (loading_q && flush_q[SIGN] && is_loaded_i) {loading_q, running_o} <= 2'b01;
    if (running_o && valid_i && stop_i) padding_q <= 1'b1;
    if (rst || done_o) {loading_q, running_o, padding_q, done_o} <= 4'd0;

    letter_o <= letter_i;
    advances_q <= running_o && valid_i && !stop_i && !end_i;
    {advance_q, clear_q} <= running_o ? {advances_q, ended_o} : 2'b11;
    {advance_o, clear_o} <= {advance_q, clear_q};
  end
endmodule
