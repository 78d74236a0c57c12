// Once cleared, any bin holds the sum of its increments, however closely they follow each other.
// What the RAM gives for a word that is being written is never used.
(* hierconn *) wire [ADDRESS_BITS-1:0] \ram.f_bin ;
(* hierconn *) wire [BITS-1:0] \ram.f_word ;
reg [4:1] f_hits = 0;  // the operations of one to four cycles ago were on the bin
reg [3:1] f_clears;
reg [2:1] f_collided = 0;
reg f_cleared = 1'b0;
reg signed [BITS-1:0] f_sum;

always @(posedge clk) begin
  f_hits <= {f_hits[3:1], address_i == \ram.f_bin };
  f_clears <= {f_clears[2:1], clear_i};
  if (f_hits[3]) f_sum <= f_clears[3] ? 0 : f_sum + $signed(increment_i);
  if (f_hits[3] && f_clears[3]) f_cleared <= 1'b1;
  f_collided <= {f_collided[1], address_i == address4_q};
end

always @* begin
  if (f_collided[2]) assert (source_q != 0);
  if (f_cleared) begin
    assert (f_sum == (f_hits[4] ? result_o : \ram.f_word ));
    if (f_hits[3] && !f_hits[4]) assert (value_o == f_sum);
    `COVER(f_hits == 4'b1111 && f_sum == 300);
    `COVER(f_hits == 4'b0100 && f_sum == -5);
  end
end
