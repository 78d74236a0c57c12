// The squared distance, inverted, between the particle that it holds and the one that passes, <{ shape::DISTANCE_LATENCY }> cycles later.
// With hold_i it takes the passing particle as its own.
//
// Two multipliers do the work of three (Winograd's inner product). With norm(p) = (p.x + p.y)^2 + p.z^2,
//   |a - b|^2 = norm(a) + norm(b) - 2 ((a.x + b.y)(a.y + b.x) + a.z b.z),
// and each particle brings its norm along, inverted.
module <{ name }>_distance #(
  parameter BITS = <{ design.coord_bits }>
) (
  input  wire                   clk,
  input  wire                   hold_i,
  input  wire signed [BITS-1:0] x_i,
  input  wire signed [BITS-1:0] y_i,
  input  wire signed [BITS-1:0] z_i,
  input  wire [2*BITS:0]        inverted_norm_i,
  output wire [2*BITS+1:0]      inverted_o
);
  reg signed [BITS-1:0] held_x_q, held_y_q, held_z_q;
  reg [2*BITS:0] held_inverted_norm_q;
  reg signed [BITS:0] xy_q, yx_q;
  reg signed [2*BITS-1:0] axial_q;
  reg signed [2*BITS:0] planar_q, partial_q, half_q;
  reg [2*BITS+1:0] norms_q;  // -norm(a) - norm(b) - 1
  reg [1:0] odd_q;           // its lowest bit, which the doubled products leave alone

  always @(posedge clk) begin
    if (hold_i) {held_x_q, held_y_q, held_z_q, held_inverted_norm_q} <= {x_i, y_i, z_i, inverted_norm_i};

    xy_q <= held_x_q + y_i;
    yx_q <= held_y_q + x_i;
    axial_q <= held_z_q * z_i;
    norms_q <= {1'b1, inverted_norm_i} - {1'b0, ~held_inverted_norm_q};

    planar_q <= xy_q * yx_q;
    partial_q <= $signed({axial_q[2*BITS-1], axial_q}) + $signed(norms_q[2*BITS+1:1]);

    half_q <= planar_q + partial_q;
    odd_q <= {odd_q[0], norms_q[0]};
  end

  assign inverted_o = {half_q, odd_q[1]};
endmodule
