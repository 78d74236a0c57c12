    .clk(ap_clk), .rst(rst), .start_i(<{ s }>_start), .address_i(<{ s }>_address), .count_i(<{ s }>_count),
    .idle_o(<{ s }>_idle), .request_o(<{ side }>_request[<{ i }>]), .grant_i(<{ side }>_grant[<{ i }>]),
    .address_o(<{ side }>_address[64*<{ i }> +: 64]), .len_o(<{ side }>_len[8*<{ i }> +: 8]), .final_o(<{ side }>_final[<{ i }>]),
