<#- The small modules that the PE and the arrays are built from. -#>
<% for cell in cells -%>
<{ cell }>
<% endfor -%>
<% for table in tables -%>
<% include "sw/table.v" %>

<% endfor -%>
<% include "sw/relay.v" %>

<% include "sw/delay.v" %>
