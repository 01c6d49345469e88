/* The buffers that calls fill for a program. */
#include "base/memory.h"

void tkw_buffer_free(tkw_buffer *buffer)
{
    if (!buffer) return;
    tw_free(&buffer->allocator, buffer->bytes, buffer->room);
    *buffer = (tkw_buffer){0};
}
