// Whether a_i > b_i in two or three bits, or they are equal and the bits below said so. With FIRST, there are none below.
// As a module of its own this is one LUT, or two for seven inputs. Left to itself, synthesis takes about twice as many.
(* keep_hierarchy = "yes" *)
module <{ name }>_compare #(
  parameter BITS = 3,
  parameter FIRST = 1
) (
  input  wire [BITS-1:0] a_i, b_i,
  input  wire below_i,
  output reg  greater_o
);
  integer i;

  always @* begin
    greater_o = FIRST == 0 && below_i;
    for (i = 0; i < BITS; i = i + 1) greater_o = (a_i[i] && !b_i[i]) || ((a_i[i] || !b_i[i]) && greater_o);
  end
endmodule

// Whether a_i > b_i, for unsigned scores of 5 bits or more: three bits first, and then two at a time.
module <{ name }>_greater #(
  parameter BITS = <{ bits }>
) (
  input  wire [BITS-1:0] a_i, b_i,
  output wire greater_o
);
  localparam STAGES = (BITS - 1) / 2;

  genvar k;
  generate
    for (k = 0; k < STAGES; k = k + 1) begin : g_stage
      localparam LOW = k == 0 ? 0 : 2 * k + 1;
      localparam HIGH = k == STAGES - 1 ? BITS - 1 : 2 * k + 2;
      wire below, greater;
      if (k == 0) begin : g_first
        assign below = 1'b0;
      end else begin : g_later
        assign below = g_stage[k-1].greater;
      end
      <{ name }>_compare #(.BITS(HIGH - LOW + 1), .FIRST(k == 0)) compare (
        .a_i(a_i[HIGH:LOW]), .b_i(b_i[HIGH:LOW]), .below_i(below), .greater_o(greater));
    end
  endgenerate

  assign greater_o = g_stage[STAGES-1].greater;
endmodule
