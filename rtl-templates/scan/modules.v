<%- import "scan/chain.v" as chain -%>
<#- The core's modules, each before its first use. -#>
<% for cell in cells -%>
<{ cell }>
<% endfor -%>
<% for table in tables -%>
<% include "scan/table.v" %>

<% endfor -%>
<% include "scan/relay.v" %>

<% include "scan/delay.v" %>

<% if w.matrix -%>
<% include "scan/matrix.v" %>

<% include "scan/letters_matrix.v" %>
<%- else -%>
<% include "scan/letters_dna.v" %>
<%- endif %>

<% if w.tabled -%>
<% include "scan/cell_tabled.v" %>
<%- else -%>
<% include "scan/cell_summed.v" %>
<%- endif %>

<% if w.local -%>
<% if w.tabled -%>
<% include "scan/height_tabled.v" %>
<%- else -%>
<% include "scan/height_summed.v" %>
<%- endif %>

<% include "scan/anchor.v" %>

<% include "scan/peak.v" %>

<% include "scan/best_local.v" %>
<%- else -%>
<% include "scan/best_whole.v" %>
<%- endif %>

<% include "scan/pe.v" %>

<% include "scan/segment.v" %>

<% include "scan/array.v" %>

<% include "scan/feeder.v" %>

<% include "scan/inspector.v" %>

<% if w.striped -%>
<% include "scan/merge.v" %>

<% include "scan/stripes.v" %>

<% endif -%>
<% include "scan/results.v" %>

<% include "scan/sequencer.v" %>

<% include "scan/core.v" %>
