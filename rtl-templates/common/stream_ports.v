  input  wire          clk,
  input  wire          rst,
  input  wire          start_i,    // pulse: begin a transfer of count_i items at address_i
  input  wire [63:0]   address_i,
  input  wire <{ self::column(*s.stream.count_bits) }> count_i,
  output reg           idle_o,
  output wire          request_o,  // from here to final_o: a burst, for the port that shares the master
  input  wire          grant_i,
  output wire [63:0]   address_o,
  output wire [7:0]    len_o,
  output wire          final_o,
