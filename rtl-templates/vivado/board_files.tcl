# Checks your files in board/ before hours are spent on them. hdlgen holds no pins and no memory timings.
source [file join [file dirname [info script]] common.tcl]

proc contents {path} {
  if {![file isfile $path]} { return "" }
  set file [open $path]
  set text [read $file]
  close $file
  return $text
}

set pin_files [lsort [glob -nocomplain board/*.xdc]]
set placements {}
foreach path $pin_files {
  lappend placements {*}[regexp -all -inline -line {^[^#\n]*\m(?:PACKAGE_PIN|LOC)\M[^#\n]*} [contents $path]]
}

set missing {}
foreach {ports published} {
<%- for pins in card.pins(*p.interface.ports) %>
  {<{ pins.ports.join(" ") }>}
  {<{ pins.published }>}
<%- endfor %>
} {
  set unplaced {}
  foreach port $ports {
    if {[lsearch -regexp $placements "\\m[string map {? .} $port]\\M"] < 0} { lappend unplaced $port }
  }
  if {[llength $unplaced] > 0} { lappend missing "board/*.xdc must place [join $unplaced {, }]: $published" }
}

set memory_file board/<{ card.memory.file }>
foreach setting {
<%- for setting in card.memory.settings %>
  {<{ setting }>}
<%- endfor %>
} {
  if {[string first $setting [contents $memory_file]] < 0} {
    set published {<{ card.memory.published }>}
    lappend missing "$memory_file must be there, and hold $setting: $published"
    break
  }
}

if {[llength $missing] > 0} {
  error "The card needs files of yours; README.md has more.\n- [join $missing "\n- "]"
}
