// Carries a row's best cell along the array. This peak is {its column, ~lead}; lead = its score - this cell's.
// Latency 1. Adding across_i to ~lead carries out exactly when this cell is higher, so one adder also compares, and a
// new peak only sets or resets each register. The parameters drop the bits that cannot vary near the array's start.
module <{ name }>_peak #(
  parameter LEAD_BITS = <{ w.lead_bits }>,
  parameter COLUMN_BITS = <{ w.column_bits }>
) (
  input  wire clk,
  input  wire advance_i,
  input  wire [<{ w.column_bits - 1 }>:0] column_i,
  input  wire [<{ w.difference_bits - 1 }>:0] across_i,
  input  wire [<{ w.summary_bits() - 1 }>:0] peak_i,
  output wire [<{ w.summary_bits() - 1 }>:0] peak_o
);
  reg [LEAD_BITS-1:0] lead_q;
  reg [COLUMN_BITS-1:0] column_q;

  wire [<{ w.lead_bits - 1 }>:0] across = <{ self.decoded("across_i", w.lead_bits) }>;
  wire [LEAD_BITS:0] lead = {1'b0, peak_i[LEAD_BITS-1:0]} + {1'b0, across[LEAD_BITS-1:0]};
  wire higher = advance_i && lead[LEAD_BITS] && !across_i[<{ w.difference_bits - 1 }>];
  wire unused_high = &{column_i, across, peak_i};

  always @(posedge clk)
    if (higher) {column_q, lead_q} <= {column_i[COLUMN_BITS-1:0], {LEAD_BITS{1'b1}}};
    else if (advance_i) {column_q, lead_q} <= {peak_i[<{ w.lead_bits }> +: COLUMN_BITS], lead[LEAD_BITS-1:0]};

  assign peak_o = {{(<{ w.column_bits }> - COLUMN_BITS){1'b0}}, column_q, {(<{ w.lead_bits }> - LEAD_BITS){1'b1}}, lead_q};
endmodule
