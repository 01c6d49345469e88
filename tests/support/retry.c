#include "support/retry.h"

const char *refusal_words = "out of memory";

static uint64_t (*attempt_measure)(tkw_world *);
static uint64_t before;

void before_attempt(uint64_t (*measure)(tkw_world *))
{
    attempt_measure = measure;
    before = measure(world);
}

bool must_retry(bool succeeded)
{
    if (succeeded) return false;
    assert_logged_once(TKW_ERROR_MEMORY, refusal_words);
    heap_refuse_none(&world_heap);
    assert_int_equal(attempt_measure(world), before);
    return true;
}
