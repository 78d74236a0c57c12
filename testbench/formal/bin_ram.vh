// Shows any one bin to the proofs of the accumulator and the tiled totals. The design that is proved has one slice.
(* anyconst, keep *) wire [ADDRESS_BITS-1:0] f_bin;
(* keep *) wire [WIDTH-1:0] f_word = slice[0].words[f_bin];
