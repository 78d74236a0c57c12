// The registers and buffers of <{ interface.name }>. Its Verilog was made from the same definitions.
//
// Registers are 32 bits wide, and a 64-bit one has its low word first. Buffers are little-endian.
// Write the arguments, write AP_START to CONTROL, read CONTROL until it shows AP_DONE, then read STATUS.
#ifndef <{ prefix }>_H
#define <{ prefix }>_H

// Every buffer starts on a multiple of this many bytes, and is padded to one.
#define <{ prefix }>_ALIGNMENT <{ BUFFER_ALIGNMENT }>u
// On the card, the memory of master N starts at N times this.
#define <{ prefix }>_CHANNEL_BYTES <{ "{:#x}"|format(channel_bytes) }>ull
#define <{ prefix }>_PORTS <{ interface.ports }>u

// Bits of CONTROL.
#define <{ prefix }>_AP_START <{ "{:#x}"|format(registers::AP_START) }>u
#define <{ prefix }>_AP_DONE <{ "{:#x}"|format(registers::AP_DONE) }>u
#define <{ prefix }>_AP_IDLE <{ "{:#x}"|format(registers::AP_IDLE) }>u

// REG is a register's offset, PORT the master that a pointer is used on, and VALUE what an identity register holds.
<%- for register in interface.registers() %>
<%- let upper = register.name.to_uppercase() %>

<{ self::comment(register) }>
#define <{ prefix }>_REG_<{ upper }> <{ "{:#05x}"|format(register.offset) }>u
<%- match register.role %>
<%- when Role::Argument(ArgumentKind::Pointer { port }) %>
#define <{ prefix }>_PORT_<{ upper }> <{ port }>u
<%- when Role::Identity(value) %>
#define <{ prefix }>_VALUE_<{ upper }> <{ "{:#x}"|format(value) }>u
<%- else %>
<%- endmatch %>
<%- endfor %>

// Bits of STATUS.
<%- for error in interface.error_bits() %>
#define <{ prefix }>_ERROR_<{ error.name.to_uppercase() }> (1u << <{ error.bit }>)  // <{ error.description }>
<%- endfor %>

#endif
