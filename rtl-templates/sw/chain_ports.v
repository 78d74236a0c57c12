<# What runs from PE to PE, and so through a segment too. #>
  input  wire [<{ w.letter_bits - 1 }>:0] query_i,  // from the right
  output wire [<{ w.letter_bits - 1 }>:0] query_o,
  input  wire [<{ w.letter_bits - 1 }>:0] target_i,
  output wire [<{ w.letter_bits - 1 }>:0] target_o,
  input  wire clear_i,  // this row has no letter: it is the top border of the next target's matrix
  output wire clear_o,
  input  wire [<{ w.link_bits() - 1 }>:0] link_i,  // <{ self.link_fields() }>
  output wire [<{ w.link_bits() - 1 }>:0] link_o,
  input  wire [<{ w.summary_bits() - 1 }>:0] summary_i,  // the row's candidate for the result, from the columns on the left
  output wire [<{ w.summary_bits() - 1 }>:0] summary_o
