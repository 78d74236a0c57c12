// Smith-Waterman on lists of pairs: <{ d.arrays }> x <{ d.pes }> PEs, and a walker for each array, so that no direction leaves the chip.
// The start passes from array to array, with the addresses of each one's list and results. Done and the errors pass
// along the same way.
// A job that is refused touches no memory.
module <{ name }>_core (
<{ ports }>
);
  localparam ARRAYS = <{ d.arrays }>;

  reg is_refused_q, accepted_q, refused_q;
  wire [ARRAYS:0] start, done;
  wire [63:0] list_address [0:ARRAYS];
  wire [63:0] results_address [0:ARRAYS];
  wire [3:0] error [0:ARRAYS];
  wire [ARRAYS-1:0] list_idle, list_valid, list_ready, results_idle, results_valid, results_ready;
  wire [<{ 2 * s.field_bits - 1 }>:0] list_data [0:ARRAYS-1];
  wire [15:0] results_data [0:ARRAYS-1];

  always @(posedge clk) begin
    is_refused_q <= |{list_bytes_i[5:0], result_bytes_i[5:0]} || record_words_i < 16'd<{ FEWEST_RECORD_WORDS }>;
    {accepted_q, refused_q} <= {start_i && !is_refused_q, start_i && is_refused_q};
  end

  assign {start[0], done[0], list_address[0], results_address[0], error[0]} = {{2{accepted_q}}, lists_i, results_i, 4'd0};
  assign done_o = done[ARRAYS] || refused_q;
  assign error_o = is_refused_q ? 5'b00001 : {error[ARRAYS], 1'b0};
  wire unused = &{start[ARRAYS], list_address[ARRAYS], results_address[ARRAYS]};

  genvar a;
  generate
    for (a = 0; a < ARRAYS; a = a + 1) begin : g_array
      reg start_q, restart_q, finished_q, is_awaited_q, done_q;  // awaited: the arrays before it are done
      reg [3:0] error_q;
      wire [3:0] own_error;
      wire [15:0] word;
      wire word_valid, word_ready, word_last, recorded, closing, finished;

      always @(posedge clk) begin
        {start_q, restart_q} <= {start[a], rst || start[a]};
        finished_q <= finished && !start[a] && !restart_q;
        {is_awaited_q, done_q} <= {done[a] || (is_awaited_q && !finished_q), is_awaited_q && finished_q};
        error_q <= error[a] | own_error;
        if (rst) {start_q, is_awaited_q, done_q} <= 3'd0;
      end
      assign {start[a+1], done[a+1], error[a+1]} = {start_q, done_q, error_q};

      // The arguments hold for some cycles before the start, so the adders' upper halves are ready in time.
      <{ name }>_address_adder next_list (
        .clk(clk), .address_i(list_address[a]), .offset_i({32'd0, list_bytes_i[31:6], 6'd0}), .address_o(list_address[a+1]));
      <{ name }>_address_adder next_results (
        .clk(clk), .address_i(results_address[a]), .offset_i({32'd0, result_bytes_i[31:6], 6'd0}), .address_o(results_address[a+1]));

      <{ name }>_<% if crossing::are_far(*d.arrays) %>far_<% endif %>aligner aligner (
        .clk(clk), .rst(rst), .start_i(start[a]), .error_o(own_error[2:0]),
        .list_idle_i(list_idle[a]), .list_valid_i(list_valid[a]), .list_ready_o(list_ready[a]), .list_data_i(list_data[a]),
        .word_valid_o(word_valid), .word_ready_i(word_ready), .word_o({word_last, word}), .recorded_i(recorded), .closing_o(closing));

      <{ name }>_recorder recorder (
        .clk(clk), .restart_i(restart_q), .record_words_i(record_words_i), .closing_i(closing),
        .valid_i(word_valid), .last_i(word_last), .ready_o(word_ready), .word_i(word), .recorded_o(recorded),
        .is_full_i(results_idle[a]), .ready_i(results_ready[a]), .valid_o(results_valid[a]), .word_o(results_data[a]),
        .finished_o(finished), .overflowed_o(own_error[3]));
    end
  endgenerate
<%- for a in 0..d.arrays %>

  assign {list<{ a }>_start_o, list<{ a }>_address_o, list<{ a }>_count_o} = {start[<{ a }>], list_address[<{ a }>], list_bytes_i[31:<{ s.step_bytes().ilog2() }>]};
  assign {list_idle[<{ a }>], list_valid[<{ a }>], list<{ a }>_ready_o, list_data[<{ a }>]} = {list<{ a }>_idle_i, list<{ a }>_valid_i, list_ready[<{ a }>], list<{ a }>_data_i};
  assign {records<{ a }>_start_o, records<{ a }>_address_o, records<{ a }>_count_o} = {start[<{ a }>], results_address[<{ a }>], result_bytes_i[31:1]};
  assign {results_idle[<{ a }>], results_ready[<{ a }>], records<{ a }>_valid_o, records<{ a }>_data_o} = {records<{ a }>_idle_i, records<{ a }>_ready_i, results_valid[<{ a }>], results_data[<{ a }>]};
<%- endfor %>
endmodule
