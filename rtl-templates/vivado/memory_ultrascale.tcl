<%- let kind = ddr.ip.to_uppercase() %>
# Memory: a controller for each of the kernel's masters. A custom part can be chosen only once its file is known.
for {set index 0} {$index < [llength $masters]} {incr index} {
  set memory memory$index
  add_ip $memory <{ ddr.ip }> C0.<{ kind }>_CustomParts [file normalize $memory_file] C0.<{ kind }>_isCustom true
  configure [get_bd_cells $memory] C0.<{ kind }>_MemoryPart <{ self::part_name(ddr) }>
<%- for (key, value) in self::pairs(ddr.settings) %> \
    <{ key }> <{ value }>
<%- endfor %> \
    C0.<{ kind }>_DataWidth 72 C0.<{ kind }>_Ecc true \
    C0.<{ kind }>_AxiSelection true C0.<{ kind }>_AxiDataWidth 512 C0.<{ kind }>_AxiAddressWidth 33
  expose $memory/C0_SYS_CLK c${index}_<{ ddr.clock_port }> FREQ_HZ <{ ddr.clock_mhz }>000000
  expose $memory/C0_<{ kind }> c${index}_<{ ddr.ip }>
  wire link_down/Res $memory/sys_rst
  lappend channels [dict create calibrated $memory/c0_init_calib_complete \
    clock $memory/c0_<{ ddr.ip }>_ui_clk reset $memory/c0_<{ ddr.ip }>_ui_clk_sync_rst aresetn $memory/c0_<{ ddr.ip }>_aresetn \
    data $memory/C0_<{ kind }>_S_AXI data_segment $memory/C0_<{ kind }>_MEMORY_MAP/C0_<{ kind }>_ADDRESS_BLOCK \
    ecc $memory/C0_<{ kind }>_S_AXI_CTRL ecc_segment $memory/C0_<{ kind }>_MEMORY_MAP_CTRL/C0_REG]
}
