/* Making and freeing worlds, parts, and the calls that no callback may make. */
#include <string.h>

#include "support/trace.h"

TEST(a_world_needs_no_description)
{
    tkw_world *plain = tkw_world_new(NULL);
    assert_non_null(plain);
    assert_ok(tkw_add(plain, tkw_spawn(plain), Aligned));
    assert_ok(tkw_step(plain, TKW_SECOND));
    tkw_world_free(plain);
}

TEST(freeing_null_is_ignored)
{
    tkw_world_free(NULL);
}

TEST(worlds_share_nothing)
{
    tkw_world *other = tkw_world_new(NULL);
    const tkw_entity theirs = tkw_spawn(other);
    assert_ok(tkw_add(other, theirs, Position));
    assert_ok(tkw_set(other, theirs, Health, {1}));
    const tkw_entity ours = spawn_with(Health);
    tkw_world_free(other);
    assert_int_equal(value_of(ours, Health).points, 100);
    assert_null(tkw_type_find(world, "Position"));
}

TEST(a_thread_count_out_of_range_is_refused)
{
    assert_null(tkw_world_new(&(tkw_world_desc){.threads = -2, .log = log_capture}));
    assert_logged_once(TKW_ERROR_ARGUMENT, "threads");
    assert_null(
        tkw_world_new(&(tkw_world_desc){.threads = TKW_MAX_THREADS + 1, .log = log_capture}));
    assert_logged_once(TKW_ERROR_ARGUMENT, "threads");
}

TEST(half_an_allocator_is_refused)
{
    tkw_world_desc desc = {.allocator = heap_allocator(&world_heap), .log = log_capture};
    desc.allocator.free = NULL;
    assert_null(tkw_world_new(&desc));
    assert_logged_once(TKW_ERROR_ARGUMENT, "alloc");
}

static void wait_for_nothing(void *job, void *user)
{
    (void)job, (void)user;
}

TEST(half_a_job_hook_is_refused)
{
    const tkw_world_desc desc = {.threads = 2, .jobs.wait = wait_for_nothing, .log = log_capture};
    assert_null(tkw_world_new(&desc));
    assert_logged_once(TKW_ERROR_ARGUMENT, "jobs");
}

static void count_lines(tkw_status status, const char *message, void *user)
{
    (void)status, (void)message;
    ++*(int *)user;
}

TEST(the_log_is_given_the_user_of_the_world)
{
    int lines = 0;
    tkw_world *other = tkw_world_new(&(tkw_world_desc){.log = count_lines, .user = &lines});
    assert_status(tkw_destroy(other, NO_ENTITY), TKW_ERROR_HANDLE);
    tkw_world_free(other);
    assert_int_equal(lines, 1);
}

#define assert_own_name(status) assert_string_equal(tkw_status_name(status), #status)

TEST(every_status_has_its_name)
{
    assert_own_name(TKW_OK);
    assert_own_name(TKW_ERROR_ARGUMENT);
    assert_own_name(TKW_ERROR_HANDLE);
    assert_own_name(TKW_ERROR_NAME);
    assert_own_name(TKW_ERROR_TYPE);
    assert_own_name(TKW_ERROR_ACCESS);
    assert_own_name(TKW_ERROR_BUSY);
    assert_own_name(TKW_ERROR_MEMORY);
    assert_own_name(TKW_ERROR_LIMIT);
    assert_own_name(TKW_ERROR_DATA);
    assert_own_name(TKW_ERROR_BEHIND);
}

static void note_dispose(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)value;
    note("dispose:%c", name_of(entity));
}

typedef Number Noted;
TKW_COMPONENT(Noted, .dispose = note_dispose);

static void ignore(tkw_ctx *ctx)
{
    (void)ctx;
}

TEST(free_destroys_entities_and_then_disposes_systems_from_last_to_first)
{
    add_system(.user = label("first"), .removed = note_removed, .dispose = note_update);
    add_system(.user = label("second"), .update = ignore, .dispose = note_update);
    named('A', spawn_with(Noted));
    run_steps(1);
    close_world();
    assert_trace("first-A dispose:A second first");
}

TEST(free_announces_nothing)
{
    add_system(.inserted = note_inserted, .removed = note_removed);
    named('A', spawn_with(Noted));
    close_world();
    assert_trace("dispose:A");
}

