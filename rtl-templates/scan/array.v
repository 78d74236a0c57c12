// <{ d.pes }> PEs in a row, and the search for each target's result. One row of cells a step.
// advance_i and load_i come two cycles ahead of the other inputs. The query is shifted in first letter first.
// Counted from the step that takes a row's letter, PE j's direction is out <{ w.lookahead + 2 }> + j steps later, the row's link_o
// <{ d.pes + w.lookahead }> steps later, and after a target's end its best_o <{ d.pes + w.lookahead + 2 }> steps later.
module <{ name }>_array (
<% include "scan/array_ports.v" %>
);
  localparam PES = <{ d.pes }>;
  localparam SEGMENT = <{ w.segment }>;
  localparam SEGMENTS = (PES + SEGMENT - 1) / SEGMENT;

  wire advance_soon, load_soon, advance_head, advance_tail;

  <{ name }>_relay advance_relay (.clk(clk), .d_i(advance_i), .q_o(advance_soon));
  <{ name }>_relay load_relay (.clk(clk), .d_i(load_i), .q_o(load_soon));
  <{ name }>_relay head_relay (.clk(clk), .d_i(advance_soon), .q_o(advance_head));
  <{ name }>_relay tail_relay (.clk(clk), .d_i(advance_soon), .q_o(advance_tail));
<{ chain::wires("SEGMENTS") }>
<%- if w.matrix %>
  wire [<{ w.entry_bits() - 1 }>:0] entry [0:SEGMENTS];

  assign entry[0] = entry_i;
<%- else %>
<% endif %>
  assign query[SEGMENTS] = query_i;
  assign target[0] = target_i;
  assign summary[0] = <{ self.empty_summary() }>;
  assign link_o = link[SEGMENTS];

  <{ name }>_delay #(.WIDTH(<{ w.link_bits() + 1 }>), .STEPS(<{ w.lookahead }>)) behind_letter (
    .clk(clk), .clear_i(1'b0), .advance_i(advance_head), .d_i({clear_i, link_i}), .q_o({clear[0], link[0]}));

  genvar s;
  generate
    for (s = 0; s < SEGMENTS; s = s + 1) begin : g_segment
      localparam [31:0] FIRST = s * SEGMENT;
      localparam COUNT = s == SEGMENTS - 1 ? PES - FIRST : SEGMENT;
<%- if w.local %>
      // A cell trails its row's peak by at most the cost of one gap from the array's left edge to its column.
      localparam LEAD = $clog2(<{ w.open }> + (FIRST + COUNT - 1) * <{ w.extend }> + 1);
      localparam LEAD_BITS = LEAD < <{ w.difference_bits }> ? <{ w.difference_bits }> : LEAD > <{ w.lead_bits }> ? <{ w.lead_bits }> : LEAD;
      localparam COLUMN_BITS = PES == 1 ? 1 : $clog2(FIRST + COUNT);
      <{ name }>_segment #(.PES(COUNT), .LEAD_BITS(LEAD_BITS), .COLUMN_BITS(COLUMN_BITS)) segment (
        .column_i(FIRST[<{ w.column_bits - 1 }>:0]),
<%- else %>
      <{ name }>_segment #(.PES(COUNT)) segment (
<%- endif %>
        .clk(clk), .advance_i(advance_soon), .load_i(load_soon),
<%- if w.has_corner() %> .corner_i(first_stripe_i && s == 0),<% endif %>
<%- if w.matrix %> .entry_i(entry[s]), .entry_o(entry[s+1]),<% endif %>
<%- if w.directions %>
        .directions_o(directions_o[<{ w.direction_bits }>*FIRST +: <{ w.direction_bits }>*COUNT]),
<%- endif %>
<{- chain::ports("s") }>);
    end
  endgenerate

  wire unused_ends = &{query[0], target[SEGMENTS]<% if w.matrix %>, entry[SEGMENTS]<% endif %>};
<%- if !w.local %>
  wire load_tail;
  reg letter_q;

  <{ name }>_relay load_tail_relay (.clk(clk), .d_i(load_soon), .q_o(load_tail));
  always @(posedge clk) letter_q <= load_tail && !(&query_i);
<%- endif %>

  <{ name }>_best best (
    .clk(clk), .advance_i(advance_tail), .clear_i(clear[SEGMENTS]), .summary_i(summary[SEGMENTS]),
<%- if w.local %>
    .down_i(link_o[<{ w.difference_bits - 1 }>:0]),
<%- else %>
    .restart_i(restart_i), .letter_i(letter_q), .occupied_i(!(&query[0])),
<%- endif %>
    .complete_o(complete_o), .best_o(best_o));
endmodule
