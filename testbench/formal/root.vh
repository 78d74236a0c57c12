// root_o is the exact floor of the square root. After each step, the root so far, r, and the digits so far, x, keep
// r^2 <= x <= r^2 + 2r. The square is built as (2r + b)^2 = 4r^2 + b(4r + 1), since solvers cannot multiply at
// full width; a narrow root checks that against a real product.
genvar f_n;
generate
  for (f_n = 1; f_n <= ROOT_BITS; f_n = f_n + 1) begin : f_step
    localparam F_LOW = 2 * (ROOT_BITS - f_n);
    wire filled_in, filled;
    wire [2*ROOT_BITS-1:0] value_in, value;
    wire [2*f_n-1:0] square_in, square;
    wire [f_n-1:0] root_in, root;
    if (f_n == 1) begin : first
      assign {filled_in, value_in, square_in, root_in} = {1'b1, ~inverted_i, 3'd0};
    end else begin : later
      assign {filled_in, value_in} = {f_step[f_n-1].filled, f_step[f_n-1].value};
      assign square_in = f_step[f_n-1].square;
      assign root_in = f_step[f_n-1].root;
    end

    wire found = step[f_n].word_d[TOP-f_n];
    wire [2*f_n-1:0] square_d = (square_in << 2) + (found ? {root_in, 2'b01} : 0);
    wire [f_n-1:0] root_d = {root_in, found};
    if (REGISTERED[f_n-1]) begin : registered
      reg [2*ROOT_BITS+3*f_n:0] held = 0;
      always @(posedge clk) held <= {filled_in, value_in, square_d, root_d};
      assign {filled, value, square, root} = held;
    end else begin : direct
      assign {filled, value, square, root} = {filled_in, value_in, square_d, root_d};
    end

    wire [2*f_n-1:0] digits = value >> F_LOW;
    wire [2*f_n+1:0] left = digits - square;
    wire [f_n+1:0] unrestored = root[0] ? left : left - {root, 1'b1};
    wire [TOP:0] word = {1'b0, root, ~unrestored[f_n:1], unrestored[0], {F_LOW{1'b0}}} | ~value & ~({(TOP + 1){1'b1}} << F_LOW);
    always @* if (filled) begin
      assert (square <= digits && left <= {root, 1'b0});
      assert (step[f_n].word_out == word);
      if (ROOT_BITS <= 8) assert (square == root * root);
    end
  end
endgenerate

always @* if (f_step[ROOT_BITS].filled) begin
  assert (root_o == f_step[ROOT_BITS].root);
  `COVER(root_o == 100 && f_step[ROOT_BITS].value == 10200);
end
