# The pins of the <{ p.board.name }>, as the public designs below have them. A file in board/ overrides any port here.
<%- for group in card.groups() if !card.is_in_project(group) %>

# <{ group.title }><% if group.sources.len() == 1 %>, from one source only<% endif %>:
<%- for source in group.sources %>
#   <{ source }>
<%- endfor %>
<%- for (name, port) in group.ports %>
<%- for (bit, pin) in port.bits(name) %>
set_property PACKAGE_PIN <{ pin }> [get_ports {<{ bit }>}]
<%- endfor %>
<%- for (key, value) in port.properties %>
set_property <{ key }> <{ value }> [get_ports {<{ name }><% if port.width() > 1 %>[*]<% endif %>}]
<%- endfor %>
<%- endfor %>
<%- endfor %>
