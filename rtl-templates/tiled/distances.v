// The squared distances, inverted, from a passing particle to the two that it holds. Those are p = (x, y, z), u and v.
// The latency is <{ shape::DISTANCE_LATENCY }>, and results are modulo 2^(2 BITS). Three multipliers do the work of six:
//
//   A = (x + u.y)(y + u.x - v.x)     B = (x + u.z)(z + v.x)     C = (y + v.z - u.z)(z + v.y)
//   |p - u|^2 = norm + k(u) - 2 (A + B)                         norm = |p|^2 + 2x(y + z)
//   |p - v|^2 = norm + k(v) - 2 (B + C + skew)                  skew = xy - yz
//   k(u) = |u|^2 + 2 (u.z v.x + u.y (u.x - v.x))                k(v) = |v|^2 + 2 (u.z v.x + v.y (v.z - u.z))
//
// The _head module works out norm, skew and k. skew_i follows its particle by a cycle, and the norm by two.
// With load_i, and in the cycle after, the inputs are what is to be held: (u.y, u.x - v.x, u.z) with k(u) as the
// norm, and then (v.x, v.z - u.z, v.y) with k(v). It assumes an idle cycle before the next particle.
module <{ name }>_distances #(
  parameter BITS = <{ design.coord_bits }>
) (
  input  wire                   clk,
  input  wire                   load_i,
  input  wire signed [BITS-1:0] x_i,
  input  wire signed [BITS:0]   y_i,
  input  wire signed [BITS-1:0] z_i,
  input  wire [2*BITS-2:0]      skew_i,
  input  wire [2*BITS-1:0]      inverted_norm_i,
  output wire [2*BITS-1:0]      inverted_u_o,
  output wire [2*BITS-1:0]      inverted_v_o
);
  // The products come doubled, so the sums are of halves, and the lowest bits go their own way.
  localparam HALF = 2 * BITS - 1;

  reg [3:1] loaded_q;
  reg signed [BITS-1:0] uy_q, uz_q, vx_q, vy_q;
  reg signed [BITS:0] ux_vx_q, vz_uz_q;
  reg [2*BITS-1:0] inverted_ku_q, inverted_kv_q;

  reg signed [BITS:0] ax_q, bx_q, bz_q, cz_q;
  reg signed [BITS+1:0] ay_q, cy_q;
  reg signed [HALF-1:0] a_q, b_q, c_q, rest_q, a_sum_q, b_sum_q, c_sum_q;
  reg [HALF-1:0] half_u_q, half_v_q;
  reg norm_bit_q, ku_bit_q, kv_bit_q, bit_u_q, bit_v_q;

  always @(posedge clk) begin
    loaded_q <= {loaded_q[2:1], load_i};
    if (load_i) {uy_q, ux_vx_q, uz_q} <= {x_i, y_i, z_i};
    if (loaded_q[1]) {vx_q, vz_uz_q, vy_q} <= {x_i, y_i, z_i};
    if (loaded_q[2]) inverted_ku_q <= inverted_norm_i;
    if (loaded_q[3]) inverted_kv_q <= inverted_norm_i;

    ax_q <= x_i + uy_q;
    ay_q <= y_i + ux_vx_q;
    bx_q <= x_i + uz_q;
    bz_q <= z_i + vx_q;
    cy_q <= y_i + vz_uz_q;
    cz_q <= z_i + vy_q;

    a_q <= ay_q * ax_q;
    b_q <= bx_q * bz_q;
    c_q <= cy_q * cz_q;
    rest_q <= skew_i + inverted_kv_q[HALF:1];

    a_sum_q <= a_q + $signed(inverted_ku_q[HALF:1]);
    b_sum_q <= b_q + $signed(inverted_norm_i[HALF:1]);
    c_sum_q <= c_q + rest_q;
    {norm_bit_q, ku_bit_q, kv_bit_q} <= {inverted_norm_i[0], inverted_ku_q[0], inverted_kv_q[0]};

    // ~(norm + k) = ~norm + ~k + 1.
    {half_u_q, bit_u_q} <= {b_sum_q, norm_bit_q} + {a_sum_q, ku_bit_q} + 1'b1;
    {half_v_q, bit_v_q} <= {b_sum_q, norm_bit_q} + {c_sum_q, kv_bit_q} + 1'b1;
  end

  assign {inverted_u_o, inverted_v_o} = {half_u_q, bit_u_q, half_v_q, bit_v_q};
endmodule
