// Shares a master's AR and R channels among streams. All bursts have ID 0, so they return in order; up to
// 30 are in flight. A beat reaches its stream a cycle after R. It assumes that the stream has room: RREADY is 1.
module <{ name }>_read_port #(
  parameter STREAMS = 2
) (
  input  wire                  clk,
  input  wire                  rst,
  input  wire [STREAMS-1:0]    request_i,
  input  wire [64*STREAMS-1:0] address_i,
  input  wire [8*STREAMS-1:0]  len_i,
  input  wire [STREAMS-1:0]    final_i,
  output wire [STREAMS-1:0]    grant_o,
  output reg  [STREAMS-1:0]    push_o,
  output reg  <{ bus }>  beat_o,
  output reg                   final_o,  // beat_o is the last of its transfer
  output reg                   moved_o,  // a pulse for each beat
  output reg                   error_o,  // and for each SLVERR or DECERR
  output wire                  arvalid,
  input  wire                  arready,
  output wire [63:0]           araddr,
  output wire [7:0]            arlen,
  input  wire                  rvalid,
  input  wire <{ bus }>  rdata,
  input  wire [1:0]            rresp,
  input  wire                  rlast
);
  wire room, granting, oldest_is_final, unused_in_flight;
  wire [STREAMS-1:0] oldest_stream;
  wire unused_exclusive = rresp[0];

  <{ name }>_arbiter #(.STREAMS(STREAMS)) arbiter (
    .clk(clk), .rst(rst), .request_i(request_i), .address_i(address_i), .len_i(len_i), .room_i(room),
    .grant_o(grant_o), .granting_o(granting), .valid_o(arvalid), .ready_i(arready), .address_o(araddr), .len_o(arlen)
  );

  <{ name }>_distributed_fifo #(.WIDTH(STREAMS + 1), .ADDRESS_BITS(5)) in_flight (
    .clk(clk), .rst(rst), .push_i(granting), .data_i({|(grant_o & final_i), grant_o}), .room_o(room),
    .valid_o(unused_in_flight), .ready_i(rvalid && rlast), .data_o({oldest_is_final, oldest_stream})
  );

  always @(posedge clk) begin
    beat_o <= rdata;
    final_o <= rlast && oldest_is_final;
    push_o <= oldest_stream & {STREAMS{rvalid && !rst}};
    moved_o <= rvalid;
    error_o <= rvalid && rresp[1];
  end
endmodule
