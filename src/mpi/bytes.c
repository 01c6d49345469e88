#include "mpi/bytes.h"

#include <stdlib.h>

#include "base/hash.h"
#include "mpi/job.h"

void *twm_allocate(size_t count, size_t size)
{
    void *block = calloc(TW_MAX(count, 1), TW_MAX(size, 1));
    if (!block) twm_abort("out of memory");
    return block;
}

void twm_resize(twm_bytes *bytes, size_t size)
{
    if (size >= bytes->room) {
        bytes->room = TW_MAX(size + 64, 2 * bytes->room);
        bytes->at = realloc(bytes->at, bytes->room);
        if (!bytes->at) twm_abort("out of memory");
    }
    bytes->size = size;
}

unsigned char *twm_put(twm_bytes *bytes, const void *from, size_t size)
{
    twm_resize(bytes, bytes->size + size);
    unsigned char *to = bytes->at + bytes->size - size;
    return from ? memcpy(to, from, size) : memset(to, 0, size);
}

void twm_put_u64(twm_bytes *bytes, uint64_t number)
{
    twm_put(bytes, &number, sizeof number);
}

void twm_put_text(twm_bytes *bytes, const char *text)
{
    twm_put(bytes, text, strlen(text));
}

void twm_seal(twm_bytes *bytes, size_t start)
{
    twm_put_u64(bytes, tw_checksum(0, bytes->at + start, bytes->size - start));
}

bool twm_is_sealed(const unsigned char *at, size_t size)
{
    if (size < sizeof(uint64_t)) return false;
    const uint64_t checksum = tw_checksum(0, at, size - sizeof checksum);
    return memcmp(at + size - sizeof checksum, &checksum, sizeof checksum) == 0;
}

const unsigned char *twm_take(twm_span *span, void *to, size_t size)
{
    if (!span->at || size > span->left) return NULL;
    if (to) memcpy(to, span->at, size);
    span->at += size;
    span->left -= size;
    return span->at - size;
}

static void *allocate_block(size_t size, size_t align, void *user)
{
    (void)align, (void)user; /* a file's bytes need none */
    return malloc(size);
}

static void free_block(void *block, size_t size, void *user)
{
    (void)size, (void)user;
    free(block);
}

int twm_read_file(const char *path, twm_bytes *bytes)
{
    tkw_file file = {0};
    const int cause =
        tkw_file_read(path, UINT32_MAX, &(tkw_allocator){allocate_block, free_block, NULL}, &file);
    if (cause) return cause;
    free(bytes->at);
    *bytes = (twm_bytes){file.bytes, file.size, file.room};
    return 0;
}
