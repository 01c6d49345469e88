/* Effects: heard once, cancelled and confirmed. */
#include <string.h>

#include "support/owning.h"
#include "support/saving.h"

typedef struct {
    char clip[4];
    float x;
} Sound;

TKW_DESCRIBE(Sound, TKW_FIELDS(Sound, clip, x), TKW_DEFAULTS(Sound, {"d", 0}));
TKW_TAG(Flash);

/* Notes are a sign, the clip and the id. */
static void note_effect(char sign, const tkw_effect *effect)
{
    const Sound *sound = effect->value;
    note("%c%s%d", sign, sound ? sound->clip : "*", (int)effect->id);
    seen.entity = effect->entity;
    seen.sum = (int64_t)effect->step;
}

static void heard(tkw_ctx *ctx, const tkw_effect *effect)
{
    (void)ctx;
    note_effect('+', effect);
}

static void cancelled(tkw_ctx *ctx, const tkw_effect *effect)
{
    (void)ctx;
    note_effect('-', effect);
}

static void confirmed(tkw_ctx *ctx, const tkw_effect *effect)
{
    (void)ctx;
    note_effect('!', effect);
}

static void count(tkw_ctx *ctx, const tkw_effect *effect)
{
    (void)ctx, (void)effect;
    seen.calls++;
}

static tkw_effect_listener listen_with(tkw_effect_listener_desc desc)
{
    const tkw_effect_listener listener = tkw_effect_listener_add(world, &desc);
    assert_int_not_equal(listener.id, 0);
    return listener;
}

#define listen(T, ...) listen_with((tkw_effect_listener_desc){TKW_TYPE_OF(T), __VA_ARGS__})
#define EVERYTHING .heard = heard, .cancelled = cancelled, .confirmed = confirmed

/* What the next step's system emits: a sound for each letter. */
static struct {
    const char *clips;
    tkw_entity entity;
    float x;
} script;

static void emit_script(tkw_ctx *ctx)
{
    for (const char *clip = script.clips; *clip; clip++)
        assert_ok(tkw_emit(ctx->world, script.entity, Sound, {{*clip}, script.x}));
}

static void add_script(void)
{
    memset(&script, 0, sizeof script);
    script.clips = "";
    add_system("script", .update = emit_script);
}

static void set_up(void)
{
    add_script();
    listen(Sound, EVERYTHING);
    assert_ok(tkw_history_keep(world, 8));
}

static void play(const char *clips)
{
    script.clips = clips;
    run_steps(1);
    script.clips = "";
}

static void replay(const char *clips)
{
    assert_ok(tkw_rewind(world, 1));
    play(clips);
}

TEST(an_effect_is_heard_when_its_step_ends)
{
    set_up();
    run_steps(2);
    script.entity = tkw_spawn(world);
    play("ab");
    assert_trace("+a1 +b2");
    assert_same(seen.entity, script.entity);
    assert_int_equal(seen.sum, 2);
}

TEST(tags_and_defaults_are_effects_and_keep_their_order_across_types)
{
    set_up();
    listen(Flash, EVERYTHING);
    assert_ok(tkw_emit_value(world, NO_ENTITY, TKW_TYPE_OF(Sound), NULL));
    assert_ok(tkw_emit_value(world, NO_ENTITY, TKW_TYPE_OF(Flash), NULL));
    assert_trace("");
    play("a");
    assert_trace("+d1 +*2 +a3");
}

TEST(a_replayed_effect_is_not_heard_again)
{
    set_up();
    play("a");
    replay("a");
    assert_trace("+a1");
}

TEST(an_effect_that_only_a_replay_has_is_heard)
{
    set_up();
    play("");
    replay("a");
    assert_trace("+a1");
}

TEST(an_effect_is_cancelled_only_when_the_replay_has_passed_its_step)
{
    set_up();
    play("");
    play("a");
    assert_ok(tkw_rewind(world, 2));
    play("");
    assert_trace("+a1");
    play("");
    assert_trace("-a1");
}

