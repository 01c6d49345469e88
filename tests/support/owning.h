/* Components that own memory: one through its hooks, and one through growable fields. */
#ifndef SUPPORT_OWNING_H
#define SUPPORT_OWNING_H

#include <stdatomic.h>
#include <tickwork/tickwork.h>

/* Its `copy` and `drop` use the world's allocator, so the fixture finds a leak. */
typedef struct {
    int32_t *cell;
} Boxed;

/* The calls of Boxed's hooks on values that have a cell. A test zeroes them itself. */
extern atomic_int box_copies, box_drops;

tkw_status copy_box(void *to, const void *from, const tkw_allocator *allocator);
void drop_box(void *value, const tkw_allocator *allocator);

typedef struct {
    tkw_string title;
    TKW_ARRAY_OF(int32_t) coins;
} Purse;

TKW_EXTERN(Boxed);
TKW_EXTERN(Purse);

#endif
