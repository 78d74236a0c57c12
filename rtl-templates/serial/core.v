// The best local score of a query and a target, a cell a cycle: a match earns 2, a mismatch or a gap costs 1.
// It holds the query and the row above in memory. It assumes a query of at least one letter.
module <{ name }>_core (
<{ self.interface().core_ports() }>
);
  localparam [2:0] IDLE = 3'd0, LOAD = 3'd1, NEXT_ROW = 3'd2, CELLS = 3'd3, REPORT = 3'd4;
  localparam BITS = <{ length_bits }>;
  reg [2:0] state_q;
  reg [1:0] letters [0:2**BITS-1];
  reg [15:0] above [0:2**BITS-1];
  reg [BITS-1:0] column_q;
  reg [1:0] letter_q;
  reg [15:0] rows_q, left_q, diagonal_q, best_q;

  function [15:0] higher(input [15:0] a, input [15:0] b);
    higher = a > b ? a : b;
  endfunction
  wire [15:0] paired = letters[column_q] == letter_q ? diagonal_q + 16'd3 : diagonal_q;
  wire [15:0] score = higher(higher(paired, 16'd1), higher(left_q, above[column_q])) - 16'd1;
  wire stepping = state_q == CELLS || (across_ready_o && across_valid_i);
  wire row_ends = stepping && column_q == columns_i - 1'b1;
  wire unused = &{across_data_i[7:2], down_data_i[7:2], across_idle_i, down_idle_i, best_idle_i};

  assign {across_start_o, across_address_o, across_count_o, across_ready_o} = {start_i, query_i, columns_i, state_q == LOAD};
  assign {down_start_o, down_address_o, down_count_o, down_ready_o} = {start_i, target_i, rows_i, state_q == NEXT_ROW};
  assign {best_start_o, best_address_o, best_count_o, best_data_o} = {start_i, score_i, 1'b1, best_q};
  assign best_valid_o = state_q == REPORT;
  assign done_o = best_valid_o && best_ready_i;
  assign error_o = 1'b0;

  always @(posedge clk) begin
    if (stepping) column_q <= row_ends ? {BITS{1'b0}} : column_q + 1'b1;
    case (state_q)
      IDLE: if (start_i) {state_q, column_q, rows_q, best_q} <= {LOAD, {BITS{1'b0}}, rows_i, 16'd0};
      LOAD: {letters[column_q], above[column_q]} <= {across_data_i[1:0], 16'd0};
      NEXT_ROW: if (down_valid_i) {state_q, letter_q, rows_q, left_q, diagonal_q} <= {CELLS, down_data_i[1:0], rows_q - 16'd1, 32'd0};
      CELLS: {above[column_q], left_q, diagonal_q, best_q} <= {score, score, above[column_q], higher(best_q, score)};
      default: if (done_o) state_q <= IDLE;
    endcase
    if (row_ends) state_q <= rows_q == 16'd0 ? REPORT : NEXT_ROW;
    if (rst) state_q <= IDLE;
  end
endmodule
