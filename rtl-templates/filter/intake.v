// Checks the targets' bytes, and queues them so that no ready signal runs from the chain to the bus.
// While open_i is high it follows the last byte with one more entry, which has stop_o set and no letter.
module <{ name }>_intake (
  input  wire clk,
  input  wire rst,
  input  wire start_i,
  input  wire open_i,
  input  wire idle_i,
  input  wire valid_i,
  output wire ready_o,
  input  wire [7:0] byte_i,
  output reg  bad_letter_o,
  output reg  unfinished_o,  // the latest byte is no end mark
  output wire valid_o,
  input  wire ready_i,
  output wire stop_o,
  output wire end_o,
  output wire [4:0] letter_o
);
  reg taken_q, stops_q, has_stopped_q;
  reg [7:0] byte_q;
  wire is_end = &byte_q;

  always @(posedge clk) begin
    {taken_q, byte_q} <= {valid_i && ready_o, byte_i};
    stops_q <= open_i && idle_i && ready_o && !stops_q && !has_stopped_q;
    has_stopped_q <= open_i && (has_stopped_q || stops_q);
    if (taken_q && !is_end && byte_q >= 8'd<{ SETTINGS_LINE }>) bad_letter_o <= 1'b1;
    if (taken_q) unfinished_o <= !is_end;
    if (start_i) {bad_letter_o, unfinished_o} <= 2'd0;
    if (rst) {taken_q, stops_q} <= 2'd0;
  end

  <{ name }>_distributed_fifo #(.WIDTH(7), .ADDRESS_BITS(4), .MARGIN_BITS(2)) queue (
    .clk(clk), .rst(rst), .push_i(taken_q || stops_q), .data_i({stops_q, taken_q && is_end, byte_q[4:0]}), .room_o(ready_o),
    .valid_o(valid_o), .ready_i(ready_i), .data_o({stop_o, end_o, letter_o}));
endmodule
