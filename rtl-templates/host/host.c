// Runs one job on <{ interface.name }> through the XDMA driver's device files, and checks it against the golden answer.
// It exits with 0 if they agree, 1 if the files cannot be used, 2 on bad usage and 3 if the hardware fails.
#define _DEFAULT_SOURCE
#define _FILE_OFFSET_BITS 64

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#include "<{ interface.name }>_example.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { BAD_FILES = 1, BAD_USAGE = 2, BAD_HARDWARE = 3 };
enum { PAGE_BYTES = 4096, TIMEOUT_SECONDS = 30 };
// The driver's errno for a transfer that timed out is the kernel's own ERESTARTSYS.
enum { DRIVER_TIMEOUT = 512 };
// The exported block design has a bit there for each memory channel that has calibrated, below a mark.
enum { CALIBRATION_OFFSET = <{ "{:#x}"|format(CALIBRATION_OFFSET) }>, CALIBRATION_BITS = <{ CALIBRATION_BITS }>, CALIBRATION_MARK = <{ "{:#x}"|format(CALIBRATION_MARK) }> };

static int registers, to_card, from_card;

__attribute__((format(printf, 2, 3))) _Noreturn static void die(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(status);
}

static int open_device(const char *device, const char *suffix, int flags) {
    char path[4096];
    if (snprintf(path, sizeof path, "%s%s", device, suffix) >= (int)sizeof path) die(BAD_FILES, "the path is too long");
    const int file = open(path, flags);
    if (file < 0) die(BAD_FILES, "cannot open %s: %s", path, strerror(errno));
    return file;
}

_Noreturn static void explain_timeout(void) {
    uint32_t word;
    if (pread(registers, &word, sizeof word, CALIBRATION_OFFSET) != sizeof word || (word ^ CALIBRATION_MARK) >> CALIBRATION_BITS)
        die(BAD_HARDWARE, "the DMA timed out; the card's memory may not have calibrated");
    for (int channel = 0; channel < CALIBRATION_BITS; channel++)
        if (!(word >> channel & 1)) die(BAD_HARDWARE, "the DMA timed out; memory channel %d has not calibrated", channel);
    die(BAD_HARDWARE, "the DMA timed out; the memory has calibrated, so load the bitstream again");
}

// A file's offset is the address on the card. The driver may move less than it was asked to.
static void transfer(int file, bool writing, uint64_t address, void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        char *const rest = (char *)bytes + done;
        const off_t at = (off_t)(address + done);
        const ssize_t moved = writing ? pwrite(file, rest, count - done, at) : pread(file, rest, count - done, at);
        if (moved < 0 && errno == EINTR) continue;
        if (moved < 0 && errno == DRIVER_TIMEOUT) explain_timeout();
        if (moved <= 0)
            die(BAD_HARDWARE, "cannot %s the card at 0x%" PRIx64 ": %s", writing ? "write to" : "read from",
                address + done, moved < 0 ? strerror(errno) : "nothing was moved");
        done += (size_t)moved;
    }
}

static uint32_t read_register(unsigned offset) {
    uint32_t value;
    transfer(registers, false, offset, &value, sizeof value);
    return value;
}

static void write_register(unsigned offset, uint32_t value) {
    transfer(registers, true, offset, &value, sizeof value);
}

static void require_identity(const char *name, unsigned offset, uint32_t wanted) {
    const uint32_t found = read_register(offset);
    if (found != wanted)
        die(BAD_HARDWARE, "the card holds another design: its %s is 0x%" PRIx32 ", not 0x%" PRIx32, name, found, wanted);
}

