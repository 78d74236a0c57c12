// Calls for a target's <{ shape.words }> <% if shape.words == 1 %>word<% else %>words<% endif %> of marks once every section has queued its own, and the stream has room for them.
// room_o says that the sections' queues can take one more target, beside all those that are on their way.
module <{ name }>_collector (
  input  wire clk,
  input  wire running_i,
  input  wire ended_i,   // a target's end has entered the chain
  input  wire queued_i,  // one has left it
  input  wire room_i,
  output reg  room_o,
  output reg  turn_o,    // with a target's first word, which the first section fills in
  output reg  valid_o
);
  localparam BITS = <{ shape.queue_targets().ilog2() }>;

  reg [BITS-1:0] owed_q;  // targets that have entered the chain and are not yet called for
  reg [BITS:0] waiting_q;  // those of them that have left it, less one: the sign says none
  reg [<{ shape.word_index_bits() - 1 }>:0] word_q;
  reg queued_q;
  wire begins = !waiting_q[BITS] && room_i && !valid_o;

  always @(posedge clk) begin
    queued_q <= queued_i;
    if (ended_i != turn_o) owed_q <= owed_q + {{(BITS - 1){turn_o}}, 1'b1};
    if (queued_q != turn_o) waiting_q <= waiting_q + {{BITS{turn_o}}, 1'b1};
    room_o <= !(&owed_q[BITS-1:<{ QUEUE_MARGIN.ilog2() }>]);
    turn_o <= begins;
    valid_o <= begins || (valid_o && word_q != <{ shape.word_index_bits() }>'d<{ shape.words - 1 }>);
    word_q <= valid_o ? word_q + 1'b1 : <{ shape.word_index_bits() }>'d0;
    if (!running_i) {owed_q, waiting_q, turn_o, valid_o} <= {{BITS{1'b0}}, {(BITS + 1){1'b1}}, 2'd0};
  end
endmodule
