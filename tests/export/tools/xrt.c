// Stands in for libxrt_coreutil, with XRT's own prototypes, on the files of stand_in.rs.
// XRT_CARD is what their names start with, XRT_KERNEL the kernel's name, and XRT_BANKS a digit for each argument: its bank.
// The function named in XRT_FAILS fails. As in XRT, a buffer has a copy on the host, and only a sync reaches the card.
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#include <xrt/xrt_bo.h>
#include <xrt/xrt_device.h>
#include <xrt/xrt_kernel.h>

#define FAILS (getenv("XRT_FAILS") && !strcmp(getenv("XRT_FAILS"), __func__))

enum { BANK_BITS = 33, PAGE_BYTES = 4096 };

struct buffer {
    uint64_t address;
    size_t bytes;
    char *copy;
};

static int registers, memory;
static bool is_loaded;

static int open_card(const char *suffix) {
    char path[4096];
    snprintf(path, sizeof path, "%s%s", getenv("XRT_CARD"), suffix);
    return open(path, O_RDWR);
}

// Not pread and pwrite, which driver.c cuts short.
static int move(int file, bool writing, uint64_t at, void *bytes, size_t count) {
    lseek(file, (off_t)at, SEEK_SET);
    return (writing ? write(file, bytes, count) : read(file, bytes, count)) == (ssize_t)count ? 0 : -1;
}

static bool holds(const struct buffer *buffer, size_t count, size_t at) { return at + count <= buffer->bytes; }

xrtDeviceHandle xrtDeviceOpen(unsigned index) {
    registers = open_card("_user");
    memory = open_card("_h2c_0");
    return index == 0 ? &memory : NULL;
}

int xrtDeviceClose(xrtDeviceHandle device) { return device != &memory; }

int xrtDeviceLoadXclbin(xrtDeviceHandle device, const struct axlf *xclbin) {
    is_loaded = device == &memory && !strcmp(xclbin->m_magic, "xclbin2") && !FAILS;
    return is_loaded ? 0 : -1;
}

int xrtDeviceLoadXclbinFile(xrtDeviceHandle device, const char *path) {
    struct axlf xclbin;
    return move(open(path, O_RDONLY), false, 0, &xclbin, sizeof xclbin) || xrtDeviceLoadXclbin(device, &xclbin);
}

int xrtDeviceGetXclbinUUID(xrtDeviceHandle device, xuid_t uuid) {
    memset(uuid, 7, sizeof(xuid_t));
    return device != &memory || !is_loaded;
}

xrtKernelHandle xrtPLKernelOpenExclusive(xrtDeviceHandle device, const xuid_t uuid, const char *name) {
    const bool is_there = device == &memory && uuid[15] == 7 && !strcmp(name, getenv("XRT_KERNEL"));
    return is_there && !flock(registers, LOCK_EX | LOCK_NB) ? &registers : NULL;
}

int xrtKernelClose(xrtKernelHandle kernel) { return kernel != &registers; }

int xrtKernelArgGroupId(xrtKernelHandle kernel, int argument) {
    const char bank = getenv("XRT_BANKS")[argument];
    return kernel == &registers && bank != '-' ? bank - '0' : -1;
}

int xrtKernelReadRegister(xrtKernelHandle kernel, uint32_t offset, uint32_t *value) {
    return kernel != &registers || FAILS || move(registers, false, offset, value, sizeof *value);
}

int xrtKernelWriteRegister(xrtKernelHandle kernel, uint32_t offset, uint32_t value) {
    return kernel != &registers || FAILS || move(registers, true, offset, &value, sizeof value);
}

xrtBufferHandle xrtBOAlloc(xrtDeviceHandle device, size_t bytes, xrtBufferFlags flags, xrtMemoryGroup bank) {
    static uint64_t taken = 3 * PAGE_BYTES;
    if (device != &memory || bytes == 0 || flags || FAILS) return NULL;
    struct buffer *const buffer = malloc(sizeof *buffer);
    *buffer = (struct buffer){((uint64_t)bank << BANK_BITS) + taken, bytes, calloc(1, bytes)};
    taken += (bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    return buffer;
}

int xrtBOFree(xrtBufferHandle handle) {
    free(((struct buffer *)handle)->copy);
    free(handle);
    return 0;
}

uint64_t xrtBOAddress(xrtBufferHandle handle) { return ((struct buffer *)handle)->address; }

int xrtBOWrite(xrtBufferHandle handle, const void *bytes, size_t count, size_t at) {
    struct buffer *const buffer = handle;
    return !holds(buffer, count, at) || !memcpy(buffer->copy + at, bytes, count);
}

int xrtBORead(xrtBufferHandle handle, void *bytes, size_t count, size_t at) {
    struct buffer *const buffer = handle;
    return !holds(buffer, count, at) || !memcpy(bytes, buffer->copy + at, count);
}

int xrtBOSync(xrtBufferHandle handle, enum xclBOSyncDirection direction, size_t count, size_t at) {
    struct buffer *const buffer = handle;
    if (count == 0 || !holds(buffer, count, at) || FAILS) return -1;
    return move(memory, direction == XCL_BO_SYNC_BO_TO_DEVICE, buffer->address + at, buffer->copy + at, count);
}
