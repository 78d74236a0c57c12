// Preloaded, this makes plain files behave as the XDMA driver's may: DMA transfers are short, and some are interrupted.
// With READ_ERRNO or WRITE_ERRNO in the environment, they fail with that instead.
#define _GNU_SOURCE
#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { REGISTER_BYTES = 4, MOST_BYTES = 24, LARGE_BYTES = 4096 };

static ssize_t transfer(long call, const char *variable, int file, void *bytes, size_t count, off64_t at) {
    static unsigned calls;
    if (count > REGISTER_BYTES) {
        const char *const failure = getenv(variable);
        if (failure || ++calls % 5 == 0) {
            errno = failure ? atoi(failure) : EINTR;
            return -1;
        }
        if (count > MOST_BYTES) count = count > LARGE_BYTES ? count / 2 : MOST_BYTES;
    }
    return syscall(call, file, bytes, count, at);
}

ssize_t pread64(int file, void *bytes, size_t count, off64_t at) {
    return transfer(SYS_pread64, "READ_ERRNO", file, bytes, count, at);
}

ssize_t pwrite64(int file, const void *bytes, size_t count, off64_t at) {
    return transfer(SYS_pwrite64, "WRITE_ERRNO", file, (void *)bytes, count, at);
}
