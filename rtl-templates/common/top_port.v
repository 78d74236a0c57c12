  // <{ m }>: ID 0, full-width INCR bursts, normal bufferable memory.
<%- for channel in ["ar", "aw"] %>
  assign {<{ m }>_<{ channel }>id, <{ m }>_<{ channel }>lock, <{ m }>_<{ channel }>prot, <{ m }>_<{ channel }>qos} = 9'd0;
  assign {<{ m }>_<{ channel }>size, <{ m }>_<{ channel }>burst, <{ m }>_<{ channel }>cache} = {3'd<{ (width / 8).ilog2() }>, 2'b01, 4'b0011};
<%- endfor %>
  assign <{ m }>_wstrb = {<{ width / 8 }>{1'b1}};
  assign {<{ m }>_rready, <{ m }>_bready} = 2'b11;
  wire unused_ids<{ port.index }> = &{<{ m }>_rid, <{ m }>_bid};
<% let r = "read{}"|format(port.index) %>
<%- let n = port.readers.len() %>
<%- if n == 0 %>
  // Nothing is read here.
  assign {<{ m }>_arvalid, <{ m }>_araddr, <{ m }>_arlen} = 73'd0;
  assign {read_moved[<{ port.index }>], read_error[<{ port.index }>]} = 2'd0;
  wire unused_<{ r }> = &{<{ m }>_arready, <{ m }>_rvalid, <{ m }>_rdata, <{ m }>_rresp, <{ m }>_rlast};
<%- else %>
  wire [<{ n - 1 }>:0] <{ r }>_request, <{ r }>_final, <{ r }>_grant, <{ r }>_push;
  wire [<{ 64 * n - 1 }>:0] <{ r }>_address;
  wire [<{ 8 * n - 1 }>:0] <{ r }>_len;
  wire [<{ width - 1 }>:0] <{ r }>_beat;
  wire <{ r }>_beat_final;
  <{ name }>_read_port #(.STREAMS(<{ n }>)) <{ r }> (
    .clk(ap_clk), .rst(rst), .request_i(<{ r }>_request), .address_i(<{ r }>_address), .len_i(<{ r }>_len),
    .final_i(<{ r }>_final), .grant_o(<{ r }>_grant), .push_o(<{ r }>_push), .beat_o(<{ r }>_beat),
    .final_o(<{ r }>_beat_final), .moved_o(read_moved[<{ port.index }>]), .error_o(read_error[<{ port.index }>]),
    .arvalid(<{ m }>_arvalid), .arready(<{ m }>_arready), .araddr(<{ m }>_araddr), .arlen(<{ m }>_arlen),
    .rvalid(<{ m }>_rvalid), .rdata(<{ m }>_rdata), .rresp(<{ m }>_rresp), .rlast(<{ m }>_rlast)
  );
<%- for s in port.readers %>
<%- let i = loop.index0 %>
<%- let side = r.as_str() %>
  <{ name }>_<{ s }>_reader <{ s }>_reader (
<% include "common/top_stream.v" %>
    .push_i(<{ r }>_push[<{ i }>]), .beat_i(<{ r }>_beat), .final_i(<{ r }>_beat_final),
    .valid_o(<{ s }>_valid), .ready_i(<{ s }>_ready), .data_o(<{ s }>_data)
  );
<%- endfor %>
<%- endif %>
<% let w = "write{}"|format(port.index) %>
<%- let n = port.writers.len() %>
<%- if n == 0 %>
  // Nothing is written here.
  assign {<{ m }>_awvalid, <{ m }>_awaddr, <{ m }>_awlen} = 73'd0;
  assign {<{ m }>_wvalid, <{ m }>_wdata, <{ m }>_wlast} = <{ width + 2 }>'d0;
  assign {write_moved[<{ port.index }>], write_error[<{ port.index }>]} = 2'd0;
  wire unused_<{ w }> = &{<{ m }>_awready, <{ m }>_wready, <{ m }>_bvalid, <{ m }>_bresp};
<%- else %>
  wire [<{ n - 1 }>:0] <{ w }>_request, <{ w }>_final, <{ w }>_grant, <{ w }>_pop, <{ w }>_stored;
  wire [<{ 64 * n - 1 }>:0] <{ w }>_address;
  wire [<{ 8 * n - 1 }>:0] <{ w }>_len;
  wire [<{ (width as usize) * n - 1 }>:0] <{ w }>_beat;
  <{ name }>_write_port #(.STREAMS(<{ n }>)) <{ w }> (
    .clk(ap_clk), .rst(rst), .request_i(<{ w }>_request), .address_i(<{ w }>_address), .len_i(<{ w }>_len),
    .final_i(<{ w }>_final), .grant_o(<{ w }>_grant), .beat_i(<{ w }>_beat), .pop_o(<{ w }>_pop),
    .stored_o(<{ w }>_stored), .moved_o(write_moved[<{ port.index }>]), .error_o(write_error[<{ port.index }>]),
    .awvalid(<{ m }>_awvalid), .awready(<{ m }>_awready), .awaddr(<{ m }>_awaddr), .awlen(<{ m }>_awlen),
    .wvalid(<{ m }>_wvalid), .wready(<{ m }>_wready), .wdata(<{ m }>_wdata), .wlast(<{ m }>_wlast),
    .bvalid(<{ m }>_bvalid), .bresp(<{ m }>_bresp)
  );
<%- for s in port.writers %>
<%- let i = loop.index0 %>
<%- let side = w.as_str() %>
  <{ name }>_<{ s }>_writer <{ s }>_writer (
<% include "common/top_stream.v" %>
    .beat_o(<{ w }>_beat[<{ width }>*<{ i }> +: <{ width }>]), .pop_i(<{ w }>_pop[<{ i }>]), .stored_i(<{ w }>_stored[<{ i }>]),
    .valid_i(<{ s }>_valid), .ready_o(<{ s }>_ready), .data_i(<{ s }>_data)
  );
<%- endfor %>
<%- endif %>
