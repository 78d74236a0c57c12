// Up to <{ SEGMENT_PES }> PEs, and the ring of block RAM that keeps their directions. Nothing stalls.
// A PE takes the broadcast letter as load_i passes it, unless the query has ended further left.
// The ring writes a word of directions in every cycle, and moves on if the flow's live bit is high.
// PE j sees a row j cycles after PE 0, so its direction for that row lies j words later.
module <{ name }>_segment #(
  parameter PES = <{ SEGMENT_PES }>
) (
  input  wire clk,
  input  wire [<{ s.column_bits - 1 }>:0] column_i,  // of the first PE
  input  wire [<{ w.letter_bits - 1 }>:0] query_i,  // a cycle before the PEs see it
  input  wire [<{ s.flow_bits - 1 }>:0] flow_i,  // {rewind, live, load, the query has ended, target, clear, link, summary}
  output wire [<{ s.flow_bits - 1 }>:0] flow_o,
  input  wire [<{ w.row_bits - 1 }>:0] address_i,
  input  wire [<{ s.column_bits - 1 }>:0] wanted_i,  // the column to read, a cycle after address_i
  output reg  [<{ w.direction_bits - 1 }>:0] direction_o  // three cycles after address_i; 0 if the column is another segment's
);
  /* verilator no_inline_module */  // all segments then share their C++
  localparam BITS = <{ w.direction_bits }>;

  wire [<{ w.letter_bits - 1 }>:0] broadcast;
  wire [<{ w.letter_bits - 1 }>:0] target [0:PES];
  wire [<{ w.link_bits() - 1 }>:0] link [0:PES];
  wire [<{ w.summary_bits() - 1 }>:0] summary [0:PES];
  wire clear [0:PES];
  wire ended [0:PES];
  wire [<{ SEGMENT_PES }>*BITS-1:0] directions;
  wire rewind, live_now, load_now;
  reg rewind_q;
  reg [PES-1:0] live_q, load_q;
  wire [PES:0] live = {live_q, live_now}, load = {load_q, load_now};

  assign {rewind, live_now, load_now, ended[0], target[0], clear[0], link[0], summary[0]} = flow_i;
  assign flow_o = {rewind_q, live[PES], load[PES], ended[PES], target[PES], clear[PES], link[PES], summary[PES]};

  always @(posedge clk) {rewind_q, live_q, load_q} <= {rewind, live[PES-1:0], load[PES-1:0]};

  genvar j;
  generate
    for (j = 0; j < <{ w.letter_bits }>; j = j + 1) begin : g_broadcast  // here the relays fan out the query letter, not an enable
      <{ name }>_relay relay (.clk(clk), .d_i(query_i[j]), .q_o(broadcast[j]));
    end
    for (j = 0; j < PES; j = j + 1) begin : g_pe
      wire [<{ w.letter_bits - 1 }>:0] letter;
      assign ended[j+1] = &letter;
<%- if w.local %>
      localparam [<{ w.column_bits - 1 }>:0] OFFSET = j;
      <{ name }>_pe #(.ANCHOR((j + 1) % <{ s.anchored_pes }> == 0)) pe (
        .column_i(column_i[<{ w.column_bits - 1 }>:0] | OFFSET),
<%- else %>
      <{ name }>_pe pe (
<%- endif %>
        .clk(clk), .advance_i(1'b1), .load_i(load[j]),<% if w.has_corner() %> .corner_i(j == 0 && column_i == 0),<% endif %>
        .query_i(ended[j] ? <{ self.no_letter() }> : broadcast), .query_o(letter), .target_i(target[j]), .target_o(target[j+1]),
        .clear_i(clear[j]), .clear_o(clear[j+1]), .link_i(link[j]), .link_o(link[j+1]),
        .summary_i(summary[j]), .summary_o(summary[j+1]), .direction_o(directions[BITS*j +: BITS]));
    end
    if (PES < <{ SEGMENT_PES }>) begin : g_absent
      assign directions[<{ SEGMENT_PES }>*BITS-1:PES*BITS] = 0;
    end
  endgenerate

  // Only the walker's guesses, which it drops, ever read the word that is being written.
  (* ram_style = "block", no_rw_check *)
  reg [<{ SEGMENT_PES }>*BITS-1:0] ring [0:<{ s.ring - 1 }>];
  reg [<{ w.row_bits - 1 }>:0] head_q;
  reg [<{ SEGMENT_PES }>*BITS-1:0] read_q, word_q;
  reg [2:0] pe_q;
  reg is_wanted_q;

  always @(posedge clk) begin
    ring[head_q] <= directions;
    if (rewind_q) head_q <= <{ w.row_bits }>'d0;
    else if (live_now) head_q <= head_q + 1'b1;

    read_q <= ring[address_i];
    {word_q, pe_q, is_wanted_q} <= {read_q, wanted_i[2:0], wanted_i >> 3 == column_i >> 3};
    direction_o <= is_wanted_q ? word_q[BITS*pe_q +: BITS] : {BITS{1'b0}};
  end
endmodule
