// An Alveo, through XRT, which is loaded only if it is used. XRT prints the cause of a failure itself.
#include <dlfcn.h>

#ifndef XRT_BO_H_
enum xclBOSyncDirection { XCL_BO_SYNC_BO_TO_DEVICE, XCL_BO_SYNC_BO_FROM_DEVICE };
#endif

// As in XRT's headers, so that this builds without them.
void *xrtDeviceOpen(unsigned index);
int xrtDeviceClose(void *device);
int xrtDeviceLoadXclbinFile(void *device, const char *path);
int xrtDeviceGetXclbinUUID(void *device, unsigned char uuid[16]);
void *xrtPLKernelOpenExclusive(void *device, const unsigned char uuid[16], const char *name);
int xrtKernelClose(void *kernel);
int xrtKernelArgGroupId(void *kernel, int argument);
int xrtKernelReadRegister(void *kernel, uint32_t offset, uint32_t *value);
int xrtKernelWriteRegister(void *kernel, uint32_t offset, uint32_t value);
void *xrtBOAlloc(void *device, size_t bytes, uint64_t flags, uint32_t bank);
int xrtBOFree(void *buffer);
uint64_t xrtBOAddress(void *buffer);
int xrtBOWrite(void *buffer, const void *bytes, size_t count, size_t at);
int xrtBORead(void *buffer, void *bytes, size_t count, size_t at);
int xrtBOSync(void *buffer, enum xclBOSyncDirection direction, size_t count, size_t at);

static void *xrt_library, *xrt_device, *xrt_kernel, *xrt_buffers[COUNT(buffers)];

static void *xrt_function(const char *name) {
    void *const function = dlsym(xrt_library, name);
    if (!function) die(BAD_FILES, "%s", dlerror());
    return function;
}

#define XRT(name) (__extension__(__typeof__(name) *) xrt_function(#name))

static uint32_t xrt_read_register(unsigned offset) {
    uint32_t value;
    if (XRT(xrtKernelReadRegister)(xrt_kernel, offset, &value)) die(BAD_HARDWARE, "cannot read the register at %#x", offset);
    return value;
}

static void xrt_write_register(unsigned offset, uint32_t value) {
    if (XRT(xrtKernelWriteRegister)(xrt_kernel, offset, value)) die(BAD_HARDWARE, "cannot write the register at %#x", offset);
}

static uint64_t xrt_place(size_t index) {
    const struct buffer *const buffer = &buffers[index];
    const int bank = XRT(xrtKernelArgGroupId)(xrt_kernel, buffer->argument);
    if (bank >= 0) xrt_buffers[index] = XRT(xrtBOAlloc)(xrt_device, round_up(buffer->bytes + 1, PAGE_BYTES), 0, (uint32_t)bank);
    if (!xrt_buffers[index]) die(BAD_FILES, "cannot allocate %s on the card", buffer->name);
    return XRT(xrtBOAddress)(xrt_buffers[index]);
}

static void xrt_write(size_t index, void *bytes, size_t count) {
    void *const buffer = xrt_buffers[index];
    if (count && (XRT(xrtBOWrite)(buffer, bytes, count, 0) || XRT(xrtBOSync)(buffer, XCL_BO_SYNC_BO_TO_DEVICE, count, 0)))
        die(BAD_HARDWARE, "cannot write %s to the card", buffers[index].name);
}

static void xrt_read(size_t index, void *bytes, size_t count) {
    void *const buffer = xrt_buffers[index];
    if (count && (XRT(xrtBOSync)(buffer, XCL_BO_SYNC_BO_FROM_DEVICE, count, 0) || XRT(xrtBORead)(buffer, bytes, count, 0)))
        die(BAD_HARDWARE, "cannot read %s from the card", buffers[index].name);
}

// XRT crashes at the program's end if a handle is still open.
static void close_xrt(void) {
    close_card = NULL;
    for (size_t index = 0; index < COUNT(buffers); index++)
        if (xrt_buffers[index]) XRT(xrtBOFree)(xrt_buffers[index]);
    if (xrt_kernel) XRT(xrtKernelClose)(xrt_kernel);
    XRT(xrtDeviceClose)(xrt_device);
}

// The kernel is opened for this program alone, which lets it use the registers as on any card.
static struct link open_xrt(unsigned index, const char *xclbin) {
    // XRT aborts the program unless XILINX_XRT leads to its libraries.
    const char *const home = getenv("XILINX_XRT");
    if (!home || !*home) die(BAD_FILES, "XILINX_XRT is not set; install XRT, and source its setup.sh");
    char path[PATH_BYTES];
    if (!(xrt_library = dlopen(join(path, home, "/lib/libxrt_coreutil.so.2"), RTLD_NOW))) die(BAD_FILES, "%s", dlerror());

    unsigned char uuid[16];
    if (!(xrt_device = XRT(xrtDeviceOpen)(index))) die(BAD_FILES, "cannot open xrt:%u", index);
    close_card = close_xrt;
    if (XRT(xrtDeviceLoadXclbinFile)(xrt_device, xclbin) || XRT(xrtDeviceGetXclbinUUID)(xrt_device, uuid))
        die(BAD_FILES, "cannot load %s on xrt:%u", xclbin, index);
    if (!(xrt_kernel = XRT(xrtPLKernelOpenExclusive)(xrt_device, uuid, "<{ interface.name }>")))
        die(BAD_FILES, "the xclbin has no kernel <{ interface.name }>, or another program is using the card");
    return (struct link){xrt_read_register, xrt_write_register, xrt_place, xrt_read, xrt_write};
}
