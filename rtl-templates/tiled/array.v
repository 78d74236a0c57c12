// One array of <{ design.lanes }> lanes, with its own commands, particles and histogram. Arrays share nothing but the memory.
//
//   commands -> fetcher -> orders -> sequencer -> head -> twin -> ... -> twin -> totals -> histogram
//                  '---> particles ------^ | ^------------- half full ----'
//                                          '-> gauge
module <{ name }>_array (
<% include "tiled/array_ports.v" %>
);
  localparam BITS = <{ design.coord_bits }>;
  localparam BIN_BITS = <{ shape.bin_bits }>;
  localparam RING_BITS = <{ shape.ring_bits }>;
  localparam COUNT_BITS = <{ shape.count_bits }>;  // <{ design.lanes }> counters of <{ shape::COUNTER_BITS }> bits
  localparam ORDER_BITS = <{ shape.order_bits() }>;
  localparam TWINS = <{ design.lanes / 2 }>;

  reg [BIN_BITS-1:0] last_bin_q;
  reg idle_q;
  reg [3:0] errors_q;
  wire [3:0] errors;
  wire room, push, order_valid, order_ready;
  wire [ORDER_BITS-1:0] pushed, order;

  always @(posedge clk) begin
    last_bin_q <= bin_count_i[BIN_BITS-1:0] - 1'b1;
    errors_q <= errors;
    // Idle from the report's first word: the _run module waits for the rest to reach memory.
    idle_q <= rst || report_valid_o || (idle_q && !start_i);
  end

  assign {idle_o, errors_o} = {idle_q, errors_q};

  <{ name }>_fetcher fetcher (
    .clk(clk), .rst(rst), .start_i(start_i), .bin_count_i(bin_count_i), .count_a_i(count_a_i), .count_b_i(count_b_i),
    .set_a_i(set_a_i), .set_b_i(set_b_i), .bad_command_o(errors[0]),
    .commands_idle_i(commands_idle_i), .commands_valid_i(commands_valid_i), .commands_ready_o(commands_ready_o),
    .commands_data_i(commands_data_i), .particles_start_o(particles_start_o), .particles_address_o(particles_address_o),
    .particles_count_o(particles_count_o), .particles_idle_i(particles_idle_i), .room_i(room), .push_o(push), .order_o(pushed)
  );

  <{ name }>_distributed_fifo #(.WIDTH(ORDER_BITS), .ADDRESS_BITS(<{ shape::ORDERS.ilog2() }>)) orders (
    .clk(clk), .rst(rst), .push_i(push), .data_i(pushed), .room_o(room), .valid_o(order_valid), .ready_i(order_ready), .data_o(order)
  );

  wire first, last, hold, own, pair, drain, clear, reported_half_full;
  wire [BITS-1:0] x, y, z, centre_x, centre_y, centre_z;
  wire [BIN_BITS-1:0] low, high, bin;

  <{ name }>_sequencer sequencer (
    .clk(clk), .rst(rst), .start_i(start_i), .done_o(report_start_o), .last_bin_i(last_bin_q), .out_of_range_o(errors[1]),
    .order_valid_i(order_valid), .order_ready_o(order_ready), .order_i(order),
    .particles_valid_i(particles_valid_i), .particles_ready_o(particles_ready_o), .particles_data_i(particles_data_i),
    .half_full_i(reported_half_full), .first_o(first), .last_o(last), .hold_o(hold), .own_o(own), .pair_o(pair),
    .x_o(x), .y_o(y), .z_o(z), .centre_x_o(centre_x), .centre_y_o(centre_y), .centre_z_o(centre_z),
    .low_o(low), .high_o(high), .drain_o(drain), .clear_o(clear), .bin_o(bin)
  );

  <{ name }>_gauge gauge (
    .clk(clk), .start_i(start_i), .first_i(first), .hold_i(hold), .pair_i(pair), .x_i(x), .y_i(y), .z_i(z),
    .centre_x_i(centre_x), .centre_y_i(centre_y), .centre_z_i(centre_z), .low_i(low), .high_i(high), .outside_o(errors[2])
  );

  // Link i leads into twin i.
  genvar i;
  generate
    for (i = 0; i <= TWINS; i = i + 1) begin : link
      wire firsts, claims, loads, pairs, drains, half_full;
      wire [BITS-1:0] px, pz;
      wire [BITS:0] py;
      wire [2*BITS-2:0] skew;
      wire [2*BITS-1:0] inverted_norm;
      wire [RING_BITS-1:0] place;
      wire [COUNT_BITS-1:0] count;

      if (i == 0) begin : from_head
        <{ name }>_head head (
          .clk(clk), .rst(rst), .first_i(first), .last_i(last), .hold_i(hold), .own_i(own), .pair_i(pair), .x_i(x), .y_i(y), .z_i(z),
          .first_o(firsts), .claim_o(claims), .load_o(loads), .pair_o(pairs), .x_o(px), .y_o(py), .z_o(pz),
          .skew_o(skew), .inverted_norm_o(inverted_norm)
        );
        <{ name }>_delay #(.WIDTH(RING_BITS + 1), .CYCLES(<{ shape::HEAD_LATENCY + shape.drain_cycle() }>)) drain_delay (
          .clk(clk), .data_i({drain, bin[RING_BITS-1:0]}), .data_o({drains, place})
        );
        assign {half_full, count} = {(COUNT_BITS + 1){1'b0}};
      end else begin : from_twin
        <{ name }>_twin twin (
          .clk(clk),
          .first_i(link[i-1].firsts), .claim_i(link[i-1].claims), .load_i(link[i-1].loads), .pair_i(link[i-1].pairs),
          .x_i(link[i-1].px), .y_i(link[i-1].py), .z_i(link[i-1].pz), .skew_i(link[i-1].skew), .inverted_norm_i(link[i-1].inverted_norm),
          .drain_i(link[i-1].drains), .bin_i(link[i-1].place), .half_full_i(link[i-1].half_full), .count_i(link[i-1].count),
          .first_o(firsts), .claim_o(claims), .load_o(loads), .pair_o(pairs), .x_o(px), .y_o(py), .z_o(pz),
          .skew_o(skew), .inverted_norm_o(inverted_norm), .drain_o(drains), .bin_o(place), .half_full_o(half_full), .count_o(count)
        );
      end
    end
  endgenerate

  wire unused_end = &{
    link[TWINS].firsts, link[TWINS].claims, link[TWINS].loads, link[TWINS].pairs, link[TWINS].px, link[TWINS].py,
    link[TWINS].pz, link[TWINS].skew, link[TWINS].inverted_norm, link[TWINS].drains, link[TWINS].place
  };

  // Registers for the way back along the array.
  <{ name }>_delay #(.CYCLES(<{ shape::RETURN_CYCLES }>)) way_back (.clk(clk), .data_i(link[TWINS].half_full), .data_o(reported_half_full));

  wire drained, cleared;
  wire [BIN_BITS-1:0] drained_bin;
  <{ name }>_delay #(.WIDTH(BIN_BITS + 2), .CYCLES(<{ shape.totals_cycle() }>)) beside_lanes (
    .clk(clk), .data_i({drain, clear, bin}), .data_o({drained, cleared, drained_bin})
  );

  <{ name }>_totals totals (
    .clk(clk), .rst(rst), .drain_i(drained), .clear_i(cleared), .bin_i(drained_bin), .count_i(link[TWINS].count),
    .overflow_o(errors[3]), .last_bin_i(last_bin_q), .report_i(report_start_o),
    .valid_o(report_valid_o), .ready_i(report_ready_i), .data_o(report_data_o)
  );
endmodule
