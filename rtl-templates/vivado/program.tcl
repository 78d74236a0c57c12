# Loads the bitstream into the FPGA over JTAG. The flash is left alone, so it lasts until the power goes.
source [file join [file dirname [info script]] common.tcl]

set cable ""
if {[info exists env(CABLE)]} { set cable $env(CABLE) }
open_hw_manager
connect_hw_server
set found {}
foreach target [get_hw_targets -quiet *$cable*] {
  # A cable with no device on it cannot be opened.
  if {[catch { open_hw_target $target }]} {
    catch close_hw_target
    continue
  }
  foreach device [get_hw_devices -quiet] {
    if {[string first [get_property PART $device] $part] == 0} { lappend found $target }
  }
  close_hw_target
}
if {[llength $found] == 0} { error "no JTAG cable has a $part on it" }
if {[llength $found] > 1} { error "several JTAG cables have a $part; put part of one's name in CABLE: [join $found {, }]" }

open_hw_target [lindex $found 0]
foreach device [get_hw_devices] {
  if {[string first [get_property PART $device] $part] != 0} continue
  set_property PROGRAM.FILE build/$top.bit $device
  program_hw_devices $device
}
close_hw_target
