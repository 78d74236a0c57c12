`define BLOCK_RAM
`include "ram_fifo.vh"
`undef BLOCK_RAM
