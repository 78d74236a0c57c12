// The line between the driver and a Verilated design. The driver sees only named pins, so it is compiled once.
#pragma once

#include <cstdint>
#include <vector>

namespace model {

struct Port {
    const char* name;
    void* value;  // little-endian, in Verilator's storage: 1, 2, 4 or 8 bytes, or 32-bit words
    unsigned bits;
};

// Creates the design with every register at a random value. `waves` is a path, or empty for no trace.
std::vector<Port> open(uint32_t seed, const char* waves);

// Settles the design after its inputs changed, at `picoseconds` in the trace.
void evaluate(uint64_t picoseconds);

// Finishes the trace, and writes the line counts to `coverage` if the design was built to keep them.
void close(const char* coverage);

}  // namespace model
