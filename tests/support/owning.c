#include "support/owning.h"

atomic_int box_copies, box_drops;

tkw_status copy_box(void *to, const void *from, const tkw_allocator *allocator)
{
    const int32_t *original = ((const Boxed *)from)->cell;
    if (!original) return TKW_OK;
    int32_t *cell = allocator->alloc(sizeof *cell, _Alignof(int32_t), allocator->user);
    if (!cell) return TKW_ERROR_MEMORY;
    *cell = *original;
    ((Boxed *)to)->cell = cell;
    atomic_fetch_add_explicit(&box_copies, 1, memory_order_relaxed);
    return TKW_OK;
}

void drop_box(void *value, const tkw_allocator *allocator)
{
    int32_t *cell = ((Boxed *)value)->cell;
    if (!cell) return;
    allocator->free(cell, sizeof *cell, allocator->user);
    atomic_fetch_add_explicit(&box_drops, 1, memory_order_relaxed);
}

TKW_COMPONENT(Boxed, TKW_FIELDS(Boxed, TKW_SKIP(cell)), .copy = copy_box, .drop = drop_box);
TKW_COMPONENT(Purse, TKW_FIELDS(Purse, TKW_STRING(title), TKW_GROWABLE(coins)));