TEST(with_no_key_one_sound_in_place_of_another_is_the_same)
{
    set_up();
    play("a");
    replay("b");
    replay("");
    assert_trace("+a1 -b1");
}

TEST(a_sound_that_has_moved_is_the_same_and_a_second_one_is_heard)
{
    set_up();
    play("a");
    script.x = 0.5F;
    replay("ba");
    assert_trace("+a1 +b2");
}

TEST(equal_values_pair_before_similar_ones)
{
    set_up();
    assert_ok(tkw_emit(world, NO_ENTITY, Sound, {"a", 5}));
    play("a");
    replay("a");
    assert_trace("+a1 +a2 -a1");
}

TEST(equal_effects_are_counted)
{
    set_up();
    play("aa");
    replay("aaa");
    replay("a");
    assert_trace("+a1 +a2 +a3 -a2 -a3");
}

TEST(an_effect_about_another_entity_is_another_effect)
{
    set_up();
    play("a");
    script.entity = tkw_spawn(world);
    replay("a");
    assert_trace("+a1 -a1 +a2");
}

static uint64_t by_clip(tkw_entity entity, const void *value)
{
    (void)entity;
    return (uint64_t)((const Sound *)value)->clip[0];
}

TEST(a_key_tells_sounds_apart_and_follows_a_changed_handle)
{
    add_script();
    listen(Sound, EVERYTHING, .key = by_clip);
    assert_ok(tkw_history_keep(world, 8));
    play("ab");
    script.entity = tkw_spawn(world);
    replay("ac");
    assert_ok(tkw_confirm_steps(world, 1));
    assert_trace("+a1 +b2 -b2 +c3 !a1 !c3");
    assert_same(seen.entity, script.entity);
}

TEST(a_second_rewind_compares_with_the_latest_run_of_each_step)
{
    set_up();
    play("a");
    play("b");
    assert_ok(tkw_rewind(world, 2));
    play("ac");
    replay("c");
    play("b");
    assert_trace("+a1 +b2 +c3 -a1");
}

TEST(a_rewind_forwards_leaves_effects_standing)
{
    set_up();
    play("a");
    play("b");
    assert_ok(tkw_rewind(world, 2));
    assert_ok(tkw_rewind(world, -1));
    tkw_end_replay(world);
    assert_ok(tkw_confirm_steps(world, 1));
    assert_trace("+a1 +b2 -b2 !a1");
}

TEST(ending_the_replay_makes_even_confirmed_steps_new)
{
    set_up();
    assert_ok(tkw_confirm_steps(world, 5));
    play("a");
    replay("ab");
    assert_trace("+a1 !a1");
    assert_ok(tkw_rewind(world, 1));
    tkw_end_replay(world);
    play("a");
    assert_trace("+a2");
}

static void end_replay_and_confirm(tkw_ctx *ctx)
{
    tkw_end_replay(ctx->world);
    assert_ok(tkw_confirm_steps(ctx->world, tkw_steps(ctx->world)));
    note("system");
}

TEST(news_from_inside_a_step_waits_for_its_end)
{
    set_up();
    play("a");
    play("b");
    assert_ok(tkw_rewind(world, 1));
    add_system("end", .update = end_replay_and_confirm);
    play("c");
    assert_trace("+a1 +b2 system -b2 +c3 !a1");
}

TEST(a_snapshot_rolls_back_as_the_history_does)
{
    add_script();
    listen(Sound, EVERYTHING);
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    play("a");
    play("b");
    assert_ok(tkw_snapshot_restore(world, snapshot));
    play("a");
    play("");
    assert_trace("+a1 +b2 -b2");
    tkw_snapshot_free(snapshot);
}

TEST(a_load_cancels_all_that_is_not_confirmed)
{
    set_up();
    play("a");
    play("b");
    save();
    play("c");
    assert_ok(tkw_confirm_steps(world, 1));
    assert_ok(load());
    assert_trace("+a1 +b2 +c3 !a1 -b2 -c3");
    play("c");
    assert_trace("+c4");
}

