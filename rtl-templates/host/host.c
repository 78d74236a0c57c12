// Runs one job on <{ interface.name }> through the XDMA driver<% if has_xrt %> or XRT<% endif %>, and checks it against the golden answer.
// It exits with 0 if they agree, 1 if the files cannot be used, 2 on bad usage and 3 if the hardware fails.
#define _DEFAULT_SOURCE 1
#define _FILE_OFFSET_BITS 64

#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "<{ interface.name }>_example.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { BAD_FILES = 1, BAD_USAGE = 2, BAD_HARDWARE = 3 };
enum { PAGE_BYTES = 4096, PATH_BYTES = 4096, TIMEOUT_SECONDS = 30 };

// Set by a link that must be closed before the program ends.
static void (*close_card)(void);

__attribute__((format(printf, 2, 3))) _Noreturn static void die(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    if (close_card) close_card();
    exit(status);
}

static const char *join(char path[PATH_BYTES], const char *start, const char *end) {
    if (snprintf(path, PATH_BYTES, "%s%s", start, end) >= PATH_BYTES) die(BAD_FILES, "the path is too long");
    return path;
}

static size_t round_up(size_t bytes, size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

// A way to the card. A buffer is known by its index in `buffers`.
static struct link {
    uint32_t (*read_register)(unsigned offset);
    void (*write_register)(unsigned offset, uint32_t value);
    uint64_t (*place)(size_t index);  // finds room for it, and gives its address on the card
    void (*read)(size_t index, void *bytes, size_t count);
    void (*write)(size_t index, void *bytes, size_t count);
} card;

#include "link-xdma.h"
<%- if has_xrt %>
#include "link-xrt.h"
<%- endif %>

static struct link open_card(int argc, char **argv) {
<%- if has_xrt %>
    unsigned index;
    char more;
    if (argc == 3 && sscanf(argv[1], "xrt:%u%c", &index, &more) == 1) return open_xrt(index, argv[2]);
    if (argc < 2 || argc > 3 || !strncmp(argv[1], "xrt:", 4)) die(BAD_USAGE, "usage: host xrt:0 XCLBIN, or host /dev/xdma0");
<%- else %>
    if (argc != 2) die(BAD_USAGE, "usage: host DEVICE, where the driver's files are DEVICE_user and so on: /dev/xdma0");
<%- endif %>
    return open_xdma(argv[1]);
}

static void require_identity(const char *name, unsigned offset, uint32_t wanted) {
    const uint32_t found = card.read_register(offset);
    if (found != wanted)
        die(BAD_HARDWARE, "the card holds another design: its %s is 0x%" PRIx32 ", not 0x%" PRIx32, name, found, wanted);
}

// Whole pages, which suit any DMA engine.
static uint8_t *allocate(size_t bytes) {
    uint8_t *const pages = aligned_alloc(PAGE_BYTES, round_up(bytes + 1, PAGE_BYTES));
    if (!pages) die(BAD_FILES, "out of memory");
    return pages;
}

// Outputs are written too: memory with ECC must be written before it is read, and an old answer must not pass.
static void upload(size_t index) {
    const struct buffer *const buffer = &buffers[index];
    const uint64_t address = card.place(index);
    const size_t padded = round_up(buffer->bytes, <{ prefix }>_ALIGNMENT);
    uint8_t *const bytes = allocate(padded);
    memset(bytes, buffer->input ? 0 : 0xa5, padded);
    if (buffer->input) memcpy(bytes, buffer->input, buffer->bytes);
    card.write(index, bytes, padded);
    free(bytes);
    card.write_register(buffer->offset, (uint32_t)address);
    card.write_register(buffer->offset + 4, (uint32_t)(address >> 32));
}

static void run(void) {
    const time_t deadline = time(NULL) + TIMEOUT_SECONDS;
    card.write_register(<{ prefix }>_REG_CONTROL, <{ prefix }>_AP_START);
    while (!(card.read_register(<{ prefix }>_REG_CONTROL) & <{ prefix }>_AP_DONE)) {
        if (time(NULL) > deadline) die(BAD_HARDWARE, "the kernel was not done within %d s", TIMEOUT_SECONDS);
        usleep(100);
    }
    const uint32_t status = card.read_register(<{ prefix }>_REG_STATUS);
    if (status) die(BAD_HARDWARE, "the kernel ended with status 0x%" PRIx32 "; <{ interface.name }>.h names its bits", status);
}

static void check(size_t index) {
    const struct buffer *const buffer = &buffers[index];
    uint8_t *const found = allocate(buffer->bytes);
    card.read(index, found, buffer->bytes);
    for (size_t at = 0; at < buffer->bytes; at++)
        if ((found[at] ^ buffer->golden[at]) & (buffer->mask ? buffer->mask[at] : 0xff))
            die(BAD_HARDWARE, "byte %zu of %s is 0x%02x, and should be 0x%02x", at, buffer->name, found[at],
                buffer->golden[at]);
    free(found);
}

int main(int argc, char **argv) {
    card = open_card(argc, argv);
<% for register in interface.registers() %>
<%- if register.offset >= registers::MAGIC && register.offset <= registers::FINGERPRINT %>
<%- let upper = register.name.to_uppercase() %>
    require_identity("<{ register.name }>", <{ prefix }>_REG_<{ upper }>, <{ prefix }>_VALUE_<{ upper }>);
<%- endif %>
<%- endfor %>
    // This read also clears a done that an interrupted run left behind.
    if (!(card.read_register(<{ prefix }>_REG_CONTROL) & <{ prefix }>_AP_IDLE)) die(BAD_HARDWARE, "the kernel is busy");

    for (size_t index = 0; index < COUNT(buffers); index++) upload(index);
    for (size_t index = 0; index < COUNT(scalars); index++) card.write_register(scalars[index].offset, scalars[index].value);
    run();
    for (size_t index = 0; index < COUNT(buffers); index++)
        if (buffers[index].golden) check(index);

    const uint64_t low = card.read_register(<{ prefix }>_REG_CYCLES), high = card.read_register(<{ prefix }>_REG_CYCLES + 4);
    printf("PASS: the golden answer, in %" PRIu64 " cycles\n", high << 32 | low);
    if (close_card) close_card();
    return 0;
}
