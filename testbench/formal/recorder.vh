// Each record has exactly record_words_i words, however long or short its path, and a word waits until it is taken.
wire rst = restart_i;
`include "clocked.vh"
reg [15:0] f_words, f_written;

always @(posedge clk) begin
  f_words <= record_words_i;
  f_written <= rst || recorded_o ? 0 : f_written + (advance && writes);
  if (f_steady && $past(valid_o && !ready_i && !is_full_i)) assert (valid_o && $stable(word_o));
end

always @* begin
  `GIVEN(record_words_i != 0 && (rst || record_words_i == f_words));
  if (f_live) begin
    assert (f_written <= f_words && left_q == f_words - f_written && is_written_q == (left_q == 0));
    if (recorded_o) assert (f_written == f_words);
    `COVER(recorded_o && f_words == 5);
  end
end
