/* Traces for Perfetto. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "support/timeline.h"

static const char path[] = "test_trace.json";
static char text[1 << 20];

static void save_trace(void)
{
    tw_bytes bytes = {0};
    assert_ok(tkw_trace_save(world, path, NULL));
    assert_int_equal(tw_file_read(path, sizeof text - 1, &tw_system_allocator, &bytes), 0);
    memcpy(text, bytes.at, bytes.count + 1);
    TW_RELEASE(&tw_system_allocator, bytes);
    remove(path);
}

static int count_of(const char *words)
{
    int count = 0;
    for (const char *at = text; (at = strstr(at, words)); at++)
        count++;
    return count;
}

/* A member of the first event that has `words`. */
static double number_of(const char *words, const char *key)
{
    return strtod(strstr(strstr(text, words), key) + strlen(key), NULL);
}

static void churn(tkw_batch *batch)
{
    Number *number = tkw_write(batch, Number);
    for (int i = 0; i < batch->count; i++)
        number[i].value = (int32_t)(scramble((uint32_t)number[i].value) >> 1);
}

static void try_to_end(tkw_ctx *ctx)
{
    if (seen.flag) seen.status = tkw_trace_end(ctx->world);
}

static void make_world(void)
{
    open_world((tkw_world_desc){.threads = 2});
    spawn_numbered(5000, TKW_TYPES(Position));
    add_system(.name = "a", .writes = TKW_TYPES(Number), .batch = churn);
    add_system(.name = "b", .writes = TKW_TYPES(Number), .batch = churn);
    add_system(.name = "say \"\xff\"", .update = try_to_end, .phase = TKW_PHASE_LATE);
}

TEST(a_trace_has_nested_spans_for_each_step_and_leaves_the_hash_alone)
{
    make_world();
    run_steps(3);
    const uint64_t untraced = tkw_hash(world);

    make_world();
    assert_ok(tkw_trace_begin(world, 0));
    run_steps(3);
    assert_int_equal(tkw_hash(world), untraced);
    save_trace();
    static const char step[] = "\"step\",\"cat\":\"step\"", system[] = "\"say \\\"\\ufffd\\\"\"";
    assert_int_equal(count_of(step), 3);
    assert_int_equal(count_of(system), 3);
    assert_int_equal(count_of("\"late\",\"cat\":\"phase\""), 3);
    assert_int_equal(count_of("\"a + b\",\"cat\":\"pass\",\"ph\":\"X\",\"pid\":1,\"tid\":1"), 3);
    assert_int_equal(count_of("\"b\",\"cat\":\"system\",\"ph\":\"C\""), 3);
    assert_int_equal(count_of("\"count\":5000.000"), 3);
    const double start = number_of(system, "\"ts\":") - number_of(step, "\"ts\":");
    assert_true(start > 0 && start + number_of(system, "\"dur\":") <= number_of(step, "\"dur\":"));
}

TEST(a_full_trace_keeps_the_latest_events)
{
    assert_ok(tkw_trace_begin(world, 6));
    run_steps(20);
    tkw_spawn(world);
    run_steps(1);
    save_trace();
    assert_int_equal(count_of("\"ts\":"), 6);
    assert_int_equal(count_of("\"count\":1.000"), 1);
}

TEST(misusing_a_trace_is_explained)
{
    tkw_error error;
    make_world();
    assert_refused(tkw_trace_save(world, path, NULL), TKW_ERROR_MISSING, "tkw_trace_begin");
    assert_refused(tkw_trace_begin(world, SIZE_MAX), TKW_ERROR_LIMIT, "events");
    assert_ok(tkw_trace_begin(world, 100));
    assert_status(tkw_trace_save(world, "no/such/folder/trace.json", &error), TKW_ERROR_FILE);
    assert_non_null(strstr(error.message, "no/such/folder"));
    seen.flag = true;
    run_steps(1);
    assert_refused(seen.status, TKW_ERROR_BUSY, "tkw_trace_end");
    assert_ok(tkw_trace_end(world));
    assert_refused(tkw_trace_save(world, path, NULL), TKW_ERROR_MISSING, "no trace");
}

TEST(a_name_keeps_its_characters_and_loses_what_is_not_utf_8)
{
    add_system(.name = "\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80", .update = try_to_end);
    add_system(.name = "cut\xe2\x82 long\xc0\xaf half\xed\xa0\x80.", .update = try_to_end);
    assert_ok(tkw_trace_begin(world, 100));
    run_steps(1);
    save_trace();
    assert_int_equal(count_of("\"\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80\""), 1);
    assert_int_equal(count_of("cut\\ufffd\\ufffd long\\ufffd\\ufffd half\\ufffd\\ufffd\\ufffd."),
                     1);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