TEST(a_load_drops_the_effects_of_the_set_up)
{
    save();
    reopen_world();
    listen(Sound, EVERYTHING);
    assert_ok(tkw_emit(world, NO_ENTITY, Sound, {"a", 0}));
    assert_ok(load());
    run_steps(1);
    assert_trace("");
}

TEST(an_effect_of_the_set_up_is_never_cancelled)
{
    add_script();
    listen(Sound, EVERYTHING);
    assert_ok(tkw_emit(world, NO_ENTITY, Sound, {"m", 0}));
    assert_ok(tkw_history_keep(world, 8));
    assert_ok(tkw_rewind(world, 0));
    play("a");
    replay("");
    assert_trace("+m1 +a2 !m1 -a2");
}

TEST(a_rewind_drops_what_was_emitted_since_the_last_step)
{
    set_up();
    assert_ok(tkw_emit(world, NO_ENTITY, Sound, {"a", 0}));
    assert_ok(tkw_rewind(world, 0));
    play("");
    assert_trace("");
}

TEST(the_sync_test_changes_nothing_that_is_heard)
{
    set_up();
    assert_ok(tkw_set_sync_test(world, true));
    assert_ok(tkw_emit(world, NO_ENTITY, Sound, {"o", 0}));
    play("a");
    replay("a");
    assert_trace("+o1 +a2 -o1");
}

static void ring(tkw_batch *batch)
{
    tkw_emit(batch->world, NO_ENTITY, Sound, {"b", 0});
}

static void raise_number(tkw_ctx *ctx, tkw_entity entity)
{
    tkw_get(ctx->world, entity, Number)->value++;
}

TEST(the_sync_test_passes_a_batch_that_queues_only_effects)
{
    listen(Sound, .heard = heard);
    spawn_with(Number);
    add_system(.reads = TKW_TYPES(Number), .batch = ring);
    add_system(.query.all = TKW_TYPES(Number), .each = raise_number);
    assert_ok(tkw_set_sync_test(world, true));
    run_steps(2);
    assert_trace("+b1 +b2");
}

TEST(an_effect_can_be_cancelled_across_a_long_pause)
{
    set_up();
    play("a");
    for (int i = 0; i < 3 * TKW_EFFECT_STEPS; i++) {
        assert_ok(tkw_history_skip(world));
        play(i == 5 ? "m" : "");
    }
    replay("");
    assert_trace("+a1 +m2 -a1");
}

TEST(a_listener_can_ask_only_for_confirmed_effects)
{
    add_script();
    listen(Sound, .confirmed = confirmed);
    assert_ok(tkw_history_keep(world, 8));
    play("a");
    assert_ok(tkw_rewind(world, 1));
    assert_ok(tkw_confirm_steps(world, 1));
    assert_trace("");
    play("b");
    play("c");
    assert_ok(tkw_confirm_steps(world, 0));
    assert_trace("!b1");
}

static int steps_until_confirmed(void)
{
    add_script();
    listen(Sound, .confirmed = count);
    play("a");
    int steps = 0;
    for (; !seen.calls && steps < 1000; steps++)
        play("");
    return steps;
}

TEST(a_step_that_is_out_of_reach_confirms_itself)
{
    assert_int_equal(steps_until_confirmed(), TKW_EFFECT_STEPS);
    reopen_world();
    assert_ok(tkw_history_keep(world, 300));
    assert_int_equal(steps_until_confirmed(), 300);
    reopen_world();
    assert_ok(tkw_history_lend(world, 300, 0));
    assert_int_equal(steps_until_confirmed(), TKW_EFFECT_STEPS);
}

static void play_long(bool skips)
{
    for (int i = 0; i < 3 * TKW_EFFECT_STEPS; i++) {
        if (skips) assert_ok(tkw_history_skip(world));
        assert_ok(tkw_emit(world, NO_ENTITY, Purse, {.title.text = "a title"}));
        run_steps(1);
    }
}

