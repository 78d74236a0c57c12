// An OpenCL library that is the real one, but for one fault. FAULT names it:
//   lost:  the second queue that launches a kernel fails from then on, as a device does that has left the bus;
//   gone:  every launch fails;
//   full:  no buffer can be made;
//   wrong: the first word of every buffer that is read back is off by two.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { ALLOCATION_FAILURE = -4, OUT_OF_RESOURCES = -5 };

static int is(const char *fault) { return strcmp(getenv("FAULT"), fault) == 0; }

#define REAL(name) ((__typeof__(&name))dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name))

int clEnqueueNDRangeKernel(void *queue, void *kernel, unsigned dimensions, const size_t *offsets, const size_t *all,
                           const size_t *group, unsigned waits, const void *wait_list, void *event) {
    static _Atomic(void *) first_queue;
    void *first = NULL;
    const int is_first = atomic_compare_exchange_strong(&first_queue, &first, queue) || first == queue;
    if (is("gone") || (is("lost") && !is_first)) return OUT_OF_RESOURCES;
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offsets, all, group, waits, wait_list, event);
}

void *clCreateBuffer(void *context, unsigned long flags, size_t bytes, void *host, int *status) {
    if (!is("full")) return REAL(clCreateBuffer)(context, flags, bytes, host, status);
    *status = ALLOCATION_FAILURE;
    return NULL;
}

int clEnqueueReadBuffer(void *queue, void *buffer, unsigned blocks, size_t offset, size_t bytes, int *words,
                        unsigned waits, const void *wait_list, void *event) {
    const int status = REAL(clEnqueueReadBuffer)(queue, buffer, blocks, offset, bytes, words, waits, wait_list, event);
    if (is("wrong")) words[0] += 2;
    return status;
}
