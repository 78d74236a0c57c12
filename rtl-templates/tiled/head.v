// Works out, once for all lanes, what <{ name }>_distances wants of a particle. Flags and position come out
// <{ shape::HEAD_LATENCY }> cycles later, the skew a cycle after them, and the norm a cycle after that.
//
// Particles to hold go out two at a time, when the second has come. If their number is odd, the last twin's other
// lane loads whatever follows, and does not pair. It assumes three idle cycles after the last.
module <{ name }>_head (
  input  wire clk,
  input  wire rst,
  input  wire first_i,  // of its command
  input  wire last_i,
  input  wire hold_i,
  input  wire own_i,    // a held particle, sent again to pair with those held before it
  input  wire pair_i,
  input  wire [<{ design.coord_bits - 1 }>:0] x_i, y_i, z_i,
  output wire first_o,
  output wire claim_o,
  output wire load_o,
  output wire pair_o,
  output wire [<{ design.coord_bits - 1 }>:0] x_o, z_o,
  output wire [<{ design.coord_bits }>:0] y_o,
  output reg  [<{ 2 * design.coord_bits - 2 }>:0] skew_o,
  output reg  [<{ 2 * design.coord_bits - 1 }>:0] inverted_norm_o
);
  localparam BITS = <{ design.coord_bits }>;
  localparam HALF = 2 * BITS - 1;
  // Distances do not change when the grid's middle becomes the origin, and signed operands fit the multipliers.
  localparam [BITS-1:0] MIDDLE = {1'b1, {(BITS - 1){1'b0}}};

  wire signed [BITS-1:0] x = x_i ^ MIDDLE, y = y_i ^ MIDDLE, z = z_i ^ MIDDLE;
  reg signed [BITS-1:0] ux_q, uy_q, uz_q, vx_q, vy_q, vz_q;
  reg has_u_q, u_is_first_q, u_is_last_q, has_v_q;
  reg [3:0] sends_v_q;
  wire takes_u = hold_i && !has_u_q;
  wire sends_u = has_u_q && (hold_i || u_is_last_q);

  // The three numbers that go out, the coordinate that is not among them, and the factors that stand for x z.
  reg signed [BITS-1:0] x_q, z_q, other_q, cross_x_q, cross_z_q;
  reg signed [BITS:0] y_q;
  reg [3:0] flags_q;

  always @(posedge clk) begin
    if (takes_u) {ux_q, uy_q, uz_q, u_is_first_q, u_is_last_q} <= {x, y, z, first_i, last_i};
    {vx_q, vy_q, vz_q, has_v_q} <= {x, y, z, hold_i};
    has_u_q <= !rst && (takes_u || (has_u_q && !sends_u));
    sends_v_q <= {sends_v_q[2:0], sends_u};

    if (sends_u) begin
      {x_q, z_q, other_q, cross_x_q, cross_z_q} <= {uy_q, uz_q, ux_q, x, uz_q};
      y_q <= ux_q - x;
      flags_q <= {u_is_first_q, 3'b110};
    end else if (sends_v_q[0]) begin
      {x_q, z_q, other_q, cross_x_q, cross_z_q} <= {vx_q, vy_q, vz_q, vx_q, uz_q};
      y_q <= vz_q - uz_q;
      flags_q <= {1'b0, has_v_q, 2'b00};
    end else begin
      {x_q, z_q, other_q, cross_x_q, cross_z_q} <= {x, z, y, x, z};
      y_q <= {y[BITS-1], y};
      flags_q <= {own_i && first_i, own_i, 1'b0, pair_i};
    end
  end

  <{ name }>_delay #(.WIDTH(3 * BITS + 5), .CYCLES(<{ shape::HEAD_LATENCY - 1 }>)) position (
    .clk(clk), .data_i({flags_q, x_q, y_q, z_q}), .data_o({first_o, claim_o, load_o, pair_o, x_o, y_o, z_o})
  );

  // In the outgoing numbers the norm is x^2 + other^2 + z^2 + 2 (x z + x y). That is also k(u), and with y z for x y, k(v).
  reg signed [HALF:0] xx_q, zz_q, others_q;
  reg signed [HALF-1:0] xy_q, yz_q, cross_q;
  reg [HALF:0] outer_q, inner_q, squares_q;
  reg [HALF-1:0] xy_later_q, yz_later_q, last_term_q;

  always @(posedge clk) begin
    xx_q <= x_q * x_q;
    zz_q <= z_q * z_q;
    others_q <= other_q * other_q;
    xy_q <= x_q * y_q;
    yz_q <= y_q * z_q;
    cross_q <= cross_x_q * cross_z_q;

    outer_q <= xx_q + zz_q;
    inner_q <= others_q + {cross_q, 1'b0};
    {xy_later_q, yz_later_q} <= {xy_q, yz_q};  // the DSPs' output registers, without which a product comes late

    squares_q <= outer_q + inner_q;
    last_term_q <= sends_v_q[3] ? yz_later_q : xy_later_q;
    skew_o <= xy_later_q - yz_later_q;

    inverted_norm_o <= ~(squares_q + {last_term_q, 1'b0});
  end
endmodule
