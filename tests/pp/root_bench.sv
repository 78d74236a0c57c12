// Drives the emitted square root: every value at small widths, and either side of every square at full width.
module root_check #(parameter BITS = 1, parameter [BITS-1:0] REGISTERED = 1) (input clk, output done);
  localparam EXHAUSTIVE = BITS <= 10;
  localparam longint COUNT = EXHAUSTIVE ? 64'd1 << 2 * BITS : 64'd3 << BITS;
  localparam longint LATENCY = 64'($countones(REGISTERED));

  // For each side s: s^2, one more, and one less than the next square.
  function automatic longint radicand(longint index);
    longint side = index / 3;
    return EXHAUSTIVE ? index : side * side + (index % 3 == 2 ? 2 * side : index % 3);
  endfunction

  longint cycle = 0;
  wire [BITS-1:0] found;
  wire [63:0] root = 64'(found), asked = radicand(cycle - LATENCY);
  assign done = cycle == COUNT + LATENCY;

  hdlgen_pp_root #(BITS, REGISTERED) root_of (clk, ~(2 * BITS)'(radicand(cycle)), found);

  always @(posedge clk)
    if (!done) begin
      cycle <= cycle + 1;
      if (cycle >= LATENCY && !(root * root <= asked && asked < (root + 1) * (root + 1)))
        $fatal(1, "%0d bits: the root of %0d is not %0d", BITS, asked, root);
      if (cycle == COUNT + LATENCY - 1) $display("%0d bits: %0d right", BITS, COUNT);
    end
endmodule

module root_bench;
  reg clk = 0;
  wire [11:2] done;
  always #1 clk = !clk;

  for (genvar bits = 3; bits <= 10; bits++)
    root_check #(bits, bits'('b1001010101 | 1 << bits - 1)) narrow (clk, done[bits]);
  root_check #(17, 17'b11111110101010100) usual (clk, done[2]);
  root_check #(21, 21'b111111111110101010100) widest (clk, done[11]);

  always @(posedge clk) if (&done) $finish;
endmodule
