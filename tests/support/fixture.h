/* What every test starts with: a fresh `world` that has a checking allocator and a capturing log.
 *
 * A test also fails if it leaves a line of the log unclaimed, or if its world leaks. Assertions
 * are for the thread that steps, so a batch callback records what it sees instead.
 */
#ifndef SUPPORT_FIXTURE_H
#define SUPPORT_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "support/components.h"
#include "support/heap.h"
#include "support/log.h"

/* Defines a test and enrols it, so that none can be left out of a list. */
#define TEST(name)                                              \
    static void name(void);                                     \
    __attribute__((constructor)) static void enrol_##name(void) \
    {                                                           \
        enrol_test(#name, name);                                \
    }                                                           \
    static void name(void)

void enrol_test(const char *name, void (*body)(void));

/* Runs the program's tests, or those that match the pattern in its argument. */
int run_suite(int argc, char **argv);

extern tkw_world *world;
extern test_heap world_heap;

/* Where callbacks leave what they saw. It is zeroed whenever a world opens, and is that world's
 * .user. */
typedef struct observations {
    int calls, inits, disposes, rows, faults;
    int64_t sum;
    bool flag;
    tkw_status status;
    tkw_entity entity, other;
    tkw_ctx ctx;
} observations;

extern observations seen;

/* Frees `world`, if there is one, and checks what it leaves behind. */
void close_world(void);

/* Replaces `world`. The allocator, log and user of `desc` are filled in. */
void open_world(tkw_world_desc desc);
#define reopen_world() open_world((tkw_world_desc){0})

/* A chain of callbacks that the world has let grow this long stops itself, and fails its test. */
enum { FUSE = 5000000 };

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define QUERY(...) (&(tkw_query){__VA_ARGS__})
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NO_ENTITY ((tkw_entity){0, 0})
#define MS(count) (TKW_MILLISECOND * (count))

#define assert_status(actual, expected) \
    assert_string_equal(tkw_status_name(actual), tkw_status_name(expected))
#define assert_ok(call) assert_status(call, TKW_OK)
#define assert_same(a, b) assert_true(tkw_same(a, b))
#define assert_exactly(a, b) assert_true(is_exactly((double)(a), (double)(b)))
#define assert_count(expected, ...) assert_int_equal(tkw_count(world, QUERY(__VA_ARGS__)), expected)

/* After the status come words that the line must have; "" where any line will do. */
#define assert_logged(status, ...) assert_true(log_claim_some(status, WORDS(__VA_ARGS__)))
#define assert_logged_once(status, ...) assert_true(log_claim_one(status, WORDS(__VA_ARGS__)))
#define assert_refused(call, status, ...)        \
    do {                                         \
        assert_status(call, status);             \
        assert_logged_once(status, __VA_ARGS__); \
    } while (0)

bool is_exactly(double a, double b);
bool is_aligned(const void *address, size_t align);

/* The rest act on `world`, and fail the test if they cannot. */

#define value_of(entity, T) (*(T *)existing_value(entity, TKW_TYPE_OF(T)))
void *existing_value(tkw_entity entity, const tkw_type *type);

#define add_system(...) add_described_system(&(tkw_system_desc){__VA_ARGS__})
tkw_system add_described_system(const tkw_system_desc *desc);

#define spawn_with(...) spawn_with_types(TKW_TYPES(__VA_ARGS__))
tkw_entity spawn_with_types(tkw_types types);

/* Spawns entities one by one, each with `types` and a Number that counts from zero. The handles
 * hold until the next call. */
const tkw_entity *spawn_numbered(int count, tkw_types types);

/* Steps of a millisecond. */
void run_steps(int count);

/* A well-mixed function of `value`, for seeded choices and for work that cannot be skipped. */
uint32_t scramble(uint32_t value);

#endif
