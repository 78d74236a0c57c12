// The kernel: the core between its control registers and its streams to memory.
// Hold ap_rst_n low for at least 4 cycles, and reset the memory's side of the masters with it.
module <{ name }> (
  (* X_INTERFACE_INFO = "xilinx.com:signal:clock:1.0 ap_clk CLK" *)
  (* X_INTERFACE_PARAMETER = "ASSOCIATED_BUSIF s_axi_control<% for port in ports %>:<{ port.bus() }><% endfor %>, ASSOCIATED_RESET ap_rst_n" *)
  input  wire          ap_clk,
  (* X_INTERFACE_INFO = "xilinx.com:signal:reset:1.0 ap_rst_n RST" *)
  (* X_INTERFACE_PARAMETER = "POLARITY ACTIVE_LOW" *)
  input  wire          ap_rst_n,
<%- for pin in pins %>
  <% if pin.is_input %>input <% else %>output<% endif %> wire <{ pin.range() }> <{ pin.name }>,
<%- endfor %>
`ifdef VERILATOR
  // Vitis needs the name interrupt, which Verilator keeps as a C++ word, warns about and renames.
  output wire          irq
);
`else
  output wire          interrupt
);
  wire irq;
  assign interrupt = irq;
`endif

  // The core has a reset register of its own, so that the placer can put each near its loads.
  reg rst, core_rst;
  always @(posedge ap_clk) begin
    rst <= !ap_rst_n;
    core_rst <= !ap_rst_n || rst;
  end

  wire ap_start, capture, finished, core_start, core_done;
  wire [<{ error_bits - 1 }>:0] core_error;
  wire [31:0] status;
  wire [63:0] cycles, bytes_read, bytes_written;
  wire [<{ ports.len() - 1 }>:0] read_moved, read_error, write_moved, write_error;
<%- for argument in arguments %>
  wire [<{ argument.bits - 1 }>:0] arg_<{ argument.name }>;
<%- endfor %>
<%- for s in interface.streams %>

  wire <{ s.name }>_start, <{ s.name }>_idle, <{ s.name }>_valid, <{ s.name }>_ready;
  wire [63:0] <{ s.name }>_address;
  wire [<{ s.count_bits - 1 }>:0] <{ s.name }>_count;
  wire [<{ s.item_bits - 1 }>:0] <{ s.name }>_data;
<%- endfor %>

  <{ name }>_core core (
    .clk(ap_clk), .rst(core_rst), .start_i(core_start), .done_o(core_done), .error_o(core_error)
<%- for argument in arguments %>,
    .<{ argument.name }>_i(arg_<{ argument.name }>)
<%- endfor %>
<%- for s in interface.streams %>,
<%- let (with, against) = self::suffixes(s) %>
    .<{ s.name }>_start_o(<{ s.name }>_start), .<{ s.name }>_address_o(<{ s.name }>_address),
    .<{ s.name }>_count_o(<{ s.name }>_count), .<{ s.name }>_idle_i(<{ s.name }>_idle),
    .<{ s.name }>_valid_<{ with }>(<{ s.name }>_valid), .<{ s.name }>_ready_<{ against }>(<{ s.name }>_ready), .<{ s.name }>_data_<{ with }>(<{ s.name }>_data)
<%- endfor %>
  );

  assign s_axi_control_bresp = 2'd0;
  assign s_axi_control_rresp = 2'd0;
  <{ name }>_control control (
    .clk(ap_clk), .rst(rst),
    .awvalid(s_axi_control_awvalid), .awready(s_axi_control_awready), .awaddr(s_axi_control_awaddr),
    .wvalid(s_axi_control_wvalid), .wready(s_axi_control_wready),
    .wdata(s_axi_control_wdata), .wstrb(s_axi_control_wstrb),
    .bvalid(s_axi_control_bvalid), .bready(s_axi_control_bready),
    .arvalid(s_axi_control_arvalid), .arready(s_axi_control_arready), .araddr(s_axi_control_araddr),
    .rvalid(s_axi_control_rvalid), .rready(s_axi_control_rready), .rdata(s_axi_control_rdata),
    .interrupt_o(irq), .ap_start_o(ap_start), .capture_i(capture), .finished_i(finished),
<%- for argument in arguments %>
    .<{ argument.name }>_o(arg_<{ argument.name }>),
<%- endfor %>
    .status_i(status), .cycles_i(cycles), .bytes_read_i(bytes_read), .bytes_written_i(bytes_written)
  );

  <{ name }>_run run (
    .clk(ap_clk), .rst(rst), .ap_start_i(ap_start), .capture_o(capture), .finished_o(finished),
    .misaligned_i(|{<{ self.pointer_offsets() }>}),
    .core_start_o(core_start), .core_done_i(core_done), .core_error_i(core_error),
    .streams_idle_i(&{<{ self.idle_signals() }>}),
    .read_moved_i(read_moved), .read_error_i(read_error), .write_moved_i(write_moved), .write_error_i(write_error),
    .status_o(status), .cycles_o(cycles), .bytes_read_o(bytes_read), .bytes_written_o(bytes_written)
  );
<%- for port in ports %>
<%- let m = port.bus() %>

<% include "common/top_port.v" %>
<%- endfor %>
endmodule
