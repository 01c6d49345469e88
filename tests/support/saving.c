#include "support/saving.h"

#include <string.h>

test_save saved;

void save_with(tkw_save_desc desc)
{
    tkw_buffer buffer = {0};
    desc.buffer = &buffer;
    if (tkw_save_with(world, &desc, NULL)) assert_true(log_claim_none());
    assert_in_range(buffer.size, 1, sizeof saved.bytes);
    memcpy(saved.bytes, buffer.bytes, saved.size = buffer.size);
    tkw_buffer_free(&buffer);
}

tkw_status load_with(tkw_load_desc desc)
{
    desc.bytes = saved.bytes;
    desc.size = saved.size;
    return tkw_load_with(world, &desc, NULL);
}

void refuse_allocations(size_t first, size_t count)
{
    world_heap.refuse_from = world_heap.calls + first;
    world_heap.refuse_to = world_heap.refuse_from + count - 1;
}

bool ran_out_of_memory(tkw_status status)
{
    heap_refuse_none(&world_heap);
    if (status || log_count()) assert_logged(TKW_ERROR_MEMORY, "");
    if (status) assert_status(status, TKW_ERROR_MEMORY);
    return status != TKW_OK;
}