TEST(memory_stays_level_though_nothing_is_confirmed)
{
    for (int way = 0; way < 3; way++) {
        reopen_world();
        listen(Purse, .heard = count);
        assert_ok(tkw_history_keep(world, way ? 8 : 0));
        play_long(way == 2);
        const size_t bytes = world_heap.bytes;
        play_long(way == 2);
        assert_int_equal(world_heap.bytes, bytes);
    }
}

TEST(an_effect_that_nobody_listens_to_takes_no_memory)
{
    const size_t calls = world_heap.calls;
    assert_ok(tkw_emit(world, NO_ENTITY, Purse, {.title.text = "a title"}));
    assert_int_equal(world_heap.calls, calls);
    listen(Sound, EVERYTHING);
    assert_ok(tkw_emit(world, NO_ENTITY, Purse, {.title.text = "a title"}));
    assert_null(tkw_type_find(world, "Purse"));
}

TEST(a_listening_world_has_the_hash_of_a_deaf_one_and_its_save_opens_there)
{
    set_up();
    play("ab");
    const uint64_t hash = tkw_hash(world);
    save();
    static test_save before;
    before = saved;
    assert_ok(tkw_emit(world, NO_ENTITY, Sound, {"a", 0}));
    save();
    assert_int_equal(saved.size, before.size);
    assert_memory_equal(saved.bytes, before.bytes, saved.size);

    reopen_world();
    add_script();
    play("ab");
    assert_int_equal(tkw_hash(world), hash);
    assert_ok(load());
    assert_int_equal(tkw_hash(world), hash);
}

static void note_title(tkw_ctx *ctx, const tkw_effect *effect)
{
    (void)ctx;
    note("%s", ((const Purse *)effect->value)->title.text);
    seen.entity = effect->entity;
}

static void spawn_destroy_and_emit(tkw_batch *batch)
{
    char title[] = "boom";
    const tkw_entity newborn = tkw_spawn(batch->world);
    (void)tkw_destroy(batch->world, newborn);
    seen.status = tkw_emit(batch->world, newborn, Purse, {.title.text = title});
    memset(title, 0, sizeof title);
}

TEST(a_batch_can_emit_a_string_about_an_entity_that_it_spawns_and_destroys)
{
    listen(Purse, .heard = note_title);
    spawn_with(Number);
    add_system("boom", .reads = TKW_TYPES(Number), .batch = spawn_destroy_and_emit);
    run_steps(1);
    assert_ok(seen.status);
    assert_trace("boom");
    assert_int_equal(seen.entity.index, 2);
}

static tkw_effect_listener meddler;

static void meddle(tkw_ctx *ctx, const tkw_effect *effect)
{
    assert_refused(tkw_step(ctx->world, 1), TKW_ERROR_BUSY, "callback");
    assert_refused(tkw_rewind(ctx->world, 1), TKW_ERROR_BUSY, "callback");
    tkw_world_free(ctx->world);
    assert_logged_once(TKW_ERROR_BUSY, "callback");
    assert_ok(tkw_confirm_steps(ctx->world, 1));
    assert_ok(tkw_effect_listener_remove(ctx->world, meddler));
    assert_refused(tkw_emit(ctx->world, NO_ENTITY, Sound, {"e", 0}), TKW_ERROR_ACCESS, "local");
    assert_true(tkw_is_local(tkw_spawn(ctx->world)));
    note_effect('?', effect);
}

TEST(a_listener_cannot_corrupt_the_world)
{
    meddler = listen(Sound, .heard = meddle, .confirmed = meddle);
    set_up();
    play("ab");
    assert_trace("?a1 +a2 +b4 !a2 !b4");
}