static void try_what_no_callback_may(tkw_ctx *ctx)
{
    const tkw_time now = tkw_now(ctx->world);
    assert_refused(tkw_step(ctx->world, TKW_SECOND), TKW_ERROR_BUSY, "step");
    assert_refused(tkw_settle(ctx->world), TKW_ERROR_BUSY, "settle");
    assert_int_equal(tkw_trim(ctx->world), 0);
    assert_logged_once(TKW_ERROR_BUSY, "tkw_trim");
    tkw_world_free(ctx->world);
    assert_logged_once(TKW_ERROR_BUSY, "free");
    assert_int_equal(tkw_now(ctx->world), now);
    seen.calls++;
}

static void try_on_entity(tkw_ctx *ctx, tkw_entity entity)
{
    (void)entity;
    try_what_no_callback_may(ctx);
}

static tkw_time try_on_deadline(tkw_ctx *ctx, tkw_entity entity)
{
    try_on_entity(ctx, entity);
    return 0;
}

static void try_in_hook(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)value;
    try_on_entity(ctx, entity);
}

static void try_in_reduce(tkw_ctx *ctx, const void *scratch)
{
    (void)scratch;
    try_what_no_callback_may(ctx);
}

static void ignore_batch(tkw_batch *batch)
{
    (void)batch;
}

typedef Number Meddler;
TKW_COMPONENT(Meddler, .init = try_in_hook, .dispose = try_in_hook);

TEST(step_settle_and_free_are_refused_in_component_hooks)
{
    assert_ok(tkw_destroy(world, spawn_with(Meddler)));
    spawn_with(Meddler);
    close_world();
    assert_int_equal(seen.calls, 4);
}

TEST(step_settle_and_free_are_refused_in_every_callback_of_a_system)
{
    add_system(.init = try_what_no_callback_may, .update = try_what_no_callback_may,
               .dispose = try_what_no_callback_may);
    add_system(.inserted = try_on_entity, .each = try_on_entity, .removed = try_on_entity);
    add_system(.delay = try_on_deadline, .expired = try_on_deadline);
    add_system(.batch = ignore_batch, .scratch_size = 1, .reduce = try_in_reduce);
    const tkw_entity e = tkw_spawn(world);
    (void)tkw_step(world, MS(1));
    assert_ok(tkw_destroy(world, e));
    close_world();
    assert_int_equal(seen.calls, 9);
}

static void step_again(tkw_ctx *ctx)
{
    seen.status = tkw_step(ctx->world, TKW_SECOND);
}

TEST(a_step_inside_a_step_names_the_system)
{
    add_system(.name = "impatient", .update = step_again);
    (void)tkw_step(world, MS(1));
    assert_refused(seen.status, TKW_ERROR_BUSY, "impatient");
    assert_int_equal(tkw_now(world), MS(1));
}

TEST(a_part_starts_as_aligned_zeros_and_is_found_by_name)
{
    static const unsigned char zeros[100];
    char name[] = "weather";
    const void *state = tkw_part_add(world, &(tkw_part_desc){.name = name, .size = sizeof zeros});
    memset(name, 0, sizeof name);
    assert_true(is_aligned(state, 64));
    assert_memory_equal(state, zeros, sizeof zeros);
    assert_ptr_equal(tkw_part_find(world, "weather"), state);
    assert_null(tkw_part_find(world, "climate"));
}

TEST(a_part_counts_towards_the_hash)
{
    int *state = tkw_part_add(world, &(tkw_part_desc){.name = "weather", .size = sizeof(int)});
    const uint64_t before = tkw_hash(world);
    if (state) *state = 1;
    assert_int_not_equal(tkw_hash(world), before);
}

TEST(a_part_name_that_is_taken_is_refused)
{
    const tkw_part_desc desc = {.name = "weather", .size = 4};
    assert_non_null(tkw_part_add(world, &desc));
    assert_null(tkw_part_add(world, &desc));
    assert_logged_once(TKW_ERROR_NAME, "weather");
}

TEST(a_module_reports_its_own_failure_to_the_log)
{
    assert_refused(tkw_report(world, TKW_ERROR_FILE, "the mixer is 100%s full"), TKW_ERROR_FILE,
                   "the mixer is 100%s full");
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
