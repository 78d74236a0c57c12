// A lane's ring of counters: bin b has counter b modulo 2**RING_BITS, so the ring holds any one command's window.
// In each cycle, or turn, it adds one to a counter (a hit), reads out and clears one (a drain), or does nothing.
// Hits on one counter may follow each other: nothing stalls. Two cycles after a turn, count_o is what it found.
// It assumes two idle turns between a hit and a drain, in either order, and between two drains of one counter.
// There is no reset: a counter means something once it has been drained.
module <{ name }>_counters #(
  parameter RING_BITS = <{ shape.ring_bits }>,
  parameter BITS = <{ shape::COUNTER_BITS }>
) (
  input  wire                 clk,
  input  wire                 hit_i,
  input  wire [RING_BITS-1:0] hit_address_i,
  input  wire                 drain_i,
  input  wire [RING_BITS-1:0] drain_address_i,
  output reg  [BITS-1:0]      count_o,
  output wire                 half_full_o  // a hit found its counter at half its range or more
);
  (* ram_style = "block" *) reg [BITS-1:0] counts[0:2**RING_BITS-1];
  reg [RING_BITS-1:0] address1_q, address2_q;
  reg [BITS-1:0] read_q, kept_q;
  reg [1:0] step_q;
  reg hit1_q, hit2_q, hit3_q, drain1_q, write_q;
  wire [RING_BITS-1:0] address = drain_i ? drain_address_i : hit_address_i;

  // The two hits ahead have not reached the RAM when this one reads it, so step_q adds those on its counter too.
  wire same_as_1, same_as_2;
  <{ name }>_equal #(RING_BITS) ahead1 (.clk(clk), .a_i(hit_address_i), .b_i(address1_q), .equal_o(same_as_1));
  <{ name }>_equal #(RING_BITS) ahead2 (.clk(clk), .a_i(hit_address_i), .b_i(address2_q), .equal_o(same_as_2));
  wire again1 = hit2_q && same_as_1, again2 = hit3_q && same_as_2;

  always @(posedge clk) begin
    read_q <= counts[address];
    if (write_q) counts[address2_q] <= kept_q + {{(BITS - 2){1'b0}}, step_q};

    {address1_q, address2_q} <= {address, address1_q};
    {hit1_q, hit2_q, hit3_q, drain1_q} <= {hit_i, hit1_q, hit2_q, drain_i};
    write_q <= hit1_q || drain1_q;
    count_o <= read_q;
    if (drain1_q) {kept_q, step_q} <= {(BITS + 2){1'b0}};
    else {kept_q, step_q} <= {read_q, again1 || again2, again1 == again2};
  end

  assign half_full_o = hit2_q && count_o[BITS-1];
endmodule
