# Packages the kernel for Vitis, as build/<{ p.name() }>.xo.
source [file join [file dirname [info script]] ip.tcl]

package_xo -force -xo_path build/$top.xo -kernel_name $top -ip_directory build/ip -kernel_xml vitis/kernel.xml
