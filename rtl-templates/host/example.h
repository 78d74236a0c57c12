// One job for <{ name }>, with the golden model's answer.
#include <stddef.h>
#include <stdint.h>

#include "<{ name }>.h"

struct buffer {
    const char *name;
    int argument;           // its place among the kernel's arguments
    unsigned offset, port;  // of its pointer's register, and the master that reaches it
    size_t bytes;
    const uint8_t *input;   // NULL if the kernel fills it
    const uint8_t *golden;  // NULL if nothing is checked
    const uint8_t *mask;    // the bits of golden that the layout defines; NULL for all
};

struct scalar {
    unsigned offset;
    uint32_t value;
};
<%- for (array, bytes) in arrays %>

static const uint8_t <{ array }>[<{ bytes.len().max(1) }>] = {
<{ self::initialiser(bytes) }>};
<%- endfor %>

static const struct buffer buffers[] = {
<%- for buffer in buffers %>
<%- let upper = buffer.name.to_uppercase() %>
    {"<{ buffer.name }>", <{ buffer.argument }>, <{ prefix }>_REG_<{ upper }>, <{ prefix }>_PORT_<{ upper }>, <{ buffer.bytes }>, <{ buffer.arrays.join(", ") }>},
<%- endfor %>
};

static const struct scalar scalars[] = {
<%- for (scalar, value) in scalars %>
    {<{ prefix }>_REG_<{ scalar.to_uppercase() }>, <{ value }>u},
<%- endfor %>
};
