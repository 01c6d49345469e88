/* What the benchmark needs from the operating system. */
#ifndef BENCH_HOST_H
#define BENCH_HOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define BENCH_NORETURN [[noreturn]]
#else
#define BENCH_NORETURN _Noreturn
#endif

/* Prints the message and exits with status 1. */
BENCH_NORETURN void host_fail(const char *message);

int64_t host_nanoseconds(void);

/* This process's resident data, in bytes. Off Linux it is the peak of all that is resident. */
int64_t host_resident_bytes(void);

/* Zeroed, resident memory for inputs and handles. It comes straight from the kernel, so that the
 * heap which a subject starts with does not depend on the rows that ran before. */
void *host_reserve(size_t count, size_t size);

/* Frees everything reserved since the mark was taken. */
size_t host_mark(void);
void host_release(size_t mark);

/* Runs `task` in a child process, and copies the child's `data` back. False if the child failed. */
bool host_isolate(void (*task)(void *data), void *data, size_t size);

#endif
