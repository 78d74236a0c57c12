// Drives an AR or AW channel with the streams' bursts, in turn. At most one burst every 3 cycles.
// grant_o is a one-hot pulse, a cycle before valid_o rises. It assumes that a request holds until its grant.
module <{ name }>_arbiter #(
  parameter STREAMS = 2
) (
  input  wire                  clk,
  input  wire                  rst,
  input  wire [STREAMS-1:0]    request_i,
  input  wire [64*STREAMS-1:0] address_i,
  input  wire [8*STREAMS-1:0]  len_i,
  input  wire                  room_i,      // the port can keep track of one more burst
  output reg  [STREAMS-1:0]    grant_o,
  output reg                   granting_o,  // any bit of grant_o
  output reg                   valid_o,
  input  wire                  ready_i,
  output reg  [63:0]           address_o,
  output reg  [7:0]            len_o
);
  localparam [STREAMS-1:0] FIRST = 1;

  reg [STREAMS-1:0] turn_q;

  wire free = room_i && !granting_o && !valid_o;
  wire [STREAMS-1:0] chosen = request_i & turn_q;

  integer stream;
  always @(posedge clk) begin
    if (free || !(|chosen)) turn_q <= (turn_q << 1) | (turn_q >> (STREAMS - 1));
    grant_o <= chosen & {STREAMS{free}};
    granting_o <= free && |chosen;
    valid_o <= granting_o || (valid_o && !ready_i);
    if (granting_o)
      for (stream = 0; stream < STREAMS; stream = stream + 1)
        if (stream == 0 || grant_o[stream]) begin
          address_o <= address_i[64*stream +: 64];
          len_o <= len_i[8*stream +: 8];
        end
    if (rst) begin
      turn_q <= FIRST;
      grant_o <= {STREAMS{1'b0}};
      {granting_o, valid_o} <= 2'd0;
      address_o <= 64'd0;
      len_o <= 8'd0;
    end
  end
endmodule
