# The kernel alone, at <{ p.clock.mhz }> MHz. Paths to and from its ports are timed only in a whole design.
create_clock -name ap_clk -period <{ "{:.3}"|format(1e3 / p.clock.mhz) }> [get_ports ap_clk]
