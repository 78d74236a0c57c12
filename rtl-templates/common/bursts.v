// Cuts a transfer into bursts. Memory is seen as aligned blocks of 2**BURST_SHIFT beats, at most 4 KiB each, and a
// burst is the part of the transfer in one block. It is requested once there is a credit for each of its beats:
// a free place in the buffer for a read, a beat that waits there for a write.
// The first request comes 5 cycles after start_i, and each further one 3 cycles after a grant.
// It assumes start_i only after the last grant or empty_o, and grant_i only during request_o.
module <{ name }>_bursts #(
  parameter SIZE_BITS = 32,   // more than UNIT_SHIFT + BURST_SHIFT
  parameter UNIT_SHIFT = 0,   // a beat holds 2**UNIT_SHIFT units of size_i
  parameter BEAT_SHIFT = 6,   // and 2**BEAT_SHIFT bytes
  parameter BURST_SHIFT = 6,
  parameter CREDIT_BITS = 8,  // more than BURST_SHIFT
  parameter [CREDIT_BITS-1:0] FIRST_CREDIT = 0,
  parameter [CREDIT_BITS-1:0] CREDIT = 1  // beats for each credit_i
) (
  input  wire                 clk,
  input  wire                 rst,
  input  wire                 start_i,
  input  wire [63:0]          address_i,
  input  wire [SIZE_BITS-1:0] size_i,
  output wire                 empty_o,    // pulse: the size was 0
  input  wire                 credit_i,
  output reg                  request_o,
  input  wire                 grant_i,
  output wire [63:0]          address_o,
  output wire [7:0]           len_o,      // beats, less one
  output wire                 final_o     // the transfer ends with this burst
);
  localparam BLOCK_SHIFT = BEAT_SHIFT + BURST_SHIFT;
  localparam [BURST_SHIFT:0] BURST = 1 << BURST_SHIFT;
  localparam [BURST_SHIFT:0] TOP_BEAT = BURST - 1'b1;

  // The steps to a request, one-hot.
  reg negating_q, placing_q, measuring_q, waiting_q;

  // The block's number is counted in two halves, the upper a cycle late.
  reg [31:BLOCK_SHIFT] block_low_q;
  reg [63:32] block_high_q;
  reg block_carry_q;
  reg [BURST_SHIFT:0] first_beat_q, len_q;

  // From the transfer's end to the block's end, in units. Counting up from ~size needs no inverters and no
  // comparator: + 1 gives -size, then each burst adds the units up to its block's end.
  reg [SIZE_BITS:0] beyond_q;
  reg [SIZE_BITS:0] step_q;

  reg [CREDIT_BITS-1:0] credits_q;
  reg credit_q;

  wire [63:0] address = {address_i[63:6], 6'd0};
  wire unused_address = &{address_i[5:0], address[BEAT_SHIFT-1:0]};
  wire [32:BLOCK_SHIFT] next_block = {1'b0, block_low_q} + 1'b1;
  wire [BURST_SHIFT:0] step_beats = negating_q ? BURST - first_beat_q : BURST;
  wire [BURST_SHIFT:0] last_beat = final_o ? ~beyond_q[UNIT_SHIFT +: BURST_SHIFT+1] : TOP_BEAT;
  wire [CREDIT_BITS-1:0] len = {{(CREDIT_BITS - BURST_SHIFT - 1){1'b0}}, len_q};
  wire [CREDIT_BITS-1:0] minus_beats = grant_i ? ~len : {CREDIT_BITS{1'b0}};
  wire affordable = credits_q > len;

  assign final_o = !beyond_q[SIZE_BITS];
  assign empty_o = placing_q && final_o;
  assign len_o = {{(7 - BURST_SHIFT){1'b0}}, len_q};
  assign address_o = {block_high_q, block_low_q, {BLOCK_SHIFT{1'b0}}}
                   | {{(63 - BLOCK_SHIFT){1'b0}}, first_beat_q, {BEAT_SHIFT{1'b0}}};

  always @(posedge clk) begin
    if (negating_q || placing_q || grant_i) beyond_q <= beyond_q + step_q;
    step_q <= {{(SIZE_BITS - BURST_SHIFT){1'b0}}, step_beats} << UNIT_SHIFT;
    if (measuring_q) len_q <= (last_beat - first_beat_q) & TOP_BEAT;
    if (block_carry_q) block_high_q <= block_high_q + 1'b1;
    block_carry_q <= grant_i && next_block[32];
    if (grant_i) begin
      block_low_q <= next_block[31:BLOCK_SHIFT];
      first_beat_q <= {(BURST_SHIFT + 1){1'b0}};
    end
    if (start_i) begin
      {block_high_q, block_low_q} <= address[63:BLOCK_SHIFT];
      first_beat_q <= address[BLOCK_SHIFT:BEAT_SHIFT] & TOP_BEAT;
      beyond_q <= ~{1'b0, size_i};
      step_q <= {{SIZE_BITS{1'b0}}, 1'b1};
    end
  end

  always @(posedge clk) begin
    negating_q <= start_i;
    placing_q <= negating_q;
    measuring_q <= (placing_q || grant_i) && !final_o;
    waiting_q <= measuring_q || (waiting_q && !affordable);
    request_o <= (waiting_q && affordable) || (request_o && !grant_i);
    credit_q <= credit_i;
    credits_q <= credits_q + minus_beats + (credit_q ? CREDIT : {CREDIT_BITS{1'b0}});
    if (rst) begin
      {negating_q, placing_q, measuring_q, waiting_q, request_o, credit_q} <= 6'd0;
      credits_q <= FIRST_CREDIT;
    end
  end
endmodule
