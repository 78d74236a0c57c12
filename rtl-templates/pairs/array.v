// <{ d.pes }> PEs in a row, which take a row of cells in every cycle, pair after pair.
// The inputs describe one step: a letter of each sequence, or none. first_i marks a pair's first step, and must follow
// a step without letters.
// Each pair gives one pulse of ended_o, with its best cell. All its directions can be read from then on.
module <{ name }>_array (
  input  wire clk,
  input  wire flushing_i,  // for <{ s.flush_cycles }> cycles without letters, it brings every PE and ring to a known state
  input  wire first_i,
<%- if w.global %>
  input  wire is_tile_i,  // the left border is free
<%- endif %>
  input  wire live_i,  // the rings keep this step
  input  wire [<{ w.letter_bits - 1 }>:0] query_i, target_i,
  output wire ended_o,
  output wire [<{ s.best_bits - 1 }>:0] best_o,
  input  wire [<{ w.row_bits - 1 }>:0] address_i,
  input  wire [<{ s.column_bits - 1 }>:0] column_i,
  output reg  [<{ w.direction_bits - 1 }>:0] direction_o  // four cycles after those two
);
  localparam PES = <{ d.pes }>;
  localparam SEGMENTS = <{ s.segments }>;
  localparam BITS = <{ w.direction_bits }>;

  // The matrix's left border, as a link: <{ self.link_fields() }>.
<%- if w.global %>
  wire [<{ w.link_bits() - 1 }>:0] border = is_tile_i ? <{ self.border_link(0) }> : <% if w.affine %>first_i ? <{ self.left_border(true) }> : <% endif %><{ self.left_border(false) }>;
<%- else %>
  wire [<{ w.link_bits() - 1 }>:0] border = <{ self.left_border(false) }>;
<%- endif %>
  wire [<{ w.letter_bits - 1 }>:0] target;
  wire [<{ w.link_bits() - 1 }>:0] link, last_link;
  wire [<{ w.summary_bits() - 1 }>:0] last_summary;
  wire [<{ w.letter_bits + 3 }>:0] unused_flow;
  wire [<{ s.flow_bits - 1 }>:0] flow [0:SEGMENTS];
  wire [BITS*SEGMENTS-1:0] offers;
  wire clear, last_clear, live, complete;
  reg load_q, was_complete_q;
  reg [<{ s.column_bits - 1 }>:0] wanted_q;
  reg [BITS-1:0] offered;
  integer i;

  // The first PE takes its query letter a cycle before the target's. The row follows that letter, and its direction the row.
  <{ name }>_delay #(.WIDTH(<{ w.letter_bits }>), .STEPS(2)) behind_query (
    .clk(clk), .clear_i(1'b0), .advance_i(1'b1), .d_i(target_i), .q_o(target));
  <{ name }>_delay #(.WIDTH(<{ w.link_bits() + 1 }>), .STEPS(<{ w.lookahead + 2 }>)) behind_letter (
    .clk(clk), .clear_i(1'b0), .advance_i(1'b1), .d_i({&target_i, border}), .q_o({clear, link}));
  <{ name }>_delay #(.STEPS(<{ w.lookahead + 4 }>)) behind_row (.clk(clk), .clear_i(1'b0), .advance_i(1'b1), .d_i(live_i), .q_o(live));

  assign flow[0] = {flushing_i, live, load_q, 1'b0, target, clear, link, <{ self.empty_summary() }>};
  assign {unused_flow, last_clear, last_link, last_summary} = flow[SEGMENTS];
  assign ended_o = complete && !was_complete_q;
  wire unused_link = &last_link;

  always @* begin
    offered = {BITS{1'b0}};
    for (i = 0; i < SEGMENTS; i = i + 1) offered = offered | offers[BITS*i +: BITS];
  end

  always @(posedge clk) begin
    load_q <= first_i || flushing_i;
    was_complete_q <= complete;
    {wanted_q, direction_o} <= {column_i, offered};
  end

  genvar k;
  generate
    for (k = 0; k < SEGMENTS; k = k + 1) begin : g_segment
      localparam [31:0] FIRST = <{ SEGMENT_PES }> * k;
      <{ name }>_segment #(.PES(k < SEGMENTS - 1 ? <{ SEGMENT_PES }> : PES - FIRST)) segment (
        .clk(clk), .column_i(FIRST[<{ s.column_bits - 1 }>:0]), .query_i(query_i), .flow_i(flow[k]), .flow_o(flow[k+1]),
        .address_i(address_i), .wanted_i(wanted_q), .direction_o(offers[BITS*k +: BITS]));
    end
  endgenerate

  <{ name }>_best best (
    .clk(clk),<% if w.local %> .advance_i(1'b1), .down_i(last_link[<{ w.difference_bits - 1 }>:0]),<% endif %> .clear_i(last_clear), .summary_i(last_summary),
    .complete_o(complete), .best_o(best_o));
endmodule
