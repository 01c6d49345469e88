/* Memory for messages and files. A rank that cannot get it ends the job, as the others would
 * otherwise wait for its message. */
#ifndef TWM_BYTES_H
#define TWM_BYTES_H

#include <tickwork/tickwork.h>

#include "base/compiler.h"

/* All zero is an empty one. Give .at to free. */
typedef struct twm_bytes {
    unsigned char *at;
    size_t size, room;
} twm_bytes;

/* Bytes that are being read. */
typedef struct twm_span {
    const unsigned char *at;
    size_t left;
} twm_span;

/* Zeros, for free. */
void *twm_allocate(size_t count, size_t size);

void twm_resize(twm_bytes *bytes, size_t size);

/* Appends bytes, or with NULL zeros, and returns where they lie. */
unsigned char *twm_put(twm_bytes *bytes, const void *from, size_t size);
void twm_put_u64(twm_bytes *bytes, uint64_t number);
void twm_put_text(twm_bytes *bytes, const char *text); /* with no zero after it */

/* Appends a checksum of the bytes from `start` on. */
void twm_seal(twm_bytes *bytes, size_t start);

/* Whether some bytes end with such a checksum. */
bool twm_is_sealed(const unsigned char *at, size_t size);

/* Where the next bytes lie, or NULL if there are too few. They are copied to `to` unless that is
 * NULL. */
const unsigned char *twm_take(twm_span *span, void *to, size_t size);

/* Reads a whole file. Returns zero, or a value of errno. */
int twm_read_file(const char *path, twm_bytes *bytes);

#endif
