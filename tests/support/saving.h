/* One save in memory, which outlives the world that made it. */
#ifndef SUPPORT_SAVING_H
#define SUPPORT_SAVING_H

#include "support/trace.h"

typedef struct test_save {
    unsigned char bytes[1 << 17];
    size_t size;
} test_save;

extern test_save saved;

/* Each takes more members of its descriptor. The first must succeed. */
#define save(...) save_with((tkw_save_desc){.path = NULL, __VA_ARGS__})
#define load(...) load_with((tkw_load_desc){.path = NULL, __VA_ARGS__})
void save_with(tkw_save_desc desc);
tkw_status load_with(tkw_load_desc desc);

/* Has `count` of the world's next allocations refused, from the `first`. */
void refuse_allocations(size_t first, size_t count);

/* Ends that. Returns whether the call failed, which only want of memory may have caused. */
bool ran_out_of_memory(tkw_status status);

#endif
