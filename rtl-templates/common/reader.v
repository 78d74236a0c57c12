// Reads the stream <{ s.stream.name }>: <{ s.stream.item_bits }>-bit items, through a buffer of <{ s.words() }> x <{ width }> bits, with ARLEN up to <{ s.burst_beats() - 1 }>.
// A burst is requested only when the buffer has room for it. It assumes start_i only during idle_o.
<%- if s.stream.is_queued %>
// It is idle once it has asked for a whole transfer, so the next can follow. Each is a multiple of 64 bytes.
<%- endif %>
module <{ name }>_<{ s.stream.name }>_reader (
<% include "common/stream_ports.v" %>
  input  wire          push_i,
  input  wire <{ self::column(*width) }> beat_i,
  input  wire          final_i,
  output wire          valid_o,
  input  wire          ready_i,
  output wire <{ self::column(*s.stream.item_bits) }> data_o
);
  wire empty, beat_valid, beat_ready, beat_final, item_final;
  wire [<{ width - 1 }>:0] beat;
  wire credit = beat_valid && beat_ready;

<% include "common/stream_bursts.v" %>
<% if s.storage() == Storage::Registers %>
  <{ name }>_register_fifo #(.WIDTH(<{ width + 1 }>), .DEPTH(<{ s.beats() }>)) buffer (
    .clk(clk), .rst(rst), .push_i(push_i), .data_i({final_i, beat_i}),
<%- else %>
  wire unused_room;
  <{ name }>_<{ s.storage().style() }>_fifo #(.WIDTH(<{ width + 1 }>), .ADDRESS_BITS(<{ s.beats().ilog2() }>)) buffer (
    .clk(clk), .rst(rst), .push_i(push_i), .data_i({final_i, beat_i}), .room_o(unused_room),
<%- endif %>
    .valid_o(beat_valid), .ready_i(beat_ready), .data_o({beat_final, beat})
  );
<% if s.stream.item_bits == width %>
  assign {valid_o, item_final, data_o} = {beat_valid, beat_final, beat};
  assign beat_ready = ready_i;
<%- else %>
<%- if s.is_wide() %>
  <{ name }>_gather #(.ITEM_BITS(<{ s.stream.item_bits }>), .INDEX_BITS(<{ s.index_bits() }>)) items (
    .clk(clk), .rst(rst),
    .beat_valid_i(beat_valid), .beat_ready_o(beat_ready), .beat_i(beat), .beat_final_i(beat_final),
<%- else %>
  <{ name }>_split #(.ITEM_BITS(<{ s.stream.item_bits }>), .INDEX_BITS(<{ s.index_bits() }>)) items (
    .clk(clk), .rst(rst), .start_i(start_i), .count_i(<{ s.count_within_beat("count_i") }>),
    .word_valid_i(beat_valid), .word_ready_o(beat_ready), .word_i(beat), .word_final_i(beat_final),
<%- endif %>
    .valid_o(valid_o), .ready_i(ready_i), .data_o(data_o), .final_o(item_final)
  );
<%- endif %>
<% if s.stream.is_queued %>
  wire unused_final = item_final;
  always @(posedge clk)
    idle_o <= rst || empty || (grant_i && final_o) || (idle_o && !start_i);
<%- else %>
  always @(posedge clk)
    idle_o <= rst || empty || (valid_o && ready_i && item_final) || (idle_o && !start_i);
<%- endif %>
endmodule
