// The filter's feeder: ends enter the chain at least 16 cycles apart, never more than count_i of them, and only a
// letter that was taken from the queue advances the PEs.
`include "clocked.vh"
reg [4:0] f_since;  // the cycles since this job's latest end, up to 16
reg [31:0] f_left;
reg [1:0] f_rest = 0;  // the cycles without a job, up to 3
wire f_busy = loading_q || running_o;

always @(posedge clk) begin
  f_since <= !running_o ? 16 : ended_o ? 1 : f_since + (f_since < 16);
  f_left <= start_i ? count_i : f_left - ended_o;
  f_rest <= !f_live || f_busy ? 0 : f_rest + !(&f_rest);
  if (f_steady && advances_q) assert ($past(valid_i && ready_o && !end_i && !stop_i));
end

always @* begin
  if (start_i) `GIVEN(&f_rest && !f_busy);
  if (f_live) begin
    assert (!(loading_q && running_o) && (running_o || !padding_q) && (padding_q || !done_o));
    if (f_busy) assert (wanted_q == {1'b0, f_left} - 1'b1 + counts_q);
    if (loading_q) assert (!may_end_q && !ended_o);
    if (running_o) begin
      if (ended_o) assert (f_left != 0 && f_since == 16 && !may_end_q && !counts_q);
      if (may_end_q) assert (f_since >= 15 && !counts_q && pause_q[4]);
      assert (f_since <= 16 && (pause_q[4] ? f_since >= 14 : pause_q <= 12 && f_since + pause_q >= 13));
    end
    `COVER(loading_q && wanted_q == 5);  // no job runs within the steps that are searched
  end
end
