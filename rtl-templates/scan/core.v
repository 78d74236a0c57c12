// The Smith-Waterman core: <{ d.arrays }> x <{ d.pes }> cells a cycle, on one stream of targets.
// In each step the arrays take a row: one target letter. The feeder decides on it three cycles ahead, and only if
// every output stream has room for the steps under way. So the arrays stall as a whole, and no output is ever refused.
module <{ name }>_core (
<{ ports }>
);
  localparam ARRAYS = <{ d.arrays }>;
  localparam LINK = <{ w.link_bits() }>;
  localparam BEST = <{ w.best_bits() }>;

  wire pass, next_stripe, feeder_idle, results_idle, results_room, bad_letter, unfinished, miscounted;
  wire [3:0] refusals;
  wire [<{ w.length_bits - 1 }>:0] query_length = query_length_i[<{ w.length_bits - 1 }>:0];
  wire [<{ w.row_bits - 1 }>:0] target_bytes = target_bytes_i[<{ w.row_bits - 1 }>:0];
  wire [<{ w.row_bits - 1 }>:0] target_count = target_count_i[<{ w.row_bits - 1 }>:0];
<% if w.striped -%>
<% include "scan/core_stripes.v" %>
<%- else %>
  wire first_stripe = 1'b1, last_stripe = 1'b1;
  wire borders_quiet = 1'b1, borders_room = 1'b1, border_valid = 1'b1;
  wire border_ready, entering, leaving;
  wire [ARRAYS*LINK-1:0] right_links;
  wire unused_stripes = &{next_stripe, borders_i, border_ready, right_links};
<%- endif %>

  assign {queries_start_o, queries_address_o, queries_count_o} = {pass && first_stripe, queries_i, query_length};
  assign {targets_start_o, targets_address_o, targets_count_o} = {pass, targets_i, target_bytes};
  assign {results_start_o, results_address_o} = {pass, results_i};
  assign results_count_o = <% if w.slots > 1 %>{target_count, <{ w.slots.ilog2() }>'d0}<% else %>target_count<% endif %>;
  assign error_o = {miscounted || unfinished || refusals[3], bad_letter, refusals[2:0]};

  wire directions_quiet, directions_room;

  <{ name }>_sequencer sequencer (
    .clk(clk), .rst(rst), .start_i(start_i), .query_length_i(query_length_i), .target_bytes_i(target_bytes_i),
    .target_count_i(target_count_i), .write_directions_i(write_directions_i), .last_i(last_stripe),
    .quiet_i(feeder_idle && results_idle && results_idle_i && borders_quiet && directions_quiet),
    .next_o(next_stripe), .pass_o(pass), .done_o(done_o), .refusals_o(refusals));

  // The step that the feeder has decided on.
  wire advance_decided, load_decided, holding<% if w.matrix %>, sweep<% endif %>;
  wire [8*ARRAYS-1:0] query_bytes;
  wire [7:0] target_byte;
<%- if w.slots != d.arrays %>
  wire unused_slots = &queries_data_i[<{ 8 * w.slots - 1 }>:8*ARRAYS];
<%- endif %>

  <{ name }>_feeder feeder (
    .clk(clk), .rst(rst), .start_i(pass), .idle_o(feeder_idle),
    .room_i(results_room && borders_room && directions_room),
    .queries_idle_i(queries_idle_i), .queries_valid_i(queries_valid_i), .queries_ready_o(queries_ready_o),
    .queries_data_i(queries_data_i[8*ARRAYS-1:0]),
    .targets_idle_i(targets_idle_i), .targets_valid_i(targets_valid_i), .targets_ready_o(targets_ready_o),
    .targets_data_i(targets_data_i), .border_valid_i(border_valid), .border_ready_o(border_ready),
    .advance_o(advance_decided), .load_o(load_decided), .queries_o(query_bytes), .target_o(target_byte),
    <% if w.matrix %>.sweep_o(sweep), <% endif %>.entering_o(entering), .holding_o(holding), .leaving_o(leaving));

  <{ name }>_inspector inspector (
    .clk(clk), .restart_i(start_i), .load_i(load_decided), .queries_i(query_bytes), .entering_i(entering),
    .target_i(target_byte), .bad_letter_o(bad_letter), .unfinished_o(unfinished));
<%- if w.matrix %>

  wire [<{ w.entry_bits() - 1 }>:0] entry;
  <{ name }>_matrix matrix (.clk(clk), .sweep_i(sweep), .entry_o(entry));
<%- endif %>

  // The same step two cycles later, when the PEs take it.
  wire advance_soon, advance_now, clear, holding_now, leaving_now;
  wire [<{ w.letter_bits - 1 }>:0] target;

  <{ name }>_relay soon_relay (.clk(clk), .d_i(advance_decided), .q_o(advance_soon));
  <{ name }>_relay now_relay (.clk(clk), .d_i(advance_soon), .q_o(advance_now));
  <{ name }>_delay #(.WIDTH(<{ w.letter_bits + 3 }>), .STEPS(2)) row_on_its_way (
    .clk(clk), .clear_i(rst), .advance_i(1'b1),
    .d_i({holding, leaving, target_byte[7], target_byte[<{ w.letter_bits - 1 }>:0]}), .q_o({holding_now, leaving_now, clear, target}));

  // The matrix's left border, as a link: <{ self.link_fields() }>.
<%- if w.global && w.affine %>
  reg first_row_q;
  always @(posedge clk) if (advance_decided) first_row_q <= target_byte[7];
  wire [LINK-1:0] left_border = first_row_q ? <{ self.left_border(true) }> : <{ self.left_border(false) }>;
<%- else %>
  wire [LINK-1:0] left_border = <{ self.left_border(false) }>;
<%- endif %>

  wire [ARRAYS-1:0] complete;
  wire [ARRAYS*BEST-1:0] bests;
<%- if w.directions %>
  wire [<{ d.arrays * d.pes * w.direction_bits - 1 }>:0] directions;
<%- endif %>

  genvar k;
  generate
    for (k = 0; k < ARRAYS; k = k + 1) begin : g_array
      wire [<{ w.letter_bits - 1 }>:0] query;
      wire [LINK-1:0] link;

      <{ name }>_delay #(.WIDTH(<{ w.letter_bits }> + LINK), .STEPS(2)) on_their_way (
        .clk(clk), .clear_i(1'b0), .advance_i(1'b1), .q_o({query, link}),
        .d_i({query_bytes[8*k +: <{ w.letter_bits }>], <% if w.striped %>entering && !first_stripe ? left_links_q[LINK*k +: LINK] : <% endif %>left_border}));

      <{ name }>_<% if w.is_far() %>far_<% endif %>array pes (
        .clk(clk), .advance_i(advance_decided), .load_i(load_decided),
<%- if !w.local %> .restart_i(start_i),<% endif %>
<%- if w.has_corner() %> .first_stripe_i(first_stripe),<% endif %>
<%- if w.matrix %> .entry_i(entry),<% endif %>
        .query_i(query), .target_i(target), .clear_i(clear), .link_i(link), .link_o(right_links[LINK*k +: LINK]),
<%- if w.directions %>
        .directions_o(directions[<{ d.pes * w.direction_bits }>*k +: <{ d.pes * w.direction_bits }>]),
<%- endif %>
        .complete_o(complete[k]), .best_o(bests[BEST*k +: BEST]));
    end
  endgenerate

  // The same step when the arrays' outputs show it.
  wire advance, holding_seen, leaving_seen;
