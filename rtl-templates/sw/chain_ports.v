<# What runs from PE to PE, and so through a segment too. #>
  input  wire [<{ w.letter_bits - 1 }>:0] query_i,  // from the right
  output wire [<{ w.letter_bits - 1 }>:0] query_o,
  input  wire [<{ w.letter_bits - 1 }>:0] target_i,
  output wire [<{ w.letter_bits - 1 }>:0] target_o,
  input  wire clear_i,  // the row is no letter, but the next target's top border
  output wire clear_o,
  input  wire [<{ w.link_bits() - 1 }>:0] link_i,  // <{ self.link_fields() }>
  output wire [<{ w.link_bits() - 1 }>:0] link_o,
  input  wire [<{ w.summary_bits() - 1 }>:0] summary_i,  // what the row offers as a result, so far
  output wire [<{ w.summary_bits() - 1 }>:0] summary_o
