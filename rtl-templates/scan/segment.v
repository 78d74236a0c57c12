// Up to <{ w.segment }> PEs that share their enables<% if w.local %>, of which the last keeps a whole score (an anchor)<% endif %>.
// advance_i and load_i come a cycle early.
module <{ name }>_segment #(
  parameter PES = <{ w.segment }>
<%- if w.local %>,
  parameter LEAD_BITS = <{ w.lead_bits }>,
  parameter COLUMN_BITS = <{ w.column_bits }>
<%- endif %>
) (
  input  wire clk,
  input  wire advance_i,
  input  wire load_i,
<%- if w.local %>
  input  wire [<{ w.column_bits - 1 }>:0] column_i,  // of the first PE
<%- endif %>
<%- if w.has_corner() %>
  input  wire corner_i,
<%- endif %>
<%- if w.matrix %>
  input  wire [<{ w.entry_bits() - 1 }>:0] entry_i,
  output reg  [<{ w.entry_bits() - 1 }>:0] entry_o,
<%- endif %>
<%- include "sw/chain_ports.v" %>
<%- if w.directions %>,
  output wire [<{ w.direction_bits }>*PES-1:0] directions_o
<%- endif %>
);
  wire advance, load;

  <{ name }>_relay advance_relay (.clk(clk), .d_i(advance_i), .q_o(advance));
  <{ name }>_relay load_relay (.clk(clk), .d_i(load_i), .q_o(load));
<%- if w.matrix %>
  always @(posedge clk) entry_o <= entry_i;
<%- endif %>
<{ chain::wires("PES") }>

  assign query[PES] = query_i;
  assign query_o = query[0];
  assign {target[0], clear[0], link[0], summary[0]} = {target_i, clear_i, link_i, summary_i};
  assign {target_o, clear_o, link_o, summary_o} = {target[PES], clear[PES], link[PES], summary[PES]};

  genvar j;
  generate
    for (j = 0; j < PES; j = j + 1) begin : g_pe
<%- if w.local %>
      localparam [31:0] OFFSET = j;
      <{ name }>_pe #(.ANCHOR(j == PES - 1), .LEAD_BITS(LEAD_BITS), .COLUMN_BITS(COLUMN_BITS)) pe (
        .column_i(column_i + OFFSET[<{ w.column_bits - 1 }>:0]),
<%- else %>
      <{ name }>_pe pe (
<%- endif %>
        .clk(clk), .advance_i(advance), .load_i(load),
<%- if w.has_corner() %> .corner_i(corner_i && j == 0),<% endif %>
<%- if w.matrix %> .entry_i(entry_o),<% endif %>
<%- if w.directions %> .direction_o(directions_o[<{ w.direction_bits }>*j +: <{ w.direction_bits }>]),<% endif %>
<{- chain::ports("j") }>);
    end
  endgenerate
endmodule
