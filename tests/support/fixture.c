#include "support/fixture.h"

#include <stdlib.h>
#include <string.h>

#include "support/trace.h"

enum { MAX_TESTS = 128, MAX_NUMBERED = 1 << 16 };

tkw_world *world;
test_heap world_heap;
observations seen;

static struct CMUnitTest tests[MAX_TESTS];
static void (*bodies[MAX_TESTS])(void);
static size_t test_count;

static void run_body(void **state)
{
    void (**body)(void) = *state;

    /* A test that failed inside a callback leaves a world that cannot be freed. */
    world = NULL;
    log_clear();
    memset(&world_heap, 0, sizeof world_heap);

    reopen_world();
    (*body)();
    close_world();
}

void enrol_test(const char *name, void (*body)(void))
{
    if (test_count == MAX_TESTS) abort();
    bodies[test_count] = body;
    tests[test_count] = (struct CMUnitTest){
        .name = name, .test_func = run_body, .initial_state = &bodies[test_count]};
    test_count++;
}

int run_suite(int argc, char **argv)
{
    if (argc > 1) cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests_name(argv[0], tests, NULL, NULL) != 0;
}

void close_world(void)
{
    tkw_world_free(world);
    world = NULL;
    assert_true(log_claim_none());
    if (world_heap.fault) fail_msg("the allocator was misused: %s", world_heap.fault);
    assert_int_equal(world_heap.blocks, 0);
}

void open_world(tkw_world_desc desc)
{
    close_world();
    memset(&world_heap, 0, sizeof world_heap);
    memset(&seen, 0, sizeof seen);
    trace_reset();
    desc.allocator = heap_allocator(&world_heap);
    desc.log = log_capture;
    desc.user = &seen;
    world = tkw_world_new(&desc);
    assert_non_null(world);
}

bool is_exactly(double a, double b)
{
    if (a <= b && a >= b) return true;
    print_error("%.17g is not %.17g\n", a, b);
    return false;
}

bool is_aligned(const void *address, size_t align)
{
    return address && (uintptr_t)address % align == 0;
}

void *existing_value(tkw_entity entity, const tkw_type *type)
{
    void *value = tkw_get_value(world, entity, type);
    if (!value) fail_msg("entity %u has no %s", (unsigned)entity.index, type->c_name);
    return value;
}

tkw_system add_described_system(const tkw_system_desc *desc)
{
    const tkw_system added = tkw_system_add(world, desc);
    if (added.id == 0) assert_true(log_claim_none());
    assert_int_not_equal(added.id, 0);
    return added;
}

tkw_entity spawn_with_types(tkw_types types)
{
    const tkw_entity entity = tkw_spawn(world);
    for (int i = 0; i < TKW_MAX_TYPES && types.items[i]; i++)
        assert_ok(tkw_add_type(world, entity, types.items[i]));
    return entity;
}

const tkw_entity *spawn_numbered(int count, tkw_types types)
{
    static tkw_entity entities[MAX_NUMBERED];
    assert_in_range(count, 1, MAX_NUMBERED);
    for (int i = 0; i < count; i++) {
        entities[i] = spawn_with_types(types);
        assert_ok(tkw_set(world, entities[i], Number, {i}));
    }
    return entities;
}

void run_steps(int count)
{
    for (int i = 0; i < count; i++) {
        const tkw_status status = tkw_step(world, TKW_MILLISECOND);
        if (status != TKW_OK) assert_true(log_claim_none());
        assert_ok(status);
    }
}

uint32_t scramble(uint32_t value)
{
    uint64_t mixed = ((uint64_t)value + 1) * UINT64_C(0x9E3779B97F4A7C15);
    mixed ^= mixed >> 29;
    return (uint32_t)((mixed * UINT64_C(0x9E3779B97F4A7C15)) >> 32);
}
