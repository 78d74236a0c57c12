// Adds an offset to an address, in two halves. With steady inputs the low half is right after 1 cycle, all after 2.
module <{ name }>_address_adder (
  input  wire        clk,
  input  wire [63:0] address_i,
  input  wire [63:0] offset_i,
  output reg  [63:0] address_o
);
  reg carry_q;

  always @(posedge clk) begin
    {carry_q, address_o[31:0]} <= {1'b0, address_i[31:0]} + {1'b0, offset_i[31:0]};
    address_o[63:32] <= address_i[63:32] + offset_i[63:32] + {31'd0, carry_q};
  end
endmodule