<%- if w.is_far() %>
  <{ name }>_delay #(.WIDTH(3), .STEPS(<{ w.round_trip }>)) there_and_back (
    .clk(clk), .clear_i(rst), .advance_i(1'b1), .d_i({advance_now, holding_now, leaving_now}), .q_o({advance, holding_seen, leaving_seen}));
<%- else %>
  assign {advance, holding_seen, leaving_seen} = {advance_now, holding_now, leaving_now};
<%- endif %>

  // The *_counts flags mark outputs that come from a row of the targets, not from the rows that fill and flush.
  wire link_counts, best_counts;
  reg found_q;
  reg [ARRAYS*BEST-1:0] bests_q;
  wire unused_in_step = &complete;

  <{ name }>_delay #(.STEPS(<{ w.lookahead }>)) to_link (
    .clk(clk), .clear_i(rst), .advance_i(advance), .d_i(leaving_seen), .q_o(link_counts));
  <{ name }>_delay #(.STEPS(2)) to_best (
    .clk(clk), .clear_i(rst), .advance_i(advance), .d_i(link_counts), .q_o(best_counts));

  always @(posedge clk) begin
    found_q <= !rst && advance && best_counts && complete[0];
    bests_q <= bests;
  end

  <{ name }>_results results (
    .clk(clk), .rst(rst), .restart_i(start_i), .start_i(pass), .count_i(target_count), .ended_i(feeder_idle),
    .idle_o(results_idle), .miscounted_o(miscounted), .push_i(found_q), .bests_i(bests_q), .room_o(results_room),
<%- if w.striped %>
    .first_stripe_i(first_stripe),<% if w.local %> .first_column_i(first_column),<% endif %>
    .earlier_valid_i(earlier_valid_i), .earlier_ready_o(earlier_ready_o), .earlier_i(earlier_data_i),
<%- endif %>
    .valid_o(results_valid_o), .ready_i(results_ready_i), .result_o(results_data_o));
<%- if w.striped %>

  reg border_push_q;
  reg [ARRAYS*LINK-1:0] right_links_q;

  always @(posedge clk) begin
    border_push_q <= !rst && advance && link_counts && !last_stripe;
    right_links_q <= right_links;
  end

  assign {right_border_valid_o, right_border_data_o} = {border_push_q, <{ self.unsigned("right_links_q", d.arrays * w.link_bits(), w.border_bits) }>};
<%- endif %>
<% if w.directions -%>
<% include "scan/core_directions.v" %>
<%- else %>
  assign {directions_quiet, directions_room} = 2'b11;
  wire unused_directions = holding_seen;
<%- endif %>
endmodule
