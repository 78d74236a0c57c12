// The baseline for bench/sw.py: a Smith-Waterman array as textbooks draw it, for scores of 2, -1 and -1.
// Each PE works on absolute scores, and gives a direction and the row's maximum so far.
// It has no stall, no end column and no bus, all of which the generated kernel has.
module textbook_pe #(
  parameter BITS = 10
) (
  input  wire            clk,
  input  wire            load_i,
  input  wire [2:0]      query_i,
  output reg  [2:0]      query_o,
  input  wire [2:0]      target_i,
  output reg  [2:0]      target_o,
  input  wire            clear_i,
  output reg             clear_o,
  input  wire [BITS-1:0] left_i,
  output reg  [BITS-1:0] score_o,
  input  wire [BITS-1:0] peak_i,
  output reg  [BITS-1:0] peak_o,
  output reg  [1:0]      direction_o
);
  reg [BITS-1:0] diagonal_q;

  wire equal = query_o == target_i && !target_i[2];
  wire signed [BITS:0] via_pair = $signed({1'b0, diagonal_q}) + (equal ? 3'sd2 : -3'sd1);
  wire left_wins = left_i > score_o;
  wire signed [BITS:0] via_gap = {1'b0, left_wins ? left_i : score_o} - 1'b1;
  wire gap_wins = via_gap > via_pair;
  wire signed [BITS:0] best = gap_wins ? via_gap : via_pair;
  wire stop = clear_i || best <= 0;

  always @(posedge clk) begin
    if (load_i) query_o <= query_i;
    {target_o, clear_o, diagonal_q} <= {target_i, clear_i, left_i};
    score_o <= stop ? {BITS{1'b0}} : best[BITS-1:0];
    direction_o <= stop ? 2'd0 : !gap_wins ? 2'd2 : left_wins ? 2'd3 : 2'd1;
    peak_o <= score_o > peak_i ? score_o : peak_i;
  end
endmodule

module textbook #(
  parameter PES = 32,
  parameter BITS = 10
) (
  input  wire             clk,
  input  wire             load_i,
  input  wire [2:0]       letter_i,
  input  wire             clear_i,
  output wire [2*PES-1:0] directions_o,
  output wire [BITS-1:0]  peak_o
);
  wire [2:0] query [0:PES], target [0:PES];
  wire [BITS-1:0] score [0:PES], peak [0:PES];
  wire [PES:0] clear;

  assign {query[PES], target[0], clear[0]} = {letter_i, letter_i, clear_i};
  assign {score[0], peak[0], peak_o} = {{2 * BITS{1'b0}}, peak[PES]};

  genvar j;
  generate
    for (j = 0; j < PES; j = j + 1) begin : g_pe
      textbook_pe #(.BITS(BITS)) pe (
        .clk(clk), .load_i(load_i), .query_i(query[j+1]), .query_o(query[j]),
        .target_i(target[j]), .target_o(target[j+1]), .clear_i(clear[j]), .clear_o(clear[j+1]),
        .left_i(score[j]), .score_o(score[j+1]), .peak_i(peak[j]), .peak_o(peak[j+1]),
        .direction_o(directions_o[2*j +: 2]));
    end
  endgenerate
endmodule

`ifndef SYNTHESIS
// Prints the score of TGAGTGCTA against GATTATG.
module textbook_check;
  localparam [35:0] QUERY = 36'h320232130;
  localparam [27:0] TARGET = 28'h2033032;

  reg clk = 0, load = 0, clear = 1;
  reg [2:0] letter = 0;
  wire [9:0] peak;
  integer i, best = 0;

  textbook #(.PES(9)) array (.clk(clk), .load_i(load), .letter_i(letter), .clear_i(clear), .peak_o(peak));

  task step(input loading, input clearing, input [2:0] next);
    begin
      {load, clear, letter} = {loading, clearing, next};
      #1 clk = 1;
      #1 clk = 0;
      if (peak > best) best = peak;
    end
  endtask

  initial begin
    for (i = 8; i >= 0; i = i - 1) step(1, 1, QUERY[4*i +: 3]);
    for (i = 6; i >= 0; i = i - 1) step(0, 0, TARGET[4*i +: 3]);
    repeat (11) step(0, 1, 0);
    $display("%0d", best);
  end
endmodule
`endif
