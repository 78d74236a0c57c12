// Counts a job's stripes of <{ d.pes }> query letters. The outputs hold from two cycles after restart_i or next_i.
// A query that is longer than the array takes several passes over the targets, each with one stripe in the PEs.
module <{ name }>_stripes (
  input  wire clk,
  input  wire restart_i,
  input  wire next_i,
  input  wire [<{ w.length_bits - 1 }>:0] query_length_i,
<%- if w.directions %>
  input  wire [<{ w.row_bits - 1 }>:0] target_bytes_i,
  output reg  [<{ self.offset_bits() - 1 }>:0] offset_o,  // of the stripe's directions, in units of 64 bytes; it holds a cycle sooner
<%- endif %>
  output reg  first_o,
  output reg  last_o,
  output reg  [<{ w.length_bits - 1 }>:0] column_o  // the query letters before this stripe
);
  localparam [<{ w.length_bits - 1 }>:0] PES = <{ w.length_bits }>'d<{ d.pes }>;

  reg [<{ w.length_bits }>:0] end_q;
<%- if w.directions %>

  // A stripe has a word of <{ w.word_bits }> bits for each target byte and each PE, and is padded to 512 bits.
  reg [<{ self.offset_bits() + self.unit_shift() - 1 }>:0] padded_q;
<%- if self.unit_shift() > 0 %>
  wire unused_remainder = &padded_q[<{ self.unit_shift() - 1 }>:0];
<%- endif %>

  always @(posedge clk) begin
    padded_q <= (<{ self.unsigned("target_bytes_i", w.row_bits, self.offset_bits() + self.unit_shift()) }> + <{ self.offset_bits() + self.unit_shift() }>'d<{ d.pes + w.words_in_unit() - 1 }>)<% if w.word_bits > 512 %> << <{ (w.word_bits / 512).ilog2() }><% endif %>;
    if (restart_i) offset_o <= <{ self.offset_bits() }>'d0;
    else if (next_i) offset_o <= offset_o + padded_q[<{ self.unit_shift() }> +: <{ self.offset_bits() }>];
  end
<%- endif %>

  always @(posedge clk) begin
    if (restart_i) {first_o, column_o, end_q} <= {1'b1, <{ w.length_bits }>'d0, 1'b0, PES};
    else if (next_i) {first_o, column_o, end_q} <= {1'b0, end_q[<{ w.length_bits - 1 }>:0], end_q + {1'b0, PES}};
    last_o <= end_q >= {1'b0, query_length_i};
  end
endmodule
