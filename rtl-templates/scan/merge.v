// Keeps the better of this stripe's result and that of the stripes before. Latency 2 steps.
// A result is {0, target end, query end, score}, 32 bits each.
module <{ name }>_merge (
  input  wire clk,
  input  wire advance_i,
  input  wire first_stripe_i,
<%- if !w.local %>
  input  wire occupied_i,  // the query reaches into this stripe
<%- endif %>
  input  wire [127:0] result_i,
  input  wire [127:0] earlier_i,
  output reg  [127:0] merged_o
);
  localparam [127:0] FIELDS = <{ self.result_mask() }>;

  reg [127:0] result_q, earlier_q;
<%- if w.local %>
  reg higher_q, equal_q, sooner_q;

  // On a tie in score and row the earlier stripe stays, since its column is the smaller.
  wire replace = first_stripe_i || higher_q || (equal_q && sooner_q);
<%- else %>
  reg occupied_q;

  wire replace = first_stripe_i || occupied_q;
<%- endif %>

  always @(posedge clk)
    if (advance_i) begin
      {result_q, earlier_q} <= {result_i, earlier_i};
<%- if w.local %>
      higher_q <= result_i[<{ w.score_bits - 1 }>:0] > earlier_i[<{ w.score_bits - 1 }>:0];
      equal_q <= result_i[<{ w.score_bits - 1 }>:0] == earlier_i[<{ w.score_bits - 1 }>:0];
      sooner_q <= result_i[64 +: <{ w.row_bits }>] < earlier_i[64 +: <{ w.row_bits }>];
<%- else %>
      occupied_q <= occupied_i;
<%- endif %>
      merged_o <= FIELDS & (replace ? result_q : earlier_q);
    end
endmodule
