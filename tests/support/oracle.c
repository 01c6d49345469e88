/* These come before the fixture's `world`, which their parameters would shadow. */
#include "persist/format.h"
#include "persist/persist.h"

#include "support/oracle.h"

#include <string.h>

uint64_t full_hash(const tkw_world *of)
{
    return tw_hash_afresh(of);
}

/* tkw_save would first drop the names that no action holds, which a snapshot keeps. */
tkw_buffer full_copy(void)
{
    tw_image *image;
    tkw_writer out = {.allocator = &tw_system_allocator};
    assert_ok(tw_capture(world, "a full copy", TW_BORROWING, &image));
    assert_ok(tw_encode(world, image, &out));
    tw_image_free(image);
    return (tkw_buffer){.bytes = (char *)out.bytes.at,
                        .size = out.bytes.count,
                        .room = out.bytes.room,
                        .allocator = tw_system_allocator};
}

/* It frees `actual`. */
static void assert_same_bytes(tkw_buffer *actual, const tkw_buffer *expected)
{
    const size_t size = actual->size;
    size_t at = 0;
    if (size == expected->size && memcmp(actual->bytes, expected->bytes, size) == 0) at = size;
    while (at < size && at < expected->size && actual->bytes[at] == expected->bytes[at])
        at++;
    tkw_buffer_free(actual);
    if (at < size || size != expected->size)
        fail_msg("at step %d, saves of %zu and %zu bytes differ from byte %zu",
                 (int)tkw_steps(world), size, expected->size, at);
}

void assert_snapshot_saves(const tkw_snapshot *snapshot, const tkw_buffer *expected)
{
    tkw_buffer actual = {0};
    assert_ok(tkw_snapshot_save(snapshot, &(tkw_snapshot_save_desc){.buffer = &actual}, NULL));
    assert_same_bytes(&actual, expected);
}

void assert_world_saves(const tkw_buffer *expected)
{
    tkw_buffer actual = full_copy();
    assert_same_bytes(&actual, expected);
}

void assert_hash_is_exact(void)
{
    assert_int_equal(tkw_hash(world), full_hash(world));
}

void assert_is_of_now(const tkw_snapshot *snapshot)
{
    assert_int_equal(tkw_snapshot_hash(snapshot), full_hash(world));
    tkw_buffer copy = full_copy();
    assert_snapshot_saves(snapshot, &copy);
    tkw_buffer_free(&copy);
}
