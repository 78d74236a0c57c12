
# Memory. The project file holds both controllers and their pins, and the IP reads it from its own folder.
add_ip memory mig_7series
set memory [get_bd_cells memory]
set ip_folder [get_property IP_DIR [get_ips [get_property CONFIG.Component_Name $memory]]]
file mkdir $ip_folder
file copy -force $memory_file [file join $ip_folder mig.prj]
configure $memory BOARD_MIG_PARAM Custom RESET_BOARD_INTERFACE Custom XML_INPUT_FILE mig.prj
wire link_down/Res memory/sys_rst

# The project file asks for clocks that are buffered already.
foreach {port hertz pin} {
  refclk200_clk 200000000 clk_ref_i
  refclk400m0 400000000 c0_sys_clk_i
  refclk400m1 400000000 c1_sys_clk_i
} {
  add_ip ${port}_buffer util_ds_buf C_BUF_TYPE IBUFDS
  foreach side {p n} {
    configure [create_bd_port -dir I -type clk ${port}_$side] FREQ_HZ $hertz
    wire ${port}_$side ${port}_buffer/IBUF_DS_[string toupper $side]
  }
  wire ${port}_buffer/IBUF_OUT memory/$pin
}

foreach index {0 1} {
  expose memory/C${index}_DDR3 c${index}_ddr3
  lappend channels [dict create calibrated memory/c${index}_init_calib_complete \
    clock memory/c${index}_ui_clk reset memory/c${index}_ui_clk_sync_rst aresetn memory/c${index}_aresetn \
    data memory/S${index}_AXI data_segment memory/c${index}_memmap/c${index}_memaddr \
    ecc memory/S${index}_AXI_CTRL ecc_segment memory/c${index}_s_axi_ctrl_memmap/c${index}_s_axi_ctrl_memaddr]
}
