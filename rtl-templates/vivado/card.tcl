# The whole card as a block design in build/card: PCIe, memory and the kernel on a clock of its own.
source [file join [file dirname [info script]] board_files.tcl]
source vivado/ip.tcl

proc configure {object args} {
  set properties {}
  foreach {key value} $args { lappend properties CONFIG.$key $value }
  if {[llength $properties] > 0} { set_property -dict $properties $object }
}

proc add_ip {name ip args} {
  configure [create_bd_cell -type ip -vlnv xilinx.com:ip:$ip $name] {*}$args
}

# A name without a slash is a port of the design.
proc wire {from args} {
  foreach to $args {
    set ends {}
    foreach end [list $from $to] {
      if {[string match */* $end]} { lappend ends [get_bd_pins $end] } else { lappend ends [get_bd_ports $end] }
    }
    connect_bd_net {*}$ends
  }
}

proc bus {master slave} {
  connect_bd_intf_net [get_bd_intf_pins $master] [get_bd_intf_pins $slave]
}

proc expose {pin port args} {
  make_bd_intf_pins_external -name $port [get_bd_intf_pins $pin]
  configure [get_bd_intf_ports $port] {*}$args
}

proc map {space segment offset bytes} {
  assign_bd_address -target_address_space [get_bd_addr_spaces $space] \
    -offset [format 0x%llx $offset] -range [format 0x%llx $bytes] [get_bd_addr_segs $segment]
}

set design ${top}_card
create_project -force card build/card -part $part
set_property ip_repo_paths [list [file normalize build/ip]] [current_project]
update_ip_catalog
create_bd_design $design

# PCIe. The DMA engine reaches the memory, and BAR 0 reaches the registers. The host polls, so no interrupt is wired.
add_ip pcie_clock util_ds_buf C_BUF_TYPE IBUFDSGTE
add_ip xdma xdma mode_selection Advanced cfg_mgmt_if false \
<%- for (key, value) in self::pairs(card.wiring.pcie.settings) %>
  <{ key }> <{ value }> \
<%- endfor %>
  pl_link_cap_max_link_width X<{ card.wiring.pcie.lanes }> pl_link_cap_max_link_speed 8.0_GT/s \
  axi_data_width <{ 32 * card.wiring.pcie.lanes }>_bit axisten_freq 250 xdma_axi_intf_mm AXI_Memory_Mapped axilite_master_en true
add_ip low xlconstant CONST_VAL 0
expose pcie_clock/CLK_IN_D pcie100 FREQ_HZ 100000000
expose xdma/pcie_mgt pci_exp
configure [create_bd_port -dir I -type rst perst_n] POLARITY ACTIVE_LOW
wire perst_n xdma/sys_rst_n
wire low/dout xdma/usr_irq_req
<%- if card.controller().is_none() %>
wire pcie_clock/IBUF_OUT xdma/sys_clk
<%- else %>
wire pcie_clock/IBUF_DS_ODIV2 xdma/sys_clk
wire pcie_clock/IBUF_OUT xdma/sys_clk_gt
<%- endif %>

# The kernel stays in reset until the link is up and its clock has locked.
create_bd_cell -type ip -vlnv $vendor:$library:$top:1.0 kernel
add_ip kernel_clock clk_wiz PRIM_SOURCE No_buffer PRIM_IN_FREQ 250.000 CLKOUT1_REQUESTED_OUT_FREQ $clock_mhz \
  USE_LOCKED true RESET_TYPE ACTIVE_LOW RESET_PORT resetn
add_ip kernel_reset proc_sys_reset
wire xdma/axi_aclk kernel_clock/clk_in1
wire xdma/axi_aresetn kernel_clock/resetn kernel_reset/ext_reset_in
wire kernel_clock/clk_out1 kernel/ap_clk kernel_reset/slowest_sync_clk
wire kernel_clock/locked kernel_reset/dcm_locked
wire kernel_reset/peripheral_aresetn kernel/ap_rst_n

add_ip link_down util_vector_logic C_OPERATION not C_SIZE 1
wire xdma/axi_aresetn link_down/Op1
set channels {}
<% match card.controller() -%>
<% when None -%>
<% include "vivado/memory_7series.tcl" %>
<%- when Some(ddr) -%>
<% include "vivado/memory_ultrascale.tcl" %>
<%- endmatch %>

# The memory's pins that no controller drives must not float.
foreach {port width value} {
<%- for (name, width, value) in card.held_ports() %>
  <{ name }> <{ width }> <{ value }>
<%- endfor %>
} {
  add_ip ${port}_level xlconstant CONST_WIDTH $width CONST_VAL $value
  create_bd_port -dir O {*}[if {$width > 1} { list -from [expr {$width - 1}] -to 0 }] $port
  wire ${port}_level/dout $port
}

# A register that tells the host which channels have calibrated. A channel that is not there counts as one that has.
add_ip calibration axi_gpio C_ALL_INPUTS 1 C_GPIO_WIDTH 32
add_ip calibration_bits xlconcat NUM_PORTS <{ CALIBRATION_BITS + 1 }>
add_ip calibration_mark xlconstant CONST_WIDTH <{ 32 - CALIBRATION_BITS }> CONST_VAL <{ CALIBRATION_MARK >> CALIBRATION_BITS }>
for {set index 0} {$index < <{ CALIBRATION_BITS }>} {incr index} {
  if {$index < [llength $channels]} {
    wire [dict get [lindex $channels $index] calibrated] calibration_bits/In$index
  } else {
    add_ip absent$index xlconstant CONST_VAL 1
    wire absent$index/dout calibration_bits/In$index
  }
}
wire calibration_mark/dout calibration_bits/In<{ CALIBRATION_BITS }>
wire calibration_bits/dout calibration/gpio_io_i
wire xdma/axi_aclk calibration/s_axi_aclk
wire xdma/axi_aresetn calibration/s_axi_aresetn

# SmartConnect finds each interface's clock among those that it is given, and adds the crossings.
set count [llength $channels]
set data_masters xdma/M_AXI
foreach master $masters { lappend data_masters kernel/$master }
add_ip data_switch smartconnect NUM_SI [llength $data_masters] NUM_MI $count NUM_CLKS [expr {2 + $count}]
add_ip control_switch smartconnect NUM_SI 1 NUM_MI [expr {2 + $count}] NUM_CLKS [expr {2 + $count}]
wire xdma/axi_aclk data_switch/aclk control_switch/aclk
wire kernel_clock/clk_out1 data_switch/aclk1 control_switch/aclk1
wire kernel_reset/interconnect_aresetn data_switch/aresetn control_switch/aresetn
bus xdma/M_AXI_LITE control_switch/S00_AXI
bus control_switch/M00_AXI kernel/s_axi_control
bus control_switch/M01_AXI calibration/S_AXI
foreach master $data_masters {
  bus $master data_switch/[format S%02d_AXI [lsearch -exact $data_masters $master]]
}
for {set index 0} {$index < $count} {incr index} {
  set channel [lindex $channels $index]
  set clock_pin aclk[expr {2 + $index}]
  add_ip memory_reset$index proc_sys_reset
  wire [dict get $channel clock] memory_reset$index/slowest_sync_clk data_switch/$clock_pin control_switch/$clock_pin
  wire [dict get $channel reset] memory_reset$index/ext_reset_in
  wire memory_reset$index/peripheral_aresetn [dict get $channel aresetn]
  bus data_switch/[format M%02d_AXI $index] [dict get $channel data]
  bus control_switch/[format M%02d_AXI [expr {2 + $index}]] [dict get $channel ecc]
}

# The driver reads at 0x2000 and 0x3000 of every BAR to find its own, so all of the first 64 KiB answer: the kernel's
# registers repeat. The channels follow each other from address 0, for the host and the kernel alike.
set channel_bytes <{ "{:#x}"|format(p.board.memory.channel_bytes()) }>
map xdma/M_AXI_LITE kernel/s_axi_control/reg0 0 <{ "{:#x}"|format(CALIBRATION_OFFSET) }>
map xdma/M_AXI_LITE calibration/S_AXI/Reg <{ "{:#x}"|format(CALIBRATION_OFFSET) }> <{ "{:#x}"|format(0x10000 - CALIBRATION_OFFSET) }>
for {set index 0} {$index < $count} {incr index} {
  set channel [lindex $channels $index]
  map xdma/M_AXI_LITE [dict get $channel ecc_segment] [expr {0x10000 * (1 + $index)}] 0x10000
  foreach master $data_masters {
    map $master [dict get $channel data_segment] [expr {$channel_bytes * $index}] $channel_bytes
  }
}

validate_bd_design
save_bd_design
puts "The kernel's clock is [get_property CONFIG.FREQ_HZ [get_bd_pins kernel_clock/clk_out1]] Hz."
make_wrapper -files [get_files $design.bd] -top -import
set_property top ${design}_wrapper [get_filesets sources_1]
add_files -fileset constrs_1 -norecurse $pin_files
update_compile_order -fileset sources_1
