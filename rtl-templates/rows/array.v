// The lanes in a row. Each talks to its neighbours only, so nothing fans out and the clock holds as the row grows.
// In each cycle, or turn, one thing enters: a particle, nothing, or a bin to read out and clear (a sweep).
// <{ shape.array_latency() }> cycles later the sums over all lanes of a swept bin come out, and swept_o says so two cycles before.
// missed_o is right once a sweep has begun to come out. Assumes one idle cycle before each sweep.
<%- if shape.spills %>
// Spills need one too, and are at least <{ shape::SPILL_TURNS }> turns apart. A sweep is followed by <{ shape.sweep_lag() }> idle cycles.
<%- endif %>
module <{ name }>_array (
  input  wire clk,
  input  wire rst,
  input  wire [4:0] bin_shift_i,
  input  wire [31:0] first_bin_i,
  input  wire first_i,
  input  wire claim_i,
  input  wire pair_i,
  input  wire sweep_i,
<%- if shape.spills %>
  input  wire spill_i,
<%- endif %>
  input  wire [<{ design.coord_bits - 1 }>:0] x_i, y_i, z_i,
  input  wire [<{ design.weight_bits - 1 }>:0] weight_i,
<%- for tally in tallies %>
  output wire [<{ tally.drain_bits - 1 }>:0] <{ tally.name }>_o,
<%- endfor %>
  output wire swept_o,
  output wire [<{ shape.missed_bits - 1 }>:0] missed_o
);
  localparam LANES = <{ design.lanes }>;
  localparam COORD_BITS = <{ design.coord_bits }>;
  localparam ROOT_BITS = <{ shape.root_bits }>;
  localparam BIN_BITS = <{ shape.bin_bits }>;
  localparam GROUP = <{ shape::LANES_A_GROUP }>;  // lanes that share a copy of the window
  localparam GROUPS = (LANES + GROUP - 1) / GROUP;
<%- if shape.spills %>
  // A reservoir follows each bank of lanes. Only the first bank may be short, so that the offsets
  // which the lanes beyond a reservoir have yet to add come to zero in the bits that it takes in.
  localparam BANK = <{ shape::SPILL_TURNS }>;
  localparam BANKS = (LANES + BANK - 1) / BANK;
  localparam SHORTFALL = BANKS * BANK - LANES;
<%- endif %>
  localparam LINKS = LANES<% if shape.spills %> + BANKS<% endif %>;  // of the chain that drains the bins

  // Element n enters lane n.
  wire first[0:LANES], claim[0:LANES], pair[0:LANES]<% if shape.spills %>, spill[0:LANES]<% endif %>;
  wire [COORD_BITS-1:0] x[0:LANES], y[0:LANES], z[0:LANES];
  wire [2*COORD_BITS:0] inverted_norm[0:LANES];
  wire [<{ design.weight_bits - 1 }>:0] weight[0:LANES];
  wire [<{ shape.missed_bits - 1 }>:0] missed[0:LANES];
  // Element n enters link n.
  wire sweep[0:LINKS];
  wire [BIN_BITS-1:0] address[0:LINKS];
<%- for tally in tallies %>
  wire [<{ tally.drain_bits - 1 }>:0] <{ tally.name }>[0:LINKS];
