// Packs ITEMS items into each word, lowest first; zeros fill a transfer's final word. One item a cycle.
// It assumes take_i only during open_i, and open_i only when no word is waiting or the word is being taken.
module <{ name }>_pack #(
  parameter ITEM_BITS = 8,
  parameter ITEMS = 8
) (
  input  wire                       clk,
  input  wire                       rst,
  input  wire                       open_i,
  input  wire                       take_i,
  input  wire [ITEM_BITS-1:0]       data_i,
  input  wire                       final_i,
  output wire                       full_o,  // word_valid_o, a cycle early
  output reg                        word_valid_o,
  input  wire                       word_ready_i,
  output reg  [ITEMS*ITEM_BITS-1:0] word_o
);
  localparam [ITEMS-1:0] LOWEST = 1;
  localparam [ITEM_BITS-1:0] ZERO = 0;

  reg [ITEMS-1:0] slot_q;  // one-hot: where the next item goes

  wire completes = take_i && (slot_q[ITEMS-1] || final_i);
  wire clear = rst || (word_valid_o && word_ready_i);
  assign full_o = completes || (word_valid_o && !word_ready_i);

  // A slot follows data_i until its item comes. The lowest needs no clearing: every word has an item there.
  integer slot;
  always @(posedge clk) begin
    for (slot = 0; slot < ITEMS; slot = slot + 1)
      if (slot > 0 && clear) word_o[slot*ITEM_BITS +: ITEM_BITS] <= ZERO;
      else if (open_i && slot_q[slot]) word_o[slot*ITEM_BITS +: ITEM_BITS] <= data_i;
    if (rst || completes) slot_q <= LOWEST;
    else if (take_i) slot_q <= slot_q << 1;
    word_valid_o <= full_o && !rst;
  end
endmodule
