// Shares a master's AW, W and B channels among streams. All bursts have ID 0; up to 30 await their response.
// AW runs one burst ahead of W, so that bursts of 8 beats or more follow each other without a gap.
// It assumes that a stream holds all beats of a burst before it requests it. BREADY is 1.
module <{ name }>_write_port #(
  parameter STREAMS = 2
) (
  input  wire                  clk,
  input  wire                  rst,
  input  wire [STREAMS-1:0]    request_i,
  input  wire [64*STREAMS-1:0] address_i,
  input  wire [8*STREAMS-1:0]  len_i,
  input  wire [STREAMS-1:0]    final_i,
  output wire [STREAMS-1:0]    grant_o,
  input  wire [<{ width }>*STREAMS-1:0] beat_i,
  output wire [STREAMS-1:0]    pop_o,
  output reg  [STREAMS-1:0]    stored_o,  // pulse: the response to a transfer's final burst came
  output reg                   moved_o,   // a pulse for each beat
  output reg                   error_o,   // and for each SLVERR or DECERR
  output wire                  awvalid,
  input  wire                  awready,
  output wire [63:0]           awaddr,
  output wire [7:0]            awlen,
  output reg                   wvalid,
  input  wire                  wready,
  output reg  <{ bus }>  wdata,
  output reg                   wlast,
  input  wire                  bvalid,
  input  wire [1:0]            bresp
);
  // One-hot or zero: whose burst is being sent, and whose is next. The next one's length waits in awlen.
  reg [STREAMS-1:0] source_q, next_source_q;
  reg sending_q, last_q;
  reg [5:0] beats_left_q;

  wire room, granting, unused_in_flight;
  wire [STREAMS-1:0] oldest_ends;
  wire unused_exclusive = bresp[0];
  wire advance = !wvalid || wready;
  assign pop_o = source_q & {STREAMS{advance}};

  <{ name }>_arbiter #(.STREAMS(STREAMS)) arbiter (
    .clk(clk), .rst(rst), .request_i(request_i), .address_i(address_i), .len_i(len_i),
    .room_i(room && !(|next_source_q)), .grant_o(grant_o), .granting_o(granting),
    .valid_o(awvalid), .ready_i(awready), .address_o(awaddr), .len_o(awlen)
  );

  <{ name }>_distributed_fifo #(.WIDTH(STREAMS), .ADDRESS_BITS(5)) in_flight (
    .clk(clk), .rst(rst), .push_i(granting), .data_i(grant_o & final_i), .room_o(room),
    .valid_o(unused_in_flight), .ready_i(bvalid), .data_o(oldest_ends)
  );

  always @(posedge clk) begin
    if (!sending_q || (advance && last_q)) begin
      source_q <= next_source_q;
      sending_q <= |next_source_q;
      beats_left_q <= awlen[5:0];
      last_q <= awlen[5:0] == 6'd0;
      next_source_q <= grant_o;
    end else begin
      if (advance) beats_left_q <= beats_left_q - 1'b1;
      if (advance) last_q <= beats_left_q == 6'd1;
      next_source_q <= next_source_q | grant_o;
    end
    if (rst) begin
      source_q <= {STREAMS{1'b0}};
      next_source_q <= {STREAMS{1'b0}};
      sending_q <= 1'b0;
    end
  end

  integer stream;
  always @(posedge clk) begin
    if (advance) wvalid <= sending_q;
    if (advance && sending_q) begin
      wlast <= last_q;
      for (stream = 0; stream < STREAMS; stream = stream + 1)
        if (stream == 0 || source_q[stream]) wdata <= beat_i[<{ width }>*stream +: <{ width }>];
    end
    stored_o <= oldest_ends & {STREAMS{bvalid}};
    moved_o <= wvalid && wready;
    error_o <= bvalid && bresp[1];
    if (rst) begin
      {wvalid, wlast} <= 2'd0;
      wdata <= <{ width }>'d0;
    end
  end
endmodule
