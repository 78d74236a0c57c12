<#- The wires between `count` PEs or segments, and the ports of number `at`. -#>
<% macro wires(count) %>
  wire [<{ w.letter_bits - 1 }>:0] query [0:<{ count }>];
  wire [<{ w.letter_bits - 1 }>:0] target [0:<{ count }>];
  wire clear [0:<{ count }>];
  wire [<{ w.link_bits() - 1 }>:0] link [0:<{ count }>];
  wire [<{ w.summary_bits() - 1 }>:0] summary [0:<{ count }>];
<%- endmacro %>
<% macro ports(at) %>
        .query_i(query[<{ at }>+1]), .query_o(query[<{ at }>]), .target_i(target[<{ at }>]), .target_o(target[<{ at }>+1]),
        .clear_i(clear[<{ at }>]), .clear_o(clear[<{ at }>+1]), .link_i(link[<{ at }>]), .link_o(link[<{ at }>+1]),
        .summary_i(summary[<{ at }>]), .summary_o(summary[<{ at }>+1])
<%- endmacro %>
