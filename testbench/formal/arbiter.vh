// Each grant goes to one stream that asks, and becomes exactly one address handshake with that stream's burst.
// VALID and its payload hold until READY, and VALID is low after a reset.
`include "clocked.vh"
genvar f_stream;
generate
  for (f_stream = 0; f_stream < STREAMS; f_stream = f_stream + 1) begin : f_each
    wire [71:0] f_burst = {address_i[64*f_stream +: 64], len_i[8*f_stream +: 8]};
    always @(posedge clk) if (f_steady && $past(grant_o[f_stream])) assert (valid_o && {address_o, len_o} == $past(f_burst));
  end
endgenerate

always @(posedge clk) begin
  if (f_live && !f_steady) assert (!valid_o && !granting_o);
  if (f_steady) begin
    assert ((grant_o & ~$past(request_i)) == 0);
    if ($past(valid_o && !ready_i)) assert (valid_o && $stable({address_o, len_o}));
    else assert (valid_o == $past(granting_o));
  end
end

always @* if (f_live) begin
  assert (turn_q != 0 && (turn_q & (turn_q - 1'b1)) == 0);
  assert ((grant_o & (grant_o - 1'b1)) == 0 && granting_o == |grant_o && !(granting_o && valid_o));
end
