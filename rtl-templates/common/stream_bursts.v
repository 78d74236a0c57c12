  <{ name }>_bursts #(
    .SIZE_BITS(<{ s.size_bits() }>), .UNIT_SHIFT(<{ s.items_per_beat().ilog2() }>), .BEAT_SHIFT(<{ (width / 8).ilog2() }>), .BURST_SHIFT(<{ s.burst_beats().ilog2() }>),
    .CREDIT_BITS(<{ s.credit_bits() }>), .FIRST_CREDIT(<{ s.first_credit() }>), .CREDIT(<{ s.beats_per_word() }>)
  ) bursts (
    .clk(clk), .rst(rst), .start_i(start_i), .address_i(address_i), .size_i(<{ s.size("count_i") }>), .empty_o(empty),
    .credit_i(credit), .request_o(request_o), .grant_i(grant_i), .address_o(address_o), .len_o(len_o), .final_o(final_o)
  );
