
  assign ready_o = room;
<%- if s.items_per_beat() > 1 %>

  wire item_final, unused_more;
  <{ name }>_tally #(.COUNT_BITS(<{ s.stream.count_bits }>)) tally (
    .clk(clk), .rst(rst), .start_i(start_i), .count_i(count_i),
    .take_i(valid_i), .final_o(item_final), .more_o(unused_more)
  );
<%- else %>
  wire item_final = 1'b0;  // every item fills a word, so the last is like the others
<%- endif %>

  <{ name }>_pack #(.ITEM_BITS(<{ s.stream.item_bits }>), .ITEMS(<{ s.items_per_beat() }>)) pack (
    .clk(clk), .rst(rst), .open_i(1'b1), .take_i(valid_i), .data_i(data_i), .final_i(item_final),
    .full_o(<{ full }>), .word_valid_o(word_valid), .word_ready_i(word_ready), .word_o(word)
  );
