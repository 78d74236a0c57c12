`include "ram_fifo.vh"
