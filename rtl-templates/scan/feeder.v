// Takes the arrays through one pass: loads the queries,<% if w.matrix %> has the matrix broadcast,<% endif %> feeds every row, and flushes.
// It takes a step in each cycle in which its inputs are there and room_i was high. The outputs describe that step a
// cycle later. Outside the rows it feeds top borders, so that no pass sees anything of the one before.
module <{ name }>_feeder (
  input  wire clk,
  input  wire rst,
  input  wire start_i,
  output reg  idle_o,
  input  wire room_i,
  input  wire queries_idle_i,
  input  wire queries_valid_i,
  output wire queries_ready_o,
  input  wire [<{ 8 * d.arrays - 1 }>:0] queries_data_i,
  input  wire targets_idle_i,
  input  wire targets_valid_i,
  output wire targets_ready_o,
  input  wire [7:0] targets_data_i,
  input  wire border_valid_i,  // the row's left border is at hand
  output wire border_ready_o,
  output reg  advance_o,
  output reg  load_o,
  output reg  [<{ 8 * d.arrays - 1 }>:0] queries_o,
  output reg  [7:0] target_o,
<%- if w.matrix %>
  output reg  sweep_o,
<%- endif %>
  output reg  entering_o,  // a row of the targets enters the first PE
  output reg  holding_o,   // one is in the array, or has just left it
  output reg  leaving_o    // one has just left the last PE
);
  // A phase counts down from its steps less 2, so that the sign marks its last step.
  localparam SIGN = <{ w.steps_bits - 1 }>;
  localparam [SIGN:0] ARRAY_STEPS = <{ self.signed(w.steps_bits, d.pes as i32 - 2) }>;  // <{ d.pes }> PEs
<%- if w.matrix %>
  localparam [SIGN:0] SWEEP_STEPS = <{ self.signed(w.steps_bits, w.sweep_steps() as i32 - 2) }>;  // <{ w.sweep_steps() }> entries
<%- endif %>
  localparam [SIGN:0] DRAIN_STEPS = <{ self.signed(w.steps_bits, w.drain_steps() as i32 - 2) }>;  // from the last PE to the results' queue

  reg room_q, loading_q, feeding_q, flushing_q, draining_q;
  reg [SIGN:0] steps_q;
  reg [SIGN:0] filling_q;  // negative once the first row has crossed the array

  wire last = steps_q[SIGN];
  wire load = room_q && loading_q && (queries_valid_i || queries_idle_i);
  wire feed = room_q && feeding_q && targets_valid_i && border_valid_i;
  wire flush = room_q && flushing_q;
  wire coast = room_q && <% if w.matrix %>(sweep_o || draining_q)<% else %>draining_q<% endif %>;

  assign queries_ready_o = room_q && loading_q;
  assign targets_ready_o = room_q && feeding_q && border_valid_i;
  assign border_ready_o = room_q && feeding_q && targets_valid_i;

  always @(posedge clk) begin
    room_q <= room_i;
    if (idle_o || feeding_q) steps_q <= ARRAY_STEPS;
    else if (load || flush || coast) steps_q <= !last ? steps_q - 1'b1 : <% if w.matrix %>loading_q ? SWEEP_STEPS : <% endif %>DRAIN_STEPS;
    if (loading_q) filling_q <= ARRAY_STEPS + 1'b1;
    else if ((feed || flush) && !filling_q[SIGN]) filling_q <= filling_q - 1'b1;

    if (start_i) {idle_o, loading_q} <= 2'b01;
<%- if w.matrix %>
    if (load && last) {loading_q, sweep_o} <= 2'b01;
    if (room_q && sweep_o && last) {sweep_o, feeding_q} <= 2'b01;
<%- else %>
    if (load && last) {loading_q, feeding_q} <= 2'b01;
<%- endif %>
    if (feeding_q && targets_idle_i) {feeding_q, flushing_q} <= 2'b01;
    if (flush && last) {flushing_q, draining_q} <= 2'b01;
    if (room_q && draining_q && last) {draining_q, idle_o} <= 2'b01;

    advance_o <= load || feed || flush || coast;
    load_o <= load;
    queries_o <= queries_idle_i ? {<{ d.arrays }>{8'hff}} : queries_data_i;
    target_o <= feeding_q ? targets_data_i : 8'hff;
    entering_o <= feed;
    holding_o <= feed || flush;
    leaving_o <= (feed || flush) && filling_q[SIGN];

    if (rst) begin
      idle_o <= 1'b1;
      {loading_q, <% if w.matrix %>sweep_o, <% endif %>feeding_q, flushing_q, draining_q, holding_o, leaving_o} <= <% if w.matrix %>7<% else %>6<% endif %>'d0;
    end
  end
endmodule