<%- endfor %>
  // Element g + 1 serves group g.
  wire [ROOT_BITS-1:0] kept[0:GROUPS];
  wire [ROOT_BITS:0] window[0:GROUPS];

  // The window's lowest distance. Its top bit, which no distance has, stands for all that do not fit.
  reg [ROOT_BITS+30:0] lowest_q;
  // Digit n is n mod BIN_BITS. A divider here would be the critical path.
  localparam [127:0] ROTATIONS = 128'h<{ "{:032x}"|format(shape.rotations()) }>;
  reg [3:0] rotation_q;
  wire [31:0] window_bin = first_bin_i >> BIN_BITS << BIN_BITS;

  always @(posedge clk) begin
    lowest_q <= {31'd0, window_bin[ROOT_BITS-1:0]} << bin_shift_i;
    rotation_q <= ROTATIONS[4*bin_shift_i+:4];
  end
  assign kept[0] = {ROOT_BITS{1'b1}} << bin_shift_i;
  assign window[0] = {|{window_bin[31:ROOT_BITS], lowest_q[ROOT_BITS+30:ROOT_BITS]}, lowest_q[ROOT_BITS-1:0] >> BIN_BITS << BIN_BITS};

  // Coordinates about the grid's middle are signed, which makes their sums a bit narrower for the multipliers.
  localparam [COORD_BITS-1:0] MIDDLE = {1'b1, {(COORD_BITS - 1){1'b0}}};
  wire signed [COORD_BITS-1:0] centred_x = x_i ^ MIDDLE, centred_y = y_i ^ MIDDLE, centred_z = z_i ^ MIDDLE;
  // Without keep, Yosys 0.23 moves this sum into a DSP's pre-adder, and leaves the square's other factor undriven.
  (* keep *) reg signed [COORD_BITS:0] xy_q;
  reg signed [COORD_BITS-1:0] z_q;
  reg signed [2*COORD_BITS:0] xy_square_q, z_square_q, norm_q;

  always @(posedge clk) begin
    xy_q <= centred_x + centred_y;
    z_q <= centred_z;
    xy_square_q <= xy_q * xy_q;
    z_square_q <= z_q * z_q;
    norm_q <= xy_square_q + z_square_q;
  end
  assign inverted_norm[0] = ~norm_q;

  <{ name }>_delay #(.WIDTH(3 + 3 * COORD_BITS), .CYCLES(<{ shape::NORM_LATENCY }>)) position_delay (
    .clk(clk),
    .data_i({first_i, claim_i, pair_i, centred_x, centred_y, centred_z}),
    .data_o({first[0], claim[0], pair[0], x[0], y[0], z[0]})
  );
  <{ name }>_delay #(.WIDTH(<{ design.weight_bits }>), .CYCLES(<{ shape::NORM_LATENCY + shape.weight_cycle() }>)) weight_delay (
    .clk(clk), .data_i(weight_i), .data_o(weight[0])
  );

  // A sweep visits the bins in order, each at its rotated address.
  localparam SWEEP_DELAY = <{ shape::NORM_LATENCY + shape.sweep_cycle() }>;
  reg [SWEEP_DELAY-1:0] sweep_q;
  reg [BIN_BITS-1:0] bin_q, address_q;

  always @(posedge clk) begin
    sweep_q <= rst ? {SWEEP_DELAY{1'b0}} : {sweep_q[SWEEP_DELAY-2:0], sweep_i};
    bin_q <= sweep_q[SWEEP_DELAY-2] ? bin_q + 1'b1 : {BIN_BITS{1'b0}};
    address_q <= bin_q << rotation_q | bin_q >> (4'd<{ shape.bin_bits }> - rotation_q);
  end
  assign sweep[0] = sweep_q[SWEEP_DELAY-1];
  assign address[0] = address_q;
<%- if shape.spills %>

  <{ name }>_delay #(.CYCLES(SWEEP_DELAY)) spill_delay (.clk(clk), .data_i(spill_i), .data_o(spill[0]));
<%- endif %>

  assign missed[0] = <{ shape.missed_bits }>'d0;
<%- for tally in tallies %>
  assign <{ tally.name }>[0] = -(<{ tally.drain_bits }>'d<{ design.lanes }> << <{ tally.lane_bits - 1 }>);  // less every lane's offset
<%- endfor %>

  genvar n;
  generate
    for (n = 0; n < GROUPS; n = n + 1) begin : groups
      <{ name }>_delay #(.WIDTH(2 * ROOT_BITS + 1)) copy (
        .clk(clk), .data_i({kept[n], window[n]}), .data_o({kept[n+1], window[n+1]})
      );
    end

    for (n = 0; n < LANES; n = n + 1) begin : lanes
      localparam LINK = n<% if shape.spills %> + (SHORTFALL + n) / BANK<% endif %>;

      <{ name }>_lane lane (
        .clk(clk), .rst(rst), .kept_i(kept[n/GROUP+1]), .window_i(window[n/GROUP+1]),
        .first_i(first[n]), .first_o(first[n+1]),
        .claim_i(claim[n]), .claim_o(claim[n+1]),
        .pair_i(pair[n]), .pair_o(pair[n+1]),
        .x_i(x[n]), .y_i(y[n]), .z_i(z[n]), .x_o(x[n+1]), .y_o(y[n+1]), .z_o(z[n+1]),
        .inverted_norm_i(inverted_norm[n]), .inverted_norm_o(inverted_norm[n+1]),
<%- if shape.spills %>
        .spill_i(spill[n]), .spill_o(spill[n+1]),
<%- endif %>
        .sweep_i(sweep[LINK]), .sweep_o(sweep[LINK+1]),
        .address_i(address[LINK]), .address_o(address[LINK+1]),
        .weight_i(weight[n]), .weight_o(weight[n+1]),
<%- for tally in tallies %>
        .<{ tally.name }>_i(<{ tally.name }>[LINK]), .<{ tally.name }>_o(<{ tally.name }>[LINK+1]),
<%- endfor %>
        .missed_i(missed[n]), .missed_o(missed[n+1])
      );
    end
<%- if shape.spills %>

    for (n = 0; n < BANKS; n = n + 1) begin : banks
      localparam LINK = (n + 1) * BANK - SHORTFALL + n;

      <{ name }>_reservoir reservoir (
        .clk(clk), .rst(rst),
        .sweep_i(sweep[LINK]), .sweep_o(sweep[LINK+1]),
        .address_i(address[LINK]), .address_o(address[LINK+1]),
        .sum_i(sum[LINK]), .sum_o(sum[LINK+1])
      );
    end
<%- endif %>
  endgenerate

  localparam SWEPT_DELAY = <{ shape.drain_cycle() - shape.sweep_cycle() - 2 }>;
  reg [SWEPT_DELAY-1:0] swept_q;

  always @(posedge clk) swept_q <= rst ? {SWEPT_DELAY{1'b0}} : {swept_q[SWEPT_DELAY-2:0], sweep[LINKS]};
  assign swept_o = swept_q[SWEPT_DELAY-1];
  assign missed_o = missed[LANES];
<%- for tally in tallies %>
  assign <{ tally.name }>_o = <{ tally.name }>[LINKS];
<%- endfor %>
endmodule
