#include "support/retry.h"

const char *refusal_words = "out of memory";

static uint64_t hash_before;

void before_attempt(void)
{
    hash_before = tkw_hash(world);
}

bool must_retry(bool succeeded)
{
    if (succeeded) return false;
    assert_logged_once(TKW_ERROR_MEMORY, refusal_words);
    heap_refuse_none(&world_heap);
    assert_int_equal(tkw_hash(world), hash_before);
    return true;
}
