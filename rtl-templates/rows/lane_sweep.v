  assign {take, take_address} = {sweep_i, address_i};
  assign {sweep_o, address_o} = {clear_q, address_q};

<% if let Some(moment) = shape.moment -%>
<% include "rows/lane_moment.v" %>
<%- else %>  wire [<{ shape.bin_bits - 1 }>:0] bin_address = address_q;
  wire bin_clear = clear_q;
  wire [<{ shape.sum.increment_bits - 1 }>:0] sum_increment = product_q;
<%- endif %>
<%- for tally in tallies %>

  wire [<{ tally.lane_bits - 1 }>:0] own_<{ tally.name }>, unused_<{ tally.name }>;

  <{ name }>_accumulator #(.BITS(<{ tally.lane_bits }>), .INCREMENT_BITS(<{ tally.increment_bits }>)) <{ tally.name }>_bins (
    .clk(clk), .address_i(bin_address), .clear_i(bin_clear), .increment_i(<{ tally.name }>_increment),
    .value_o(own_<{ tally.name }>), .result_o(unused_<{ tally.name }>)
  );

  // Offset to be unsigned, so that the bits above it cost no logic. The array takes the offsets off again.
  wire [<{ tally.lane_bits - 1 }>:0] offset_<{ tally.name }> = {~own_<{ tally.name }>[<{ tally.lane_bits - 1 }>], own_<{ tally.name }>[<{ tally.lane_bits - 2 }>:0]};
  always @(posedge clk) <{ tally.name }>_o <= <{ tally.name }>_i + <{ self.zeros(&format!("offset_{}", tally.name), tally.lane_bits, tally.drain_bits) }>;
<%- endfor %>