static uint64_t meddling_key(tkw_entity entity, const void *value)
{
    (void)value;
    assert_refused(tkw_emit(world, entity, Sound, {"k", 0}), TKW_ERROR_BUSY, "only look");
    assert_refused(tkw_effect_listener_remove(world, meddler), TKW_ERROR_BUSY, "only look");
    return 0;
}

TEST(a_key_may_only_look)
{
    add_script();
    meddler = listen(Sound, EVERYTHING, .key = meddling_key);
    assert_ok(tkw_history_keep(world, 8));
    play("a");
    replay("a");
    assert_trace("+a1");
}

static void emit_flash(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)value;
    assert_ok(tkw_emit_value(ctx->world, entity, TKW_TYPE_OF(Flash), NULL));
}

TEST(an_entity_can_emit_as_it_is_destroyed_and_as_the_world_is_freed)
{
    listen(Flash, .heard = heard);
    tkw_observer_add(world, &(tkw_observer_desc){TKW_TYPE_OF(Number), .removed = emit_flash});
    spawn_with(Number);
    assert_ok(tkw_destroy(world, spawn_with(Number)));
    run_steps(1);
    assert_trace("+*1");
}

static void assert_not_added(const tkw_effect_listener_desc *desc, tkw_status status,
                             const char *word)
{
    assert_int_equal(tkw_effect_listener_add(world, desc).id, 0);
    assert_logged_once(status, word);
}

TEST(misuse_is_explained)
{
    const tkw_type *type = TKW_TYPE_OF(Sound);
    assert_refused(tkw_effect_listener_remove(world, (tkw_effect_listener){1}), TKW_ERROR_HANDLE,
                   "never issued");
    assert_refused(tkw_emit_value(world, NO_ENTITY, NULL, NULL), TKW_ERROR_ARGUMENT, "NULL");
    assert_not_added(NULL, TKW_ERROR_ARGUMENT, ".type");
    assert_not_added(&(tkw_effect_listener_desc){.type = type}, TKW_ERROR_ARGUMENT, ".heard");
    assert_not_added(&(tkw_effect_listener_desc){type, .cancelled = count, .confirmed = count},
                     TKW_ERROR_ARGUMENT, ".cancelled");
    listen(Sound, "ears", .heard = count);
    assert_not_added(&(tkw_effect_listener_desc){type, "ears", .heard = count}, TKW_ERROR_NAME,
                     "ears");
    assert_refused(tkw_emit_value(world, NO_ENTITY, &(tkw_type){.name = "Sound"}, NULL),
                   TKW_ERROR_TYPE, "two different types");
}

typedef struct {
    tkw_string title;
    double x;
    char clip[4];
} Richer;

TKW_DESCRIBE(Richer, TKW_FIELDS(Richer, TKW_STRING(title), x, clip), .name = "Sound",
             TKW_DEFAULTS(Richer, {.title.text = "new"}));

static void note_richer(tkw_ctx *ctx, const tkw_effect *effect)
{
    (void)ctx;
    const Richer *sound = effect->value;
    note("%s:%s%d", sound->title.text, sound->clip, (int)effect->id);
}

static void define_richer(tkw_world *own, void *user)
{
    (void)user;
    if (tkw_register(own, Richer)) return;
    (void)tkw_effect_listener_add(
        own, &(tkw_effect_listener_desc){TKW_TYPE_OF(Richer), "ears", .confirmed = note_richer});
}

static bool reload_with_refusals(size_t first, size_t refusals)
{
    reopen_world();
    add_script();
    listen(Sound, "ears", .confirmed = confirmed);
    play("a");
    assert_ok(tkw_emit(world, NO_ENTITY, Sound, {"b", 0}));
    refuse_allocations(first, refusals);
    const bool failed = ran_out_of_memory(tkw_reload(world, define_richer, NULL));
    if (failed) assert_ok(tkw_reload(world, define_richer, NULL));
    assert_ok(tkw_confirm_steps(world, 2));
    run_steps(1);
    assert_trace("new:a1 new:b2");
    return world_heap.refusals > 0;
}

