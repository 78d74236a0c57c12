// Refuses an impossible job, or runs its passes one after the other. A pass reads all the targets once.
module <{ name }>_sequencer (
  input  wire clk,
  input  wire rst,
  input  wire start_i,
  input  wire [31:0] query_length_i,
  input  wire [31:0] target_bytes_i,
  input  wire [31:0] target_count_i,
  input  wire write_directions_i,
  input  wire quiet_i,  // the pass is over: all its writes are in memory
  input  wire last_i,   // this pass is the job's last
  output reg  next_o,   // on to the next stripe: the query letters that the PEs hold in one pass
  output reg  pass_o,   // a pass begins, two cycles after start_i or next_o
  output reg  done_o,
  output reg  [3:0] refusals_o  // {more targets than bytes, no directions, too many bytes, query too long}
);
  reg preparing_q, quiet_q, running_q;
  reg [1:0] settling_q;  // quiet_q is out of date just after a pass begins

  wire refused = |refusals_o;
  wire passed = running_q && quiet_q;

  always @(posedge clk) begin
    refusals_o <= {
      target_count_i > target_bytes_i,
      <% if w.directions %>1'b0<% else %>write_directions_i<% endif %>,
      |target_bytes_i[31:<{ w.row_bits }>],
      query_length_i > 32'd<{ d.max_query }>};
    preparing_q <= (start_i && !refused) || next_o;
    pass_o <= preparing_q;
    settling_q <= {settling_q[0], pass_o};
    quiet_q <= quiet_i;
    running_q <= settling_q[1] || (running_q && !quiet_q);
    next_o <= passed && !last_i;
    done_o <= (start_i && refused) || (passed && last_i);
    if (rst) {preparing_q, pass_o, settling_q, running_q, next_o, done_o} <= 7'd0;
  end
<%- if w.directions %>

  wire unused_directions = write_directions_i;
<%- endif %>
endmodule
