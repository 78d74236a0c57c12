// Reads an array's commands ahead of it. It checks each, asks for its particles, and passes it on as an order.
// An order is a decoded command; a command that holds and pairs makes two. The last order has the flag `ends`.
// After a wrong command it drops all the rest.
module <{ name }>_fetcher (
  input  wire clk,
  input  wire rst,
  input  wire start_i,  // with the start of the commands' stream
  input  wire [<{ shape.bin_bits }>:0] bin_count_i,
  input  wire [<{ command::FIRST_BITS }>:0] count_a_i, count_b_i,
  input  wire [63:0] set_a_i, set_b_i,
  output reg  bad_command_o,
  input  wire commands_idle_i,
  input  wire commands_valid_i,
  output wire commands_ready_o,
  input  wire [63:0] commands_data_i,
  output reg  particles_start_o,
  output wire [63:0] particles_address_o,
  output wire [<{ command::COUNT_BITS }>:0] particles_count_o,
  input  wire particles_idle_i,
  input  wire room_i,
  output reg  push_o,
  output wire [<{ shape.order_bits() - 1 }>:0] order_o
);
  localparam BITS = <{ design.coord_bits }>;
  localparam BIN_BITS = <{ shape.bin_bits }>;
  localparam FIELD_BITS = <{ command::FIELD_BITS }>;
  localparam PAYLOAD_BITS = <{ shape.payload_bits() }>;
  localparam [1:0] CENTRE = 2'd0, HOLD_AND_PAIR = 2'd2, PASS = 2'd3;
  localparam [2:0] IDLE = 3'd0, STARTING = 3'd1, TAKE = 3'd2, MEASURE = 3'd3, JUDGE = 3'd4, ISSUE = 3'd5, END = 3'd6;

  reg [2:0] state_q;
  reg [63:0] command_q, set_q;
  reg [BIN_BITS-1:0] low_q, high_q;  // the window so far
  reg [20:0] last_q, set_count_q;
  reg [15:0] width_q;
  reg [12:0] last_item_q;
  reg [9:0] groups_q;
  reg is_held_q, is_own_q, ends_q, moves_q, leaves_q, is_wrong_q;

  wire [1:0] kind = command_q[1:0];
  wire [19:0] first = command_q[21:2];
  wire [11:0] more = command_q[33:22];  // the count, less one
  wire [14:0] low = command_q[48:34], high = command_q[63:49];
  wire is_centre = kind == CENTRE;
  wire holds = !is_centre && kind != PASS && !is_own_q;
  wire issues = state_q == ISSUE && room_i && (is_centre || particles_idle_i);
  wire is_dropped = bad_command_o || (is_wrong_q && !is_centre);

  assign commands_ready_o = state_q == TAKE;
  // A transfer starts on a multiple of 64 bytes, and is a whole number of groups of 8 particles (64 bytes).
  assign particles_count_o = {groups_q, 3'd0};
  <{ name }>_address_adder first_group (
    .clk(clk), .address_i(set_q), .offset_i({41'd0, first[19:3], 6'd0}), .address_o(particles_address_o)
  );

  always @(posedge clk) begin
    case (state_q)
      STARTING: state_q <= TAKE;
      TAKE: if (commands_valid_i) state_q <= MEASURE; else if (commands_idle_i) state_q <= END;
      MEASURE: state_q <= JUDGE;
      JUDGE: state_q <= ISSUE;
      ISSUE: if (is_dropped) state_q <= TAKE; else if (issues) state_q <= holds && kind == HOLD_AND_PAIR ? MEASURE : TAKE;
      END: if (room_i) state_q <= IDLE;
      default: if (start_i) state_q <= STARTING;
    endcase
    if (rst) state_q <= IDLE;

    if (state_q == TAKE) command_q <= commands_data_i;

    set_q <= kind == PASS ? set_b_i : set_a_i;
    set_count_q <= kind == PASS ? count_b_i : count_a_i;
    last_q <= {1'b0, first} + {9'd0, more};
    last_item_q <= {10'd0, first[2:0]} + {1'b0, more};
    width_q <= {1'b0, high} - {1'b0, low};

    groups_q <= last_item_q[12:3] + 1'b1;
    is_wrong_q <= last_q >= set_count_q || width_q >= 16'd<{ design.window }>
      || {1'b0, high} >= <{ self.zeros("bin_count_i", shape.bin_bits + 1, 16) }>
      || (kind == PASS ? !is_held_q : more >= 12'd<{ design.lanes }>);
    moves_q <= low[BIN_BITS-1:0] > low_q;
    leaves_q <= low[BIN_BITS-1:0] > high_q || high[BIN_BITS-1:0] < high_q;

    push_o <= !rst && ((issues && !is_dropped) || (state_q == END && room_i));
    ends_q <= state_q == END;
    particles_start_o <= !rst && issues && !is_dropped && !is_centre;
    if (state_q == ISSUE && is_dropped) bad_command_o <= 1'b1;
    // The order is still made of this command, in the cycle after it was issued.
    if (push_o) is_own_q <= holds && kind == HOLD_AND_PAIR;
    if (push_o) is_held_q <= !is_centre;
    if (particles_start_o) {low_q, high_q} <= {low[BIN_BITS-1:0], high[BIN_BITS-1:0]};
    if (start_i) {bad_command_o, is_own_q, is_held_q, low_q, high_q} <= {(3 + 2 * BIN_BITS){1'b0}};
  end

  wire [PAYLOAD_BITS-1:0] centre = <{ self.zeros("{command_q[4+2*FIELD_BITS+:BITS], command_q[4+FIELD_BITS+:BITS], command_q[4+:BITS]}", 3 * design.coord_bits, shape.payload_bits()) }>;
  wire [PAYLOAD_BITS-1:0] run = <{ self.zeros("{high[BIN_BITS-1:0], low[BIN_BITS-1:0], last_item_q, first[2:0]}", shape.run_bits(), shape.payload_bits()) }>;
  wire feeds = !ends_q && !is_centre;
  assign order_o = {ends_q, feeds, holds, is_own_q, ends_q || (feeds && leaves_q), feeds && moves_q, is_centre ? centre : run};
endmodule
