/* Hooks, observers and systems that change pairs at random while they are told of others. */
#include <string.h>

#include "support/pairing.h"
#include "support/saving.h"

enum { CAST = 7, KINDS = 5, TURNS = 300, SEEDS = 40, MOST_INDICES = 512 };

static tkw_type kinds[KINDS];
static tkw_entity cast[CAST];
static uint32_t dice;
static int budget; /* of the changes that callbacks may yet make */
static bool is_member[KINDS][MOST_INDICES];

static int roll(int sides)
{
    return (int)(scramble(dice++) % (uint32_t)sides);
}

static void change_something(void)
{
    const tkw_type *kind = &kinds[roll(KINDS)];
    const tkw_entity source = cast[roll(CAST)], target = cast[roll(CAST)];
    switch (roll(16)) {
    case 0: tkw_destroy(world, source); break;
    case 1: tkw_remove_type(world, source, kind); break;
    case 2: tkw_touch_pair_type(world, source, kind, target); break;
    case 3: tkw_destroy(world, tkw_clone(world, source)); break;
    case 4:
    case 5:
    case 6: tkw_remove_pair_type(world, source, kind, target); break;
    default: put_amount(world, source, kind, target, roll(100));
    }
}

static void meddle(void)
{
    while (budget > 0 && roll(3) == 0) {
        budget--;
        change_something();
    }
}

static void on_init(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    assert_false(!value || !tkw_alive(world, entity) || !tkw_alive(world, ctx->target));
    seen.inits++;
    meddle();
}

static void on_dispose(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    assert_false(!value || !tkw_alive(world, entity) || !tkw_alive(world, ctx->target));
    seen.disposes++;
    meddle();
}

static void on_notice(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    assert_false(value != tkw_peek_pair_value(world, entity, ctx->user, ctx->target));
    meddle();
}

static void change_membership(const tkw_ctx *ctx, tkw_entity entity, bool joins)
{
    bool *member = &is_member[(const tkw_type *)ctx->user - kinds][entity.index];
    assert_false(*member == joins);
    *member = joins;
    meddle();
}

static void on_inserted(tkw_ctx *ctx, tkw_entity entity)
{
    change_membership(ctx, entity, true);
}

static void on_removed(tkw_ctx *ctx, tkw_entity entity)
{
    change_membership(ctx, entity, false);
}

static void define(bool backwards)
{
    static const char *const names[KINDS] = {"Plain", "Mutual", "Only", "Wed", "Fatal"};
    for (int turn = 0; turn < KINDS; turn++) {
        const int i = backwards ? KINDS - 1 - turn : turn;
        kinds[i] = *TKW_TYPE_OF(Likes);
        kinds[i].name = names[i];
        kinds[i].init = on_init;
        kinds[i].dispose = on_dispose;
        kinds[i].symmetric = i & 1;
        kinds[i].exclusive = i & 2;
        kinds[i].destroys_source = kinds[i].acyclic = i & 4;
        assert_ok(tkw_register_type(world, &kinds[i]));
    }
    for (int i = 0; i < KINDS; i++) {
        tkw_observer_add(world, &(tkw_observer_desc){&kinds[i], &kinds[i], .added = on_notice,
                                                     .changed = on_notice, .removed = on_notice});
        add_system(names[i], .query.all = {{&kinds[i]}}, .user = &kinds[i], .inserted = on_inserted,
                   .removed = on_removed);
    }
}

/* Returns how many targets it has. */
static size_t check_source(int kind, tkw_entity entity)
{
    size_t count = 0;
    for (tkw_iter iter = tkw_targets_type(world, entity, &kinds[kind]); tkw_next(&iter); count++)
        assert_true(tkw_has_pair_type(world, entity, &kinds[kind], iter.entity));
    assert_true(count <= 1 || !kinds[kind].exclusive);
    assert_int_equal(tkw_has_type(world, entity, &kinds[kind]), count > 0);
    assert_int_equal(is_member[kind][entity.index], count > 0);
    return count;
}

/* A load checks that the pairs, their tags and their traits agree. */
static void check(void)
{
    budget = 0;
    run_steps(1);
    size_t pairs = 0;
    for (int kind = 0; kind < KINDS; kind++) {
        pairs += tkw_pair_count_type(world, NO_ENTITY, &kinds[kind], NO_ENTITY);
        for (tkw_iter iter = tkw_iterate(world, NULL); tkw_next(&iter);)
            check_source(kind, iter.entity);
    }
    assert_int_equal(seen.inits - seen.disposes, pairs);
    const uint64_t hash = tkw_hash(world);
    save();
    assert_ok(load());
    assert_int_equal(tkw_hash(world), hash);
}

static void replace_one(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx;
    tkw_entity *place = &cast[roll(CAST)];
    const tkw_entity old = *place;
    *place = entity;
    tkw_destroy(world, old);
}

static uint64_t play(uint32_t seed, bool backwards)
{
    reopen_world();
    dice = seed * 1000003;
    memset(cast, 0, sizeof cast);
    define(backwards);
    for (int turn = 0; turn < TURNS; turn++) {
        for (int i = 0; i < CAST; i++)
            if (!tkw_alive(world, cast[i])) cast[i] = tkw_spawn(world);
        budget = 12;
        if (turn % 50 == 49) {
            save(.entities = cast, .count = CAST);
            load(.merge = true, .merged = replace_one);
        }
        change_something();
        if (turn % 3 == 0) tkw_step(world, 1);
        log_clear(); /* many of those changes are rightly refused */
        if (turn % 10 == 0) check();
    }
    budget = 0;
    const uint64_t hash = tkw_hash(world);
    close_world();
    assert_int_equal(seen.inits, seen.disposes);
    return hash;
}

TEST(callbacks_may_change_any_pair_and_the_order_of_registration_does_not_show)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        const uint64_t hash = play(seed, false);
        assert_int_equal(play(seed, true), hash);
    }
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
