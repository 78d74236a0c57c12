<% include "pp/delay.v" %>

<% include "pp/equal.v" %>

<% include "pp/distance.v" %>

<{ root_step }>
<% include "pp/root.v" %>

<% include "pp/bin_ram.v" %>

<% include "pp/accumulator.v" %>

<% if shape.spills -%>
<% include "pp/fullest.v" %>

<% include "pp/reservoir.v" %>

<% endif -%>
<% include "pp/lane.v" %>

<% include "pp/array.v" %>

<% include "pp/feeder.v" %>

<% include "pp/totals.v" %>

<% include "pp/core.v" %>

