  localparam BITS = <{ shape.sum.lane_bits }>;

  wire [BITS-1:0] own_sum;
  wire [<{ shape::LEVEL_BITS }>:0] result_top;
  wire [BITS-<{ shape::LEVEL_BITS + 2 }>:0] unused_result;
  wire [BIN_BITS-1:0] fullest_address;
  wire keeping;

  <{ name }>_accumulator sum_bins (
    .clk(clk), .address_i(address_q), .clear_i(clear_q), .increment_i(product_q),
    .value_o(own_sum), .result_o({result_top, unused_result})
  );
  <{ name }>_fullest fullest (.clk(clk), .address_i(address_q), .clear_i(clear_q), .top_i(result_top), .address_o(fullest_address));
  <{ name }>_delay #(.CYCLES(3)) keeping_delay (.clk(clk), .data_i(!clear_q), .data_o(keeping));

  reg take_q;
  reg [1:0] sweep_q;
  reg [BIN_BITS-1:0] take_address_q, passed_address_q;
  reg [BITS-1:0] taken_q;
  reg [<{ shape.sum.drain_bits - 1 }>:0] passed_sum_q;

  // Offset to be unsigned, so that the bits above it cost no logic. The array takes the offsets off again.
  wire [BITS-1:0] offset_sum = {~taken_q[BITS-1], taken_q[BITS-2:0]};

  // A sum moves a lane in two cycles, and spill_i in one, so the lanes' spilled bins never meet on the chain.
  always @(posedge clk) begin
    spill_o <= spill_i;
    sweep_q <= rst ? 2'b00 : {sweep_q[0], sweep_i};
    take_q <= sweep_i || spill_i;
    take_address_q <= spill_i ? fullest_address : address_i;
    passed_address_q <= take_address_q;

    taken_q <= keeping ? {BITS{1'b0}} : own_sum;
    passed_sum_q <= sum_i + <{ self.zeros("offset_sum", shape.sum.lane_bits, shape.sum.drain_bits) }>;
    sum_o <= passed_sum_q;
  end
  assign {take, take_address} = {take_q, take_address_q};
  assign {sweep_o, address_o} = {sweep_q[1], passed_address_q};
