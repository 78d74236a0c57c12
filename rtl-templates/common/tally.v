// Counts the items of a transfer: final_o marks the last. It assumes take_i only from 3 cycles after start_i.
module <{ name }>_tally #(
  parameter COUNT_BITS = 32
) (
  input  wire                  clk,
  input  wire                  rst,
  input  wire                  start_i,
  input  wire [COUNT_BITS-1:0] count_i,
  input  wire                  take_i,
  output wire                  final_o,
  output wire                  more_o   // an item is due in the next cycle
);
  // Counts up from ~count: one step to -count, whose sign tells an empty transfer, one more to 1 - count,
  // then one for each item. The sign clears at the last.
  reg [COUNT_BITS:0] tally_q;
  reg negating_q, opening_q, open_q;

  assign final_o = !tally_q[COUNT_BITS];
  assign more_o = (opening_q && !final_o) || (open_q && !(take_i && final_o));

  always @(posedge clk) begin
    if (start_i) tally_q <= ~{1'b0, count_i};
    else if (negating_q || opening_q || take_i) tally_q <= tally_q + 1'b1;
    negating_q <= start_i;
    opening_q <= negating_q;
    open_q <= more_o;
    if (rst) {negating_q, opening_q, open_q} <= 3'd0;
  end
endmodule