TEST(a_reload_migrates_effects_and_replaces_a_named_listener_whichever_allocation_fails)
{
    assert_true(refuse_from_each_allocation(reload_with_refusals, 1) > 10);
}

static tkw_status refuse_to_migrate(void *value, const tkw_old_value *old)
{
    (void)value, (void)old;
    return TKW_ERROR_DATA;
}

typedef Sound Stubborn;
TKW_DESCRIBE(Stubborn, TKW_FIELDS(Stubborn, clip, x), .name = "Sound", .version = 2,
             .migrate = refuse_to_migrate);

static void define_stubborn(tkw_world *own, void *user)
{
    (void)user;
    (void)tkw_register(own, Stubborn);
}

TEST(an_effect_that_cannot_be_migrated_keeps_its_type_as_it_was)
{
    set_up();
    play("a");
    assert_refused(tkw_reload(world, define_stubborn, NULL), TKW_ERROR_DATA, "an effect of Sound");
    assert_ok(tkw_confirm_steps(world, 1));
    assert_trace("+a1 !a1");
}

static void count_up(tkw_ctx *ctx, const tkw_effect *effect)
{
    (void)effect;
    ++*(int *)ctx->user;
}

static void count_down(tkw_ctx *ctx, const tkw_effect *effect)
{
    (void)effect;
    --*(int *)ctx->user;
}

static void emit_purses(tkw_batch *batch)
{
    for (int i = 0; i < batch->count; i++)
        (void)tkw_emit(batch->world, tkw_batch_entity(batch, i), Purse, {.title.text = "queued"});
}

static void step_or_run_out(void)
{
    const tkw_status status = tkw_step(world, 1);
    if (status) assert_refused(status, TKW_ERROR_MEMORY, "memory");
}

static bool emit_with_refusal(size_t first, size_t refusals)
{
    reopen_world();
    spawn_numbered(20, TKW_TYPES(Position));
    add_system("emit", .reads = TKW_TYPES(Number), .batch = emit_purses);
    run_steps(2);
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    refuse_allocations(first, refusals);
    int playing[2] = {0, 0};
    for (int i = 0; i < 2; i++) {
        const tkw_effect_listener_desc desc = {TKW_TYPE_OF(Purse), i ? "named" : NULL, &playing[i],
                                               count_up, .cancelled = count_down};
        while (!tkw_effect_listener_add(world, &desc).id)
            assert_logged_once(TKW_ERROR_MEMORY, "out of memory");
    }
    while (tkw_emit(world, NO_ENTITY, Purse, {.title.text = "at once"}))
        assert_logged_once(TKW_ERROR_MEMORY, "tkw_emit", "out of memory");
    step_or_run_out();
    assert_int_equal(playing[0], playing[1]);

    heap_refuse_none(&world_heap);
    assert_ok(tkw_snapshot_restore(world, snapshot));
    run_steps(1);
    assert_int_equal(playing[0], 20);
    assert_int_equal(playing[1], 20);
    tkw_snapshot_free(snapshot);
    return world_heap.refusals > 0;
}

TEST(any_allocation_may_fail_and_all_listeners_still_agree)
{
    assert_true(refuse_from_each_allocation(emit_with_refusal, 1) > 50);
}

TEST(a_trim_frees_what_a_burst_of_effects_has_left)
{
    listen(Flash, .heard = count);
    run_steps(1);
    tkw_trim(world);
    const size_t before = world_heap.bytes;
    for (int i = 0; i < 20000; i++)
        assert_ok(tkw_emit_value(world, NO_ENTITY, TKW_TYPE_OF(Flash), NULL));
    tkw_trim(world); /* which leaves room for those that wait */
    run_steps(1);
    assert_int_equal(seen.calls, 20000);
    assert_ok(tkw_confirm_steps(world, 2));
    tkw_trim(world);
    assert_in_range(world_heap.bytes, 0, before + 4096);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
