# Builds the whole card and writes reports/card. Only a design that meets timing gets build/<{ p.name() }>.bit.
source [file join [file dirname [info script]] card.tcl]

clear_reports reports/card
file delete build/$top.bit
launch_runs impl_1 -jobs 4
wait_on_run impl_1
if {[get_property PROGRESS [get_runs impl_1]] ne "100%"} {
  error "the implementation failed; its logs are in build/card/card.runs"
}
open_run impl_1
# The estimate is of the kernel, so `hdlgen report` gets the kernel's share.
report_utilization -cells [get_cells ${design}_i/kernel] -file reports/card/utilization.rpt
report_utilization -file reports/card/whole_card.rpt
report_timing_summary -file reports/card/timing_summary.rpt
require_timing_met reports/card/timing_summary.rpt
write_bitstream -force build/$top.bit
