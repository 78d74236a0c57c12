// Cuts or pads each pair's words to a record, a word a cycle. After the last pair it fills the buffer with zeros.
// The stream counts the words: once it is idle, the buffer is full, and the records that are left are dropped.
module <{ name }>_recorder (
  input  wire clk,
  input  wire restart_i,
  input  wire [15:0] record_words_i,
  input  wire closing_i,  // every pair has been recorded
  input  wire valid_i, last_i,
  output wire ready_o,
  input  wire [15:0] word_i,
  output wire recorded_o,
  input  wire is_full_i, ready_i,
  output reg  valid_o,
  output reg  [15:0] word_o,
  output reg  finished_o, overflowed_o
);
  reg [15:0] left_q;
  reg has_all_q, is_written_q;  // the pair's words have all come; the record's have all gone
  reg is_record_q;  // valid_o, but not for the filling

  wire advance = !valid_o || ready_i || is_full_i;
  wire writes = (valid_i || has_all_q) && !is_written_q;
  assign ready_o = advance && !has_all_q;
  assign recorded_o = has_all_q && is_written_q;

  always @(posedge clk) begin
    if (advance) begin
      {valid_o, is_record_q} <= {writes || closing_i, writes};
      word_o <= valid_i && !has_all_q ? word_i : 16'd0;
      if (writes) {left_q, is_written_q} <= {left_q - 1'b1, left_q == 16'd1};
      if (valid_i && last_i) has_all_q <= 1'b1;
    end
    if (restart_i || recorded_o) {left_q, has_all_q, is_written_q} <= {record_words_i, 2'd0};
    if (is_record_q && is_full_i) overflowed_o <= 1'b1;
    finished_o <= closing_i && is_full_i;
    if (restart_i) {valid_o, is_record_q, finished_o, overflowed_o} <= 4'd0;
  end
endmodule
