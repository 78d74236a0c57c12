<# The part of the core that runs a long query in stripes. #>
  // Each stripe reads what the one before wrote, and overwrites it in place: that one's last column is its left_border,
  // and the best results so far are the stream earlier.
  wire first_stripe, last_stripe, border_ready, entering, leaving;
  wire [<{ w.length_bits - 1 }>:0] first_column;
<%- if w.directions %>
  wire [<{ self.offset_bits() - 1 }>:0] directions_offset;
<%- endif %>
  wire [ARRAYS*LINK-1:0] right_links;
  reg  [ARRAYS*LINK-1:0] left_links_q;

  <{ name }>_stripes stripes (
    .clk(clk), .restart_i(start_i), .next_i(next_stripe), .query_length_i(query_length),
<%- if w.directions %>
    .target_bytes_i(target_bytes), .offset_o(directions_offset),
<%- endif %>
    .first_o(first_stripe), .last_o(last_stripe), .column_o(first_column));

  assign {left_border_start_o, left_border_address_o, left_border_count_o} =
    {pass && !first_stripe, borders_i, target_bytes};
  assign {right_border_start_o, right_border_address_o, right_border_count_o} =
    {pass && !last_stripe, borders_i, target_bytes};
  assign {earlier_start_o, earlier_address_o, earlier_count_o} = {pass && !first_stripe, results_i, results_count_o};
  assign left_border_ready_o = border_ready;

  wire borders_quiet = left_border_idle_i && right_border_idle_i && earlier_idle_i;
  wire borders_room = right_border_ready_i;
  wire border_valid = first_stripe || left_border_valid_i;
  wire unused_stripes = &{left_border_data_i<% if !w.local %>, first_column<% endif %>};

  always @(posedge clk) left_links_q <= left_border_data_i[ARRAYS*LINK-1:0];
