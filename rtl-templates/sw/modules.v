<%- import "sw/chain.v" as chain -%>
<#- The core's modules, each before its first use. -#>
<% for cell in cells -%>
<{ cell }>
<% endfor -%>
<% for table in tables -%>
<% include "sw/table.v" %>

<% endfor -%>
<% include "sw/relay.v" %>

<% include "sw/delay.v" %>

<% if w.matrix -%>
<% include "sw/matrix.v" %>

<% include "sw/letters_matrix.v" %>
<%- else -%>
<% include "sw/letters_dna.v" %>
<%- endif %>

<% if w.tabled -%>
<% include "sw/cell_tabled.v" %>
<%- else -%>
<% include "sw/cell_summed.v" %>
<%- endif %>

<% if w.local -%>
<% if w.tabled -%>
<% include "sw/height_tabled.v" %>
<%- else -%>
<% include "sw/height_summed.v" %>
<%- endif %>

<% include "sw/anchor.v" %>

<% include "sw/peak.v" %>

<% include "sw/best_local.v" %>
<%- else -%>
<% include "sw/best_whole.v" %>
<%- endif %>

<% include "sw/pe.v" %>

<% include "sw/segment.v" %>

<% include "sw/array.v" %>

<% include "sw/feeder.v" %>

<% include "sw/inspector.v" %>

<% if w.striped -%>
<% include "sw/merge.v" %>

<% include "sw/stripes.v" %>

<% endif -%>
<% include "sw/results.v" %>

<% include "sw/sequencer.v" %>

<% include "sw/core.v" %>
