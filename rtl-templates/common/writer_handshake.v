
  reg ready_q;
  wire more, item_final;
  wire take = valid_i && ready_q;
  assign ready_o = ready_q;
  always @(posedge clk) ready_q <= !rst && more && room;

  <{ name }>_tally #(.COUNT_BITS(<{ s.stream.count_bits }>)) tally (
    .clk(clk), .rst(rst), .start_i(start_i), .count_i(count_i), .take_i(take), .final_o(item_final), .more_o(more)
  );

  <{ name }>_pack #(.ITEM_BITS(<{ s.stream.item_bits }>), .ITEMS(<{ s.items_per_beat() }>)) pack (
    .clk(clk), .rst(rst), .open_i(ready_q), .take_i(take), .data_i(data_i), .final_i(item_final),
    .full_o(<{ full }>), .word_valid_o(word_valid), .word_ready_i(word_ready), .word_o(word)
  );
