// <{ SEGMENT_PES }> PEs of one query, with that query's settings. A row takes <{ SEGMENT_CYCLES }> cycles through it, and nothing stalls.
// After restart_i it keeps the first 32 lines of the profile, and passes the later ones on, a cycle later.
// In the cycle after a target's end has left, result_o is its mark. Those of the segments before follow, the nearest first.
module <{ name }>_segment (
  input  wire clk,
  input  wire restart_i, load_i,
  input  wire [<{ shape.line_bits() - 1 }>:0] line_i,  // {address, a field for each PE}, with every cost inverted
  output reg  restart_o, load_o,
  output reg  [<{ shape.line_bits() - 1 }>:0] line_o,
  input  wire [<{ shape.row_bits() - 1 }>:0] row_i,  // {letter, advance, clear, marked, pair, gap, closed}
  output wire [<{ shape.row_bits() - 1 }>:0] row_o,
  input  wire result_i,
  output reg  result_o
);
  /* verilator no_inline_module */  // all segments then share their C++, which is a tenth of the code to compile
  localparam PES = <{ SEGMENT_PES }>;
  localparam BITS = <{ bits }>;
  localparam ROW = <{ shape.row_bits() }>;
  localparam SCORES = 3 * BITS + 3;  // the part of a row that belongs to one query

  reg is_loaded_q, write_q, starts_q, seen_q;
  reg [BITS-1:0] not_open_q, not_extend_q, limit_q;
  reg [ROW-1:0] row_q;
  reg [<{ SEGMENT_CYCLES - 1 }>:0] results_q;  // delays the earlier segments' marks by as long as a row takes here
  wire [ROW-1:0] row [0:PES];
  wire [4:0] address = line_o[PES*BITS+:5];
  wire advance, clear, marked;

  assign row[0] = row_q;
  assign row_o = row[PES];
  assign {advance, clear, marked} = row_o[SCORES-1+:3];

  always @(posedge clk) begin
    {restart_o, line_o} <= {restart_i, line_i};
    {write_q, load_o} <= {load_i && !is_loaded_q, load_i && is_loaded_q};
    is_loaded_q <= !restart_i && (is_loaded_q || (load_i && &line_i[PES*BITS+:5]));
    if (write_q && &address) {starts_q, limit_q, not_extend_q, not_open_q} <= line_o[3*BITS:0];

    row_q <= {row_i[ROW-1:SCORES], starts_q ? {SCORES{1'b0}} : row_i[SCORES-1:0]};

    seen_q <= !clear && (seen_q || (advance && marked));
    results_q <= {results_q[<{ SEGMENT_CYCLES - 2 }>:0], result_i};
    result_o <= clear ? seen_q : results_q[<{ SEGMENT_CYCLES - 1 }>];
  end

  genvar j;
  generate
    for (j = 0; j < PES; j = j + 1) begin : g_pe
      <{ name }>_pe pe (
        .clk(clk), .write_i(write_q), .address_i(address), .not_cost_i(line_o[j*BITS+:<{ COST_BITS }>]),
        .not_open_i(not_open_q), .not_extend_i(not_extend_q), .limit_i(limit_q),
        .letter_i(row[j][SCORES+2+:5]), .advance_i(row[j][SCORES+1]), .clear_i(row[j][SCORES]), .marked_i(row[j][SCORES-1]),
        .pair_i(row[j][2*BITS+2+:BITS]), .gap_i(row[j][BITS+1+:BITS+1]), .closed_i(row[j][BITS:0]),
        .letter_o(row[j+1][SCORES+2+:5]), .advance_o(row[j+1][SCORES+1]), .clear_o(row[j+1][SCORES]), .marked_o(row[j+1][SCORES-1]),
        .pair_o(row[j+1][2*BITS+2+:BITS]), .gap_o(row[j+1][BITS+1+:BITS+1]), .closed_o(row[j+1][BITS:0]));
    end
  endgenerate
endmodule
