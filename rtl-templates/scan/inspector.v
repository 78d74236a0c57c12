// Checks that every byte of the input is a letter or an end mark. Errors hold from 2 cycles after the last, to restart_i.
module <{ name }>_inspector (
  input  wire clk,
  input  wire restart_i,
  input  wire load_i,
  input  wire [<{ 8 * d.arrays - 1 }>:0] queries_i,
  input  wire entering_i,
  input  wire [7:0] target_i,
  output reg  bad_letter_o,
  output reg  unfinished_o  // the last target has no end mark
);
  localparam [7:0] LETTERS = 8'd<{ w.letters }>;
  localparam [7:0] END = 8'hff;

  reg [<{ d.arrays - 1 }>:0] ended_q, bad_query_q;
  reg bad_target_q;

  integer k;
  always @(posedge clk) begin
    for (k = 0; k < <{ d.arrays }>; k = k + 1) begin
      bad_query_q[k] <= load_i && queries_i[8*k +: 8] != END && (ended_q[k] || queries_i[8*k +: 8] >= LETTERS);
      if (load_i) ended_q[k] <= queries_i[8*k + 7];
    end
    bad_target_q <= entering_i && target_i != END && target_i >= LETTERS;
    if (bad_target_q || |bad_query_q) bad_letter_o <= 1'b1;
    if (entering_i) unfinished_o <= !target_i[7];
    if (restart_i) {ended_q, bad_letter_o, unfinished_o} <= <{ d.arrays + 2 }>'d0;
  end
endmodule
