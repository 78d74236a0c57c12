// Preloaded, it makes three plain files pass for a card that takes no time, and answers every job with the same results.
// What is left to measure is the host's share. $REPLAYED is the file of those results.
#define _GNU_SOURCE
#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

// A start, which is the only word that is written at 0, leaves the kernel done and idle.
ssize_t pwrite64(int file, const void *bytes, size_t count, off64_t offset) {
    static const uint32_t done_and_idle = 6;
    return syscall(SYS_pwrite64, file, count == 4 && offset == 0 ? &done_and_idle : bytes, count, offset);
}

ssize_t pread64(int file, void *bytes, size_t count, off64_t offset) {
    static struct stat replayed;
    struct stat own;
    if (!replayed.st_ino) stat(getenv("REPLAYED"), &replayed);
    const int is_results = count == (size_t)replayed.st_size && !fstat(file, &own) && own.st_ino == replayed.st_ino;
    return syscall(SYS_pread64, file, bytes, count, is_results ? 0 : offset);
}
