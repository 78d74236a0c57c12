// Checks that no pair falls outside its window, with one distance for each particle in place of one for each pair.
// If the held particles are at most `radius` whole bins from the centre and a passing one is d, its pairs lie in the
// bins d - radius - 1 to d + radius + 1. It assumes an idle cycle between the last held particle and the next.
module <{ name }>_gauge (
  input  wire clk,
  input  wire start_i,
  input  wire first_i,
  input  wire hold_i,
  input  wire pair_i,
  input  wire [<{ design.coord_bits - 1 }>:0] x_i, y_i, z_i,
  input  wire [<{ design.coord_bits - 1 }>:0] centre_x_i, centre_y_i, centre_z_i,
  input  wire [<{ shape.bin_bits - 1 }>:0] low_i, high_i,
  output reg  outside_o  // since start_i
);
  localparam BITS = <{ design.coord_bits }>;
  localparam BIN_BITS = <{ shape.bin_bits }>;
  localparam LATENCY = <{ shape.gauge_latency() }>;

  reg signed [BITS:0] dx_q, dy_q, dz_q;
  reg signed [2*BITS+1:0] xx_q, yy_q, zz_q;
  reg [2*BITS+1:0] planar_q, axial_q, inverted_q;
  reg [BIN_BITS:0] radius_q;
  reg [BIN_BITS+1:0] least_q, most_q;  // the distance must lie between them
  reg [BIN_BITS:0] distance_q;
  reg [LATENCY:0] pairs_q;
  reg from_zero_q;
  wire [BIN_BITS:0] distance;
  wire [BIN_BITS-1:0] low, high;
  wire first, hold;
  wire unused_fraction = &inverted_q;

  <{ name }>_root #(.ROOT_BITS(BIN_BITS + 1), .REGISTERED(<{ shape.bin_bits + 1 }>'b<{ "{:b}"|format(root::registers(shape.bin_bits + 1)) }>)) square_root (
    .clk(clk), .inverted_i(inverted_q[2*BITS+1-:2*BIN_BITS+2]), .root_o(distance)
  );
  <{ name }>_delay #(.WIDTH(2 * BIN_BITS + 2), .CYCLES(LATENCY)) window (
    .clk(clk), .data_i({first_i, hold_i, low_i, high_i}), .data_o({first, hold, low, high})
  );

  wire is_too_near = !from_zero_q && {1'b0, distance_q} <= least_q;
  wire is_too_far = most_q[BIN_BITS+1] || distance_q >= most_q[BIN_BITS:0];

  always @(posedge clk) begin
    dx_q <= {1'b0, x_i} - {1'b0, centre_x_i};
    dy_q <= {1'b0, y_i} - {1'b0, centre_y_i};
    dz_q <= {1'b0, z_i} - {1'b0, centre_z_i};
    xx_q <= dx_q * dx_q;
    yy_q <= dy_q * dy_q;
    zz_q <= dz_q * dz_q;
    planar_q <= xx_q + yy_q;
    axial_q <= zz_q;
    inverted_q <= ~(planar_q + axial_q);

    if (hold && (first || distance > radius_q)) radius_q <= distance;
    least_q <= {2'b00, low} + {1'b0, radius_q};
    most_q <= {2'b00, high} - {1'b0, radius_q};
    from_zero_q <= low == {BIN_BITS{1'b0}};
    distance_q <= distance;

    // What a job that was reset has left in the pipeline does not count.
    pairs_q <= start_i ? {(LATENCY + 1){1'b0}} : {pairs_q[LATENCY-1:0], pair_i};
    outside_o <= !start_i && (outside_o || (pairs_q[LATENCY] && (is_too_near || is_too_far)));
  end
endmodule
