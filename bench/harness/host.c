#define _DEFAULT_SOURCE /* for MAP_ANONYMOUS and the POSIX calls */

#include "harness/host.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

void host_fail(const char *message)
{
    fprintf(stderr, "tickwork-bench: %s\n", message);
    fflush(NULL);
    _exit(1);
}

int64_t host_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

#ifdef __linux__

/* smaps_rollup is exact, where statm lags. Stdio is avoided because it allocates. */
int64_t host_resident_bytes(void)
{
    static const char label[] = "Anonymous:";
    char text[4096] = {0};
    const int file = open("/proc/self/smaps_rollup", O_RDONLY | O_CLOEXEC);
    if (file < 0) host_fail("cannot open /proc/self/smaps_rollup to measure memory");
    const char *line = read(file, text, sizeof text - 1) > 0 ? strstr(text, label) : NULL;
    close(file);
    if (!line) host_fail("cannot read /proc/self/smaps_rollup to measure memory");
    return strtoll(line + strlen(label), NULL, 10) * 1024;
}

#else

int64_t host_resident_bytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return usage.ru_maxrss;
#else
    return (int64_t)usage.ru_maxrss * 1024;
#endif
}

#endif

enum { MAX_BLOCKS = 32 };

static struct {
    void *start;
    size_t size;
} blocks[MAX_BLOCKS];
static size_t block_count;

static void *map(size_t size, int sharing)
{
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) host_fail("out of memory");
    return start;
}

void *host_reserve(size_t count, size_t size)
{
    if (block_count == MAX_BLOCKS) host_fail("too many blocks of inputs; raise MAX_BLOCKS");
    const size_t bytes = count * size + 1; /* mmap refuses a size of zero */
    void *start = memset(map(bytes, MAP_PRIVATE), 0, bytes);
    blocks[block_count].start = start;
    blocks[block_count++].size = bytes;
    return start;
}

size_t host_mark(void)
{
    return block_count;
}

void host_release(size_t mark)
{
    for (; block_count > mark; block_count--)
        munmap(blocks[block_count - 1].start, blocks[block_count - 1].size);
}

bool host_isolate(void (*task)(void *data), void *data, size_t size)
{
    void *shared = map(size, MAP_SHARED);
    fflush(NULL);
    const pid_t child = fork();
    if (child < 0) host_fail("cannot start a child process");
    if (child == 0) {
        task(data);
        memcpy(shared, data, size);
        _exit(0);
    }

    int status = 0;
    const bool finished =
        waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0;
    if (WIFSIGNALED(status))
        fprintf(stderr, "tickwork-bench: a run died of signal %d\n", WTERMSIG(status));
    if (finished) memcpy(data, shared, size);
    munmap(shared, size);
    return finished;
}
