/* For tests of loops whose order is promised. */
#ifndef SUPPORT_WALK_H
#define SUPPORT_WALK_H

#include "support/trace.h"

/* Spawns an entity for each letter, which `the` then gives. */
void cast(const char *letters);
tkw_entity the(char letter);

/* The letters of what a loop yields. At the entity `at`, it calls `meddle`, unless that is NULL. */
const char *walk(tkw_iter iter, char at, void (*meddle)(void));
#define assert_walk(iter, expected) assert_string_equal(walk(iter, 0, NULL), expected)

/* The letters of the last cast that are still alive. */
const char *survivors(void);

/* The call is refused with one message, and leaves the world as it was. */
#define assert_rejected(call, status, ...)          \
    do {                                            \
        const uint64_t before_ = tkw_hash(world);   \
        assert_refused(call, status, __VA_ARGS__);  \
        assert_int_equal(tkw_hash(world), before_); \
    } while (0)

/* Steps once with a batch system that calls `body` for one entity, and gives the step's status. */
tkw_status in_a_batch(void (*body)(tkw_world *batch_world));

#endif
