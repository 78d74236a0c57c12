# Packages the kernel as an IP in build/ip. Vivado infers its interfaces from the names of its ports.
source [file join [file dirname [info script]] common.tcl]

file delete -force build/ip
create_project -force packaging build/packaging -part $part
add_files -norecurse $rtl
set_property top $top [get_filesets sources_1]
update_compile_order -fileset sources_1
ipx::package_project -root_dir build/ip -vendor $vendor -library $library -taxonomy /KernelIP -import_files

set core [ipx::current_core]
foreach interface [list s_axi_control {*}$masters] {
  ipx::associate_bus_interfaces -busif $interface -clock ap_clk $core
}
# An interconnect sizes its queues from these. The default of 2 bursts in flight would starve the kernel.
foreach master $masters {
  set interface [ipx::get_bus_interfaces $master -of_objects $core]
  foreach {parameter value} {NUM_READ_OUTSTANDING 32 NUM_WRITE_OUTSTANDING 32 SUPPORTS_NARROW_BURST 0} {
    ipx::add_bus_parameter $parameter $interface
    set_property value $value [ipx::get_bus_parameters $parameter -of_objects $interface]
  }
}
<%- if p.board.vitis.is_some() %>
set_property sdx_kernel true $core
set_property sdx_kernel_type rtl $core
<%- endif %>
set_property supported_families { } $core
set_property auto_family_support_level level_2 $core
ipx::create_xgui_files $core
ipx::update_checksums $core
ipx::check_integrity $core
ipx::save_core $core
close_project
