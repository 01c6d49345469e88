/* Allocation through a tkw_allocator, and growable arrays. */
#ifndef TW_BASE_MEMORY_H
#define TW_BASE_MEMORY_H

#include <tickwork/base.h>

#include "base/compiler.h"

#define TW_MAX_ALIGN 4096

extern const tkw_allocator tw_system_allocator;

/* Aligned to a cache line. */
void *tw_alloc(const tkw_allocator *allocator, size_t size);
void *tw_alloc_zeroed(const tkw_allocator *allocator, size_t size);
void tw_free(const tkw_allocator *allocator, void *block, size_t size);

void tw_swap_bytes(void *one, void *other, size_t size);

char *tw_string_copy(const tkw_allocator *allocator, const char *text);
/* `kind`, then "/" and `owner`, then "." and `field`, as far as those are not NULL. */
char *tw_join_names(const tkw_allocator *allocator, const char *kind, const char *owner,
                    const char *field);
void tw_string_free(const tkw_allocator *allocator, char *text);

/* A growable array. All zero is an empty one. */
#define TW_ARRAY(T)           \
    struct {                  \
        T *at;                \
        uint32_t count, room; \
    }

/* `at` is the address of an array's pointer. Keeps the first `count` items. */
bool tw_grow(const tkw_allocator *allocator, void *at, uint32_t *room, size_t count, size_t wanted,
             size_t item_size);

/* Makes room for `wanted` items in all. */
#define TW_RESERVE(allocator, array, wanted) \
    ((wanted) <= (array).room ||             \
     tw_grow(allocator, &(array).at, &(array).room, (array).count, wanted, sizeof *(array).at))

/* Makes room for one more item. */
#define TW_MAKE_ROOM(allocator, array) TW_RESERVE(allocator, array, (size_t)(array).count + 1)

#define TW_PUSH(array, item) \
    (assert((array).count < (array).room), (array).at[(array).count++] = (item))

/* Lengthens an array to at least `wanted` items. The new ones are zero. */
bool tw_extend(const tkw_allocator *allocator, void *at, uint32_t *count, uint32_t *room,
               size_t wanted, size_t item_size);
#define TW_EXTEND(allocator, array, wanted) \
    ((wanted) <= (array).count ||           \
     tw_extend(allocator, &(array).at, &(array).count, &(array).room, wanted, sizeof *(array).at))

/* Makes `to` hold what `from` holds. */
bool tw_assign(const tkw_allocator *allocator, void *at, uint32_t *count, uint32_t *room,
               const void *items, uint32_t wanted, size_t item_size);
#define TW_ASSIGN(allocator, to, from)                                               \
    tw_assign(allocator, &(to).at, &(to).count, &(to).room, (from).at, (from).count, \
              sizeof *(to).at)

/* Leaves an array room for just `wanted` items, which is at least its count. If there is no memory
 * for the smaller copy, the array stays as it is. */
void tw_shrink(const tkw_allocator *allocator, void *at, uint32_t *room, size_t count,
               uint32_t wanted, size_t item_size);
#define TW_SHRINK_TO(allocator, array, wanted) \
    tw_shrink(allocator, &(array).at, &(array).room, (array).count, wanted, sizeof *(array).at)
#define TW_SHRINK(allocator, array) TW_SHRINK_TO(allocator, array, (array).count)

#define TW_RELEASE(allocator, array)                                    \
    (tw_free(allocator, (array).at, (array).room * sizeof *(array).at), \
     (void)memset(&(array), 0, sizeof(array)))

typedef TW_ARRAY(uint64_t) tw_words;
typedef TW_ARRAY(unsigned char) tw_bytes;

#endif
