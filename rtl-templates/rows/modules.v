<% include "rows/delay.v" %>

<% include "rows/equal.v" %>

<% include "rows/distance.v" %>

<{ root_step }>
<% include "rows/root.v" %>

<% include "rows/bin_ram.v" %>

<% include "rows/accumulator.v" %>

<% if shape.spills -%>
<% include "rows/fullest.v" %>

<% include "rows/reservoir.v" %>

<% endif -%>
<% include "rows/lane.v" %>

<% include "rows/array.v" %>

<% include "rows/feeder.v" %>

<% include "rows/totals.v" %>

<% include "rows/core.v" %>

