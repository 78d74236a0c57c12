<% include "filter/greater.v" %>

<% include "filter/pe.v" %>

<% include "filter/segment.v" %>

<% include "filter/section.v" %>

<% include "filter/intake.v" %>

<% include "filter/feeder.v" %>

<% include "filter/collector.v" %>

<% include "filter/core.v" %>

