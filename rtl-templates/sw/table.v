<{ table.contract }>
// It stays a module of its own through synthesis, so that each output bit is one LUT.
(* keep_hierarchy = "yes" *)
module <{ name }>_<{ table.name }> (
<%- if table.cleared.is_some() %>
  input  wire clear_i,
<%- endif %>
  input  wire [<{ table.row.bits - 1 }>:0] <{ table.row.name }>_i,
  input  wire [<{ table.column.bits - 1 }>:0] <{ table.column.name }>_i,
  output wire [<{ table.output.bits - 1 }>:0] <{ table.output.name }>_o
);
  // A line for each <{ table.row.name }>_i, and in it a digit for each <{ table.column.name }>_i, highest first.
  localparam [<{ table.total_bits() - 1 }>:0] DIGITS = {
<%- for (row, digits) in table.lines() %>
    <{ digits }><% if loop.last %> <% else %>,<% endif %>  // <{ row }>
<%- endfor %>
  };

  assign <{ table.output.name }>_o = <% if let Some(cleared) = table.cleared %>clear_i ? <{ table.output.bits }>'d<{ cleared }> : <% endif -%>
    DIGITS[{<{ table.row.name }>_i, <{ table.column.name }>_i, 2'b00} +: <{ table.output.bits }>];
endmodule
