// The Smith-Waterman filter: <{ design.pes }> cells a cycle, in one chain that never stalls.
// It reports no scores, only marks: a bit for each target and segment, set if the score passed the query's limit.
// The queries arrive as a profile, a table for each PE of what its letter costs against each target letter.
//
//   profile ---------------------.
//   targets -> intake -> feeder -> section -> section ... -> marks
//                        collector ---'
//
// A job that is refused touches no memory.
module <{ name }>_core (
<{ ports }>
);
  localparam SEGMENTS = <{ shape.segments }>;
  localparam SECTIONS = <{ shape.sections }>;
  localparam BITS = <{ bits }>;

  reg is_refused_q, accepted_q, refused_q, load_q, push_q;
  reg [4:0] address_q, next_address_q;
  reg [<{ SEGMENT_PES }>*BITS-1:0] fields_q;
  reg [<{ SECTION_SEGMENTS - 1 }>:0] marks_q;
  wire running, done, bad_letter, unfinished, miscounted, ended, has_room;
  wire entry_valid, entry_ready, entry_stop, entry_end, advance, clear;
  wire [4:0] entry_letter, letter;
  wire [SECTIONS:0] restart, load, turn, valid;
  wire [SECTIONS-1:0] queued;
  wire [<{ shape.line_bits() - 1 }>:0] line [0:SECTIONS];
  wire [<{ shape.row_bits() - 1 }>:0] row [0:SECTIONS];
  wire [<{ SECTION_SEGMENTS - 1 }>:0] word [0:SECTIONS];
  integer j;

  always @(posedge clk) begin
    is_refused_q <= target_count_i > target_bytes_i;
    {accepted_q, refused_q} <= {start_i && !is_refused_q, start_i && is_refused_q};

    {load_q, address_q} <= {profile_valid_i, next_address_q};
    if (accepted_q) next_address_q <= 5'd0;
    else if (profile_valid_i) next_address_q <= next_address_q + 1'b1;
    for (j = 0; j < <{ SEGMENT_PES }>; j = j + 1) fields_q[j*BITS+:BITS] <= ~profile_data_i[8*j+:BITS];
    // Of the settings, the limit and the start flag are not costs, and so are not inverted.
    if (&next_address_q) fields_q[3*BITS:2*BITS] <= {profile_data_i[24], profile_data_i[16+:BITS]};

    {push_q, marks_q} <= {running && valid[SECTIONS], word[SECTIONS]};
  end

  assign {profile_start_o, profile_address_o, profile_count_o} = {accepted_q, profile_i, <{ shape.line_count_bits() }>'d<{ shape.lines() }>};
  assign {targets_start_o, targets_address_o, targets_count_o} = {accepted_q, targets_i, target_bytes_i};
  assign {marks_start_o, marks_address_o} = {accepted_q, marks_i};
  assign marks_count_o = <% if shape.words > 1 %>{target_count_i, <{ shape.words.ilog2() }>'d0}<% else %>target_count_i<% endif %>;
  assign {profile_ready_o, marks_valid_o, marks_data_o} = {1'b1, push_q, marks_q};
  assign done_o = done || refused_q;
  assign error_o = is_refused_q ? 2'b10 : {miscounted || unfinished, bad_letter};

  <{ name }>_intake intake (
    .clk(clk), .rst(rst), .start_i(accepted_q), .open_i(running),
    .idle_i(targets_idle_i), .valid_i(targets_valid_i), .ready_o(targets_ready_o), .byte_i(targets_data_i),
    .bad_letter_o(bad_letter), .unfinished_o(unfinished),
    .valid_o(entry_valid), .ready_i(entry_ready), .stop_o(entry_stop), .end_o(entry_end), .letter_o(entry_letter));

  <{ name }>_feeder feeder (
    .clk(clk), .rst(rst), .start_i(accepted_q), .count_i(target_count_i), .is_loaded_i(profile_idle_i),
    .is_written_i(marks_idle_i), .room_i(has_room), .running_o(running), .done_o(done), .miscounted_o(miscounted),
    .valid_i(entry_valid), .ready_o(entry_ready), .stop_i(entry_stop), .end_i(entry_end), .letter_i(entry_letter),
    .ended_o(ended), .letter_o(letter), .advance_o(advance), .clear_o(clear));

  <{ name }>_collector collector (
    .clk(clk), .running_i(running), .ended_i(ended), .queued_i(queued[SECTIONS-1]), .room_i(marks_ready_i),
    .room_o(has_room), .turn_o(turn[0]), .valid_o(valid[0]));

  assign {restart[0], load[0], line[0], word[0]} = {accepted_q, load_q, address_q, fields_q, <{ SECTION_SEGMENTS }>'d0};
  assign row[0] = {letter, advance, clear, <{ shape.row_bits() - 7 }>'d0};
  wire unused = &{profile_data_i, queued, restart[SECTIONS], load[SECTIONS], line[SECTIONS], row[SECTIONS], turn[SECTIONS]};

  genvar k;
  generate
    for (k = 0; k < SECTIONS; k = k + 1) begin : g_section
      <{ name }>_section #(.SEGMENTS(k < SECTIONS - 1 ? <{ SECTION_SEGMENTS }> : SEGMENTS - <{ SECTION_SEGMENTS }> * k)) section (
        .clk(clk), .restart_i(restart[k]), .load_i(load[k]), .line_i(line[k]), .row_i(row[k]),
        .restart_o(restart[k+1]), .load_o(load[k+1]), .line_o(line[k+1]), .row_o(row[k+1]), .queued_o(queued[k]),
        .turn_i(turn[k]), .valid_i(valid[k]), .word_i(word[k]), .turn_o(turn[k+1]), .valid_o(valid[k+1]), .word_o(word[k+1]));
    end
  endgenerate
endmodule
