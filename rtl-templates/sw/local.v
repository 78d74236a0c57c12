<#- What only local alignment needs: the zero floor, and the best cell. -#>
<% if w.tabled -%>
<% include "sw/height_tabled.v" %>
<%- else -%>
<% include "sw/height_summed.v" %>
<%- endif %>

<% include "sw/anchor.v" %>

<% include "sw/peak.v" %>

<% include "sw/best_local.v" %>