static size_t round_up(size_t bytes, size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

// Whole pages, which suit any DMA engine.
static uint8_t *allocate(size_t bytes) {
    uint8_t *const pages = aligned_alloc(PAGE_BYTES, round_up(bytes + 1, PAGE_BYTES));
    if (!pages) die(BAD_FILES, "out of memory");
    return pages;
}

// Outputs are written too: memory with ECC must be written before it is read, and an old answer must not pass.
static void upload(const struct buffer *buffer, uint64_t address) {
    const size_t padded = round_up(buffer->bytes, <{ prefix }>_ALIGNMENT);
    uint8_t *const bytes = allocate(padded);
    memset(bytes, buffer->input ? 0 : 0xa5, padded);
    if (buffer->input) memcpy(bytes, buffer->input, buffer->bytes);
    transfer(to_card, true, address, bytes, padded);
    free(bytes);
    write_register(buffer->offset, (uint32_t)address);
    write_register(buffer->offset + 4, (uint32_t)(address >> 32));
}

static void run(void) {
    const time_t deadline = time(NULL) + TIMEOUT_SECONDS;
    write_register(<{ prefix }>_REG_CONTROL, <{ prefix }>_AP_START);
    while (!(read_register(<{ prefix }>_REG_CONTROL) & <{ prefix }>_AP_DONE)) {
        if (time(NULL) > deadline) die(BAD_HARDWARE, "the kernel was not done within %d s", TIMEOUT_SECONDS);
        usleep(100);
    }
    const uint32_t status = read_register(<{ prefix }>_REG_STATUS);
    if (status) die(BAD_HARDWARE, "the kernel ended with status 0x%" PRIx32 "; <{ interface.name }>.h names its bits", status);
}

static void check(const struct buffer *buffer, uint64_t address) {
    uint8_t *const found = allocate(buffer->bytes);
    transfer(from_card, false, address, found, buffer->bytes);
    for (size_t at = 0; at < buffer->bytes; at++)
        if ((found[at] ^ buffer->golden[at]) & (buffer->mask ? buffer->mask[at] : 0xff))
            die(BAD_HARDWARE, "byte %zu of %s is 0x%02x, and should be 0x%02x", at, buffer->name, found[at],
                buffer->golden[at]);
    free(found);
}

int main(int argc, char **argv) {
    if (argc != 2) die(BAD_USAGE, "usage: host DEVICE, where the driver's files are DEVICE_user and so on: /dev/xdma0");
    registers = open_device(argv[1], "_user", O_RDWR);
    to_card = open_device(argv[1], "_h2c_0", O_WRONLY);
    from_card = open_device(argv[1], "_c2h_0", O_RDONLY);
    if (flock(registers, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) die(BAD_FILES, "another program is using the card");
<% for register in interface.registers() %>
<%- if register.offset >= registers::MAGIC && register.offset <= registers::FINGERPRINT %>
<%- let upper = register.name.to_uppercase() %>
    require_identity("<{ register.name }>", <{ prefix }>_REG_<{ upper }>, <{ prefix }>_VALUE_<{ upper }>);
<%- endif %>
<%- endfor %>
    // This read also clears a done that an interrupted run left behind.
    if (!(read_register(<{ prefix }>_REG_CONTROL) & <{ prefix }>_AP_IDLE)) die(BAD_HARDWARE, "the kernel is busy");

    uint64_t addresses[COUNT(buffers)], taken[<{ prefix }>_PORTS] = {0};
    for (size_t index = 0; index < COUNT(buffers); index++) {
        const struct buffer *const buffer = &buffers[index];
        addresses[index] = buffer->port * <{ prefix }>_CHANNEL_BYTES + taken[buffer->port];
        taken[buffer->port] += round_up(buffer->bytes, PAGE_BYTES);
        upload(buffer, addresses[index]);
    }
    for (size_t index = 0; index < COUNT(scalars); index++) write_register(scalars[index].offset, scalars[index].value);
    run();
    for (size_t index = 0; index < COUNT(buffers); index++)
        if (buffers[index].golden) check(&buffers[index], addresses[index]);

    const uint64_t low = read_register(<{ prefix }>_REG_CYCLES), high = read_register(<{ prefix }>_REG_CYCLES + 4);
    printf("PASS: the golden answer, in %" PRIu64 " cycles\n", high << 32 | low);
    return 0;
}
