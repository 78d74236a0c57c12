// Writes the stream <{ s.stream.name }>: <{ s.stream.item_bits }>-bit items, through a buffer of <{ s.words() }> x <{ s.word_bits() }> bits, with AWLEN up to <{ s.burst_beats() - 1 }>.
// A burst is requested only when the buffer holds all of it. It assumes start_i only during idle_o.
<%- if s.stream.slack > 0 %>
// valid_i is a push, allowed up to <{ s.stream.slack }> cycles after ready_o, and from 3 cycles after start_i.
<%- endif %>
module <{ name }>_<{ s.stream.name }>_writer (
<% include "common/stream_ports.v" %>
  output wire <{ self::column(*width) }> beat_o,
  input  wire          pop_i,
  input  wire          stored_i,
  input  wire          valid_i,
  output wire          ready_o,
  input  wire <{ self::column(*s.stream.item_bits) }> data_i
);
<%- let full = s.full_wire() %>
  wire empty, room, <{ full }>, word_valid, word_ready, held_valid, held_ready;
  wire [<{ s.word_bits() - 1 }>:0] word, held;

<%- if s.stream.slack > 0 %>
<% include "common/writer_push.v" %>
<%- else %>
<% include "common/writer_handshake.v" %>
<%- endif %>
<% if s.storage() == Storage::Registers %>
  // No FIFO: a word waits for the port in the register in which it was packed.
  reg credited_q;
  wire credit = word_valid && !credited_q;
  assign {room, word_ready, held_valid, held} = {!full, held_ready, word_valid, word};
  always @(posedge clk) credited_q <= word_valid && !word_ready;
<%- else %>
  wire credit = word_valid;
  assign word_ready = 1'b1;
  <{ name }>_<{ s.storage().style() }>_fifo #(.WIDTH(<{ s.word_bits() }>), .ADDRESS_BITS(<{ s.words().ilog2() }>), .MARGIN_BITS(<{ s.margin_words().ilog2() }>)) buffer (
    .clk(clk), .rst(rst), .push_i(word_valid), .data_i(word), .room_o(room),
    .valid_o(held_valid), .ready_i(held_ready), .data_o(held)
  );
<%- endif %>

  // The port pops without asking: a beat is here before its burst can be granted.
<%- if s.is_wide() %>
  wire unused_beat_valid, unused_beat_final;
  <{ name }>_split #(.ITEM_BITS(<{ width }>), .INDEX_BITS(<{ s.index_bits() }>)) beats (
    .clk(clk), .rst(rst), .start_i(1'b0), .count_i(<{ s.index_bits() }>'d0),
    .word_valid_i(held_valid), .word_ready_o(held_ready), .word_i(held), .word_final_i(1'b0),
    .valid_o(unused_beat_valid), .ready_i(pop_i), .data_o(beat_o), .final_o(unused_beat_final)
  );
<%- else %>
  wire unused_beat_valid = held_valid;
  assign {held_ready, beat_o} = {pop_i, held};
<%- endif %>

<% include "common/stream_bursts.v" %>

  always @(posedge clk)
    idle_o <= rst || empty || stored_i || (idle_o && !start_i);
endmodule
