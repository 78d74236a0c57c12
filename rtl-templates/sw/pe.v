// One column of the matrix: one query letter against a row of the target in each step.
// A row's letter comes <{ w.lookahead }> <% if w.lookahead == 1 %>step<% else %>steps<% endif %> ahead of its clear_i and link_i, and its summary_i one step behind them.
// Each goes on to the next PE one step later.<% if w.directions %> The row's direction appears two steps after its link_i.<% endif %>
module <{ name }>_pe <% if w.local %>#(
  parameter ANCHOR = 1,  // 1 keeps the whole score; 0 works out a height from the PE on the left
  parameter LEAD_BITS = <{ w.lead_bits }>,
  parameter COLUMN_BITS = <{ w.column_bits }>
) <% endif %>(
  input  wire clk,
  input  wire advance_i,  // a step is a cycle in which this is high
  input  wire load_i,  // take query_i as this column's letter
<%- if w.local %>
  input  wire [<{ w.column_bits - 1 }>:0] column_i,
<%- endif %>
<%- if w.has_corner() %>
  input  wire corner_i,
<%- endif %>
<%- if w.swept %>
  input  wire [<{ w.entry_bits() - 1 }>:0] entry_i,
<%- endif %>
<%- include "sw/chain_ports.v" %>
<%- if w.directions %>,
  output reg  [<{ w.direction_bits - 1 }>:0] direction_o
<%- endif %>
);
  wire [<{ w.pair_bits - 1 }>:0] pair;
  wire [<{ w.side_bits() - 1 }>:0] right;
  wire [<{ w.difference_bits - 1 }>:0] across;
<%- if w.directions %>
  wire [<{ w.direction_bits - 1 }>:0] source;
<%- endif %>
<%- if w.local %>
  wire [<{ w.height_bits - 1 }>:0] height;
  wire [<{ w.height_bits - 1 }>:0] left_height = link_i[<{ w.link_bits() - 1 }>:<{ w.side_bits() }>];
<%- endif %>
  reg clear_q;

  always @(posedge clk) if (advance_i) clear_q <= clear_i;
  assign clear_o = clear_q;

  <{ name }>_letters letters (
    .clk(clk), .advance_i(advance_i), .load_i(load_i),<% if w.swept %> .entry_i(entry_i),<% endif %>
    .query_i(query_i), .query_o(query_o), .target_i(target_i), .target_o(target_o), .pair_o(pair));

  <{ name }>_cell recurrence (
    .clk(clk), .advance_i(advance_i), .clear_i(clear_i), .pair_i(pair),
<%- if w.local %> .height_i(left_height),<% endif %>
<%- if w.has_corner() %> .corner_i(corner_i),<% endif %>
    .left_i(link_i[<{ w.side_bits() - 1 }>:0]), .right_o(right), <% if w.directions %>.source_o(source), <% endif %>.across_o(across));
<% if w.local %>
  generate
    if (ANCHOR) begin : g_anchor
      <{ name }>_anchor anchor (
        .clk(clk), .advance_i(advance_i), .clear_i(clear_q), .down_i(right[<{ w.difference_bits - 1 }>:0]), .height_o(height));
    end else begin : g_height
      <{ name }>_height relative (
        .clk(clk), .advance_i(advance_i), .left_i(left_height), .across_i(across), .height_o(height));
    end
  endgenerate
  assign link_o = {height, right};

  <{ name }>_peak #(.LEAD_BITS(LEAD_BITS), .COLUMN_BITS(COLUMN_BITS)) peak (
    .clk(clk), .advance_i(advance_i), .column_i(column_i), .across_i(across), .peak_i(summary_i), .peak_o(summary_o));
<%- else %>
  // The PEs past the query's end pass on what its last column found.
  reg [<{ w.difference_bits - 1 }>:0] down_q;
  wire unused_across = &across;

  always @(posedge clk) if (advance_i) down_q <= &query_o ? summary_i : right[<{ w.difference_bits - 1 }>:0];
  assign summary_o = down_q;
  assign link_o = right;
<%- endif %>
<%- if w.directions %>

  wire stop = <% if !w.local %>clear_q<% else if w.tabled %>height[3]<% else %>height == <{ self.zero_height() }><% endif %>;
  always @(posedge clk) if (advance_i) direction_o <= <% if w.affine %>{source[3:2], source[1:0] & {2{!stop}}}<% else %>source & {2{!stop}}<% endif %>;
<%- endif %>
endmodule
