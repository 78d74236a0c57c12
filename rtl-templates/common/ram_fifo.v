// A first-word-fall-through FIFO of 2**ADDRESS_BITS words in <{ storage.style() }> RAM, with a registered output.
// One word a cycle in and out. A word pushed into an empty FIFO is offered <% if storage == Storage::Block %>three<% else %>two<% endif %> cycles later.
// It assumes that no push overflows it; room_o says that 2**MARGIN_BITS places were free a cycle ago.
module <{ name }>_<{ storage.style() }>_fifo #(
  parameter WIDTH = 8,
  parameter ADDRESS_BITS = 4,
  parameter MARGIN_BITS = 2
) (
  input  wire             clk,
  input  wire             rst,
  input  wire             push_i,
  input  wire [WIDTH-1:0] data_i,
  output reg              room_o,
  output reg              valid_o,
  input  wire             ready_i,
  output reg  [WIDTH-1:0] data_o
);
  // No word is read in the cycle in which it is written.
  (* ram_style = "<{ storage.style() }>", no_rw_check *)
  reg [WIDTH-1:0] words [0:(1 << ADDRESS_BITS)-1];
  reg [ADDRESS_BITS-1:0] head_q, tail_q;
  reg [ADDRESS_BITS:0] level_q;  // words in the RAM, less one: the sign says empty

  wire empty = level_q[ADDRESS_BITS];
  wire advance = !valid_o || ready_i;
<%- if storage == Storage::Block %>
  // The RAM's own read register; data_o is its output register.
  reg [WIDTH-1:0] word_q;
  reg word_valid_q;
  wire refill = !word_valid_q || advance;
  wire fetch = refill && !empty;

  always @(posedge clk) begin
    if (refill) word_q <= words[head_q];
    if (advance) data_o <= word_q;
    if (refill) word_valid_q <= !empty;
    if (advance) valid_o <= word_valid_q;
    if (rst) begin
      word_valid_q <= 1'b0;
      valid_o <= 1'b0;
    end
  end
<%- else %>
  wire fetch = advance && !empty;

  always @(posedge clk) begin
    if (advance) data_o <= words[head_q];
    if (advance) valid_o <= !empty;
    if (rst) valid_o <= 1'b0;
  end
<%- endif %>

  always @(posedge clk) begin
    if (push_i) words[tail_q] <= data_i;
    if (push_i) tail_q <= tail_q + 1'b1;
    if (fetch) head_q <= head_q + 1'b1;
    if (push_i != fetch) level_q <= level_q + {{ADDRESS_BITS{!push_i}}, 1'b1};
    room_o <= empty || !(&level_q[ADDRESS_BITS-1:MARGIN_BITS]);
    if (rst) begin
      head_q <= {ADDRESS_BITS{1'b0}};
      tail_q <= {ADDRESS_BITS{1'b0}};
      level_q <= {(ADDRESS_BITS + 1){1'b1}};
      room_o <= 1'b0;
    end
  end
endmodule
