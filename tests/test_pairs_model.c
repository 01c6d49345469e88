/* Random changes to pairs, against a plain list of them in order of age. */
#include <string.h>

#include "support/pairing.h"
#include "support/saving.h"

enum { MOST_ENTITIES = 40, MOST_PAIRS = 4000, TURNS = 400, SEEDS = 4, KEPT = 4 };

typedef struct model_pair {
    const tkw_type *relation;
    tkw_entity ends[2];
    int32_t amount;
    uint32_t id; /* a pair that is removed and added again has another */
} model_pair;

typedef struct model {
    tkw_entity entities[2 * MOST_ENTITIES];
    model_pair pairs[MOST_PAIRS];
    int entity_count, pair_count;
} model;

static model now, past[KEPT + 1]; /* the second has the ends of the last steps, newest first */
static uint64_t past_hashes[KEPT + 1];
static uint32_t dice;
static bool backwards;
static tkw_type likes; /* a reload gives it another size */

static int roll(int sides)
{
    return (int)(scramble(dice++) % (uint32_t)sides);
}

static const tkw_type *relation_number(int index)
{
    return index ? relation_at(index) : &likes;
}

static tkw_entity some_entity(void)
{
    return now.entities[roll(now.entity_count)];
}

static int index_of(tkw_entity entity)
{
    int at = now.entity_count - 1;
    while (at >= 0 && !tkw_same(now.entities[at], entity))
        at--;
    return at;
}

/* The other end of a pair that has an entity at `end`, or no entity. */
static tkw_entity across(const model_pair *pair, const tkw_type *relation, tkw_entity entity,
                         int end)
{
    if (pair->relation != relation) return NO_ENTITY;
    if (tkw_same(pair->ends[end], entity)) return pair->ends[!end];
    return relation->symmetric && tkw_same(pair->ends[!end], entity) ? pair->ends[end] : NO_ENTITY;
}

static model_pair *find(const model_pair *like)
{
    for (int i = 0; i < now.pair_count; i++)
        if (tkw_same(across(&now.pairs[i], like->relation, like->ends[0], 0), like->ends[1]))
            return &now.pairs[i];
    return NULL;
}

static void erase(model_pair *pair)
{
    if (pair) memmove(pair, pair + 1, (size_t)(now.pairs + --now.pair_count - pair) * sizeof *pair);
}

static void erase_from(const tkw_type *relation, tkw_entity source)
{
    for (int i = now.pair_count; i-- > 0;)
        if (across(&now.pairs[i], relation, source, 0).index) erase(&now.pairs[i]);
}

static bool leads(const tkw_type *relation, tkw_entity from, tkw_entity to)
{
    bool found = tkw_same(from, to);
    for (int i = 0; i < now.pair_count && !found; i++) {
        const tkw_entity next = across(&now.pairs[i], relation, from, 0);
        found = next.index && leads(relation, next, to);
    }
    return found;
}

/* False if it would make a cycle. */
static bool model_put(model_pair pair)
{
    const tkw_type *relation = pair.relation;
    if (!relation->size) pair.amount = 0;
    model_pair *there = find(&pair);
    if (there) return there->amount = pair.amount, true;
    if (relation->acyclic && leads(relation, pair.ends[1], pair.ends[0])) return false;
    for (int end = 0; relation->exclusive && end <= relation->symmetric; end++)
        erase_from(relation, pair.ends[end]);
    assert_true(now.pair_count < MOST_PAIRS);
    static uint32_t last_id;
    pair.id = ++last_id;
    now.pairs[now.pair_count++] = pair;
    return true;
}

static void model_destroy(tkw_entity entity)
{
    const int at = index_of(entity);
    if (at < 0) return;
    now.entities[at] = now.entities[--now.entity_count];
    for (int i = 0; i < now.pair_count; i++) {
        const model_pair pair = now.pairs[i];
        if (!tkw_same(pair.ends[0], entity) && !tkw_same(pair.ends[1], entity)) continue;
        erase(&now.pairs[i]);
        if (pair.relation->destroys_source) model_destroy(pair.ends[0]);
        i = -1;
    }
}

static void check_list(tkw_world *own, const tkw_type *relation, tkw_entity entity, int end)
{
    tkw_iter iter =
        end ? tkw_sources_type(own, relation, entity) : tkw_targets_type(own, entity, relation);
    size_t count = 0;
    for (int i = 0; i < now.pair_count; i++) {
        const tkw_entity other = across(&now.pairs[i], relation, entity, end);
        if (!other.index) continue;
        count++;
        assert_true(tkw_next(&iter));
        assert_same(iter.entity, other);
        if (!end)
            assert_int_equal(amount_between(own, entity, relation, other), now.pairs[i].amount);
    }
    assert_false(tkw_next(&iter));
    assert_int_equal(
        tkw_pair_count_type(own, end ? NO_ENTITY : entity, relation, end ? entity : NO_ENTITY),
        count);
    if (!end) assert_int_equal(tkw_has_type(own, entity, relation), count > 0);
}

static void check_relation(tkw_world *own, const tkw_type *relation)
{
    size_t count = 0;
    for (int i = 0; i < now.pair_count; i++)
        count += now.pairs[i].relation == relation;
    assert_int_equal(tkw_pair_count_type(own, NO_ENTITY, relation, NO_ENTITY), count);
    for (int i = 0; i < 2 * now.entity_count; i++)
        check_list(own, relation, now.entities[i / 2], i % 2);
}

static void check_shared(tkw_world *own)
{
    assert_int_equal(tkw_count(own, NULL), now.entity_count);
    for (int i = 0; i < RELATIONS; i++)
        if (!relation_number(i)->local) check_relation(own, relation_number(i));
}

static model_pair some_pair(void)
{
    model_pair pair = {.relation = relation_number(roll(RELATIONS))};
    if (pair.relation->destroys_source && roll(3)) pair.relation = &likes;
    pair.ends[0] = some_entity();
    pair.ends[1] = some_entity();
    pair.amount = roll(1000);
    return pair;
}

static void put_pairs(void)
{
    for (int left = 1 + roll(20); left; left--) {
        const model_pair pair = some_pair();
        const tkw_status status =
            put_amount(world, pair.ends[0], pair.relation, pair.ends[1], pair.amount);
        if (model_put(pair))
            assert_ok(status);
        else
            assert_refused(status, TKW_ERROR_ARGUMENT, "cycle");
    }
}

static void remove_pair(void)
{
    const model_pair pair =
        now.pair_count && roll(4) ? now.pairs[roll(now.pair_count)] : some_pair();
    assert_ok(tkw_remove_pair_type(world, pair.ends[0], pair.relation, pair.ends[1]));
    erase(find(&pair));
}

static void remove_all_from_one(void)
{
    const model_pair pair = some_pair();
    assert_ok(tkw_remove_type(world, pair.ends[0], pair.relation));
    erase_from(pair.relation, pair.ends[0]);
}

/* The pointer is written after the marks have been read. */
static void write_through_pointer(void)
{
    if (!now.pair_count) return;
    model_pair *pair = &now.pairs[roll(now.pair_count)];
    int32_t *amount = tkw_get_pair_value(world, pair->ends[0], pair->relation, pair->ends[1]);
    if (!amount) return;
    const uint64_t before = tkw_hash(world);
    *amount = ++pair->amount;
    assert_int_equal(tkw_hash(world) == before, pair->relation->local);
}

/* The loop must yield those of its first pairs that are still there when their turn comes. */
static void change_in_a_loop(void)
{
    static model first;
    if (!now.pair_count) return;
    first = now;
    const int end = roll(2);
    model_pair own = now.pairs[roll(now.pair_count)];
    const tkw_entity entity = own.ends[end];
    tkw_iter iter = end ? tkw_sources_type(world, own.relation, entity)
                        : tkw_targets_type(world, entity, own.relation);
    for (const model_pair *pair = first.pairs; pair < first.pairs + first.pair_count; pair++) {
        const tkw_entity other = across(pair, own.relation, entity, end);
        if (!other.index || !find(pair) || find(pair)->id != pair->id) continue;
        assert_true(tkw_next(&iter));
        assert_same(iter.entity, other);
        for (int left = roll(8); left; left--) {
            own.ends[!end] = roll(4) ? some_entity() : other;
            assert_ok(tkw_remove_pair_type(world, own.ends[0], own.relation, own.ends[1]));
            erase(find(&own));
            if (roll(2) && model_put(own))
                assert_ok(put_amount(world, own.ends[0], own.relation, own.ends[1], own.amount));
        }
    }
    assert_false(tkw_next(&iter));
}

static void destroy_one(void)
{
    const tkw_entity entity = some_entity();
    assert_ok(tkw_destroy(world, entity));
    model_destroy(entity);
}

static void clone_one(void)
{
    if (now.entity_count >= MOST_ENTITIES) return;
    const tkw_entity original = some_entity(), clone = tkw_clone(world, original);
    now.entities[now.entity_count++] = clone;
    for (int i = 0, count = now.pair_count; i < count; i++) {
        const model_pair pair = now.pairs[i];
        const tkw_entity target = across(&pair, pair.relation, original, 0);
        if (target.index && pair.relation != TKW_TYPE_OF(Married))
            model_put((model_pair){pair.relation, {clone, target}, .amount = pair.amount});
    }
}

/* What each entity does in the next step, by its place in the model. */
static model_pair planned[2 * MOST_ENTITIES];

static void carry_out_plans(tkw_batch *batch)
{
    for (int i = 0; i < batch->count; i++) {
        const model_pair *pair = &planned[index_of(tkw_batch_entity(batch, i))];
        if (!pair->relation) continue;
        if (pair->amount % 3)
            put_amount(batch->world, pair->ends[0], pair->relation, pair->ends[1], pair->amount);
        else
            tkw_remove_pair_type(batch->world, pair->ends[0], pair->relation, pair->ends[1]);
    }
}

static void remember_step(void)
{
    memmove(past + 1, past, KEPT * sizeof *past);
    memmove(past_hashes + 1, past_hashes, KEPT * sizeof *past_hashes);
    past[0] = now;
    past_hashes[0] = tkw_hash(world);
}

static void step_with_batches(void)
{
    assert_ok(tkw_settle(world));
    for (int i = 0; i < now.entity_count; i++) {
        planned[i] = some_pair();
        if (planned[i].relation->acyclic || roll(2)) planned[i].relation = NULL;
    }
    for (tkw_iter iter = tkw_iterate(world, NULL); tkw_next(&iter);) {
        const model_pair *pair = &planned[index_of(iter.entity)];
        if (pair->relation && pair->amount % 3) model_put(*pair);
        if (pair->relation && pair->amount % 3 == 0) erase(find(pair));
    }
    run_steps(1);
    remember_step();
}

/* Local pairs stay as they are, unless one of their entities ends. */
static void go_back_to(const model *then)
{
    static model left;
    left = now;
    now = *then;
    for (int i = now.pair_count; i-- > 0;)
        if (now.pairs[i].relation->local) erase(&now.pairs[i]);
    for (const model_pair *pair = left.pairs; pair < left.pairs + left.pair_count; pair++)
        if (pair->relation->local && index_of(pair->ends[0]) >= 0 && index_of(pair->ends[1]) >= 0)
            model_put(*pair);
}

static void rewind_some(void)
{
    const int steps = roll(tkw_history_get(world).back + 1);
    assert_int_equal(tkw_snapshot_hash(tkw_history_snapshot(world, steps)), past_hashes[steps]);
    assert_ok(tkw_rewind(world, steps));
    assert_int_equal(tkw_hash(world), past_hashes[steps]);
    go_back_to(&past[steps]);
    memmove(past, past + steps, (size_t)(KEPT + 1 - steps) * sizeof *past);
    memmove(past_hashes, past_hashes + steps, (size_t)(KEPT + 1 - steps) * sizeof *past_hashes);
}

static void define(tkw_world *own)
{
    for (int i = 0; i < RELATIONS; i++)
        assert_ok(tkw_register_type(own, relation_number(backwards ? RELATIONS - 1 - i : i)));
    assert_true(tkw_system_add(own, &(tkw_system_desc){"plans", .batch = carry_out_plans}).id);
}

static void restore_into_another_world(void)
{
    tkw_world *other = tkw_world_new(NULL);
    define(other);
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    assert_ok(tkw_snapshot_restore(other, snapshot));
    tkw_snapshot_free(snapshot);
    check_shared(other);
    assert_int_equal(tkw_hash(other), tkw_hash(world));
    tkw_difference difference;
    assert_ok(tkw_diff(world, other, &difference));
    assert_string_equal(difference.message, "");

    const model_pair pair = now.pair_count ? now.pairs[roll(now.pair_count)] : some_pair();
    if (find(&pair) && !pair.relation->local) {
        assert_ok(tkw_remove_pair_type(other, pair.ends[0], pair.relation, pair.ends[1]));
        assert_ok(tkw_diff(world, other, &difference));
        assert_non_null(strstr(difference.message, "the pair"));
        assert_int_not_equal(tkw_hash(other), tkw_hash(world));
    }
    tkw_world_free(other);
}

static void open_anew(void)
{
    open_world((tkw_world_desc){.threads = backwards ? 3 : 1});
    define(world);
    assert_ok(tkw_history_keep(world, KEPT));
}

static void save_and_load(void)
{
    const uint64_t hash = tkw_hash(world);
    save();
    open_anew();
    assert_ok(load());
    assert_int_equal(tkw_hash(world), hash);
    for (int i = now.pair_count; i-- > 0;)
        if (now.pairs[i].relation->local) erase(&now.pairs[i]);
    remember_step();
}

static void note_merged(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx;
    now.entities[now.entity_count++] = entity;
}

/* A merge tells of its entities in the order of their old indices. */
static void merge_a_part(void)
{
    if (now.entity_count > MOST_ENTITIES) return;
    tkw_entity part[MOST_ENTITIES];
    int copy_of[MOST_ENTITIES] = {0}, count = 0;
    for (uint32_t index = 0; index < 4 * MOST_ENTITIES; index++)
        for (int i = 0; i < now.entity_count; i++) {
            if (now.entities[i].index != index || roll(3)) continue;
            copy_of[i] = now.entity_count + count;
            part[count++] = now.entities[i];
        }
    if (!count) return;
    save(.entities = part, .count = (size_t)count);
    assert_ok(load(.merge = true, .merged = note_merged));
    for (int i = 0, old = now.pair_count; i < old; i++) {
        const model_pair pair = now.pairs[i];
        const int source = copy_of[index_of(pair.ends[0])],
                  target = copy_of[index_of(pair.ends[1])];
        if (source && target && !pair.relation->local)
            model_put((model_pair){pair.relation,
                                   {now.entities[source], now.entities[target]},
                                   .amount = pair.amount});
    }
}

static void register_likes(tkw_world *own, void *user)
{
    (void)user;
    (void)tkw_register_type(own, &likes);
}

/* The sizes take each kind of slot in turn. */
static void reload_with_another_size(void)
{
    static const size_t sizes[] = {8, 16, 24, 64, 128};
    static tkw_field fields[] = {{.name = "rest", .offset = 4, .kind = TKW_KIND_I32},
                                 {.name = "amount", .size = 4, .kind = TKW_KIND_I32},
                                 {0}};
    likes.size = sizes[roll(LENGTH(sizes))];
    fields[0].size = likes.size - 4;
    likes.fields = fields;
    assert_ok(tkw_reload(world, register_likes, NULL));
    remember_step();
}

static void trim(void)
{
    tkw_trim(world);
}

/* Returns a hash of the world's hashes at each turn. */
static uint64_t play(uint32_t seed)
{
    static void (*const often[])(void) = {
        put_pairs,   put_pairs, put_pairs,         remove_pair,           remove_all_from_one,
        destroy_one, clone_one, step_with_batches, write_through_pointer, change_in_a_loop};
    static void (*const seldom[])(void) = {
        rewind_some,  rewind_some, restore_into_another_world, save_and_load,
        merge_a_part, trim,        reload_with_another_size};
    dice = seed * 1000003;
    likes = *TKW_TYPE_OF(Likes);
    likes.clear_padding_ = NULL;
    now.entity_count = now.pair_count = 0;
    open_anew();
    remember_step();
    uint64_t trail = 0;
    for (int turn = 0; turn < TURNS; turn++) {
        while (now.entity_count < 3 + (int)seed * 7)
            now.entities[now.entity_count++] = tkw_spawn(world);
        if (roll(7))
            often[roll(LENGTH(often))]();
        else
            seldom[roll(LENGTH(seldom))]();
        if (turn % 8 == 0) check_shared(world);
        check_relation(world, relation_number(RELATIONS - 1));
        trail = 31 * trail + tkw_hash(world);
    }
    return trail;
}

TEST(pairs_match_a_model_and_neither_threads_nor_the_order_of_registration_show)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        backwards = false;
        const uint64_t trail = play(seed);
        backwards = true;
        assert_int_equal(play(seed), trail);
    }
}

enum { CROWD = 4000 };
static const tkw_entity *crowd;

/* Each entity reads a pair, and takes a partner, who may be one that it has just spawned. */
static void court(tkw_batch *batch)
{
    for (int i = 0; i < batch->count; i++) {
        tkw_rng rng = tkw_batch_rng(batch, i);
        const tkw_entity entity = tkw_batch_entity(batch, i);
        const uint32_t choice = tkw_random_below(&rng, CROWD);
        const tkw_entity other = choice % 50 ? crowd[choice] : tkw_spawn(batch->world);
        const size_t debts = tkw_pair_count(batch->world, entity, Owes, NO_ENTITY);
        put_amount(batch->world, entity, choice % 4 ? TKW_TYPE_OF(Married) : TKW_TYPE_OF(Owes),
                   other, (int32_t)debts);
    }
}

static uint64_t hash_after_courting(int threads)
{
    open_world((tkw_world_desc){.threads = threads});
    crowd = spawn_numbered(CROWD, (tkw_types){0});
    add_system(.query.all = TKW_TYPES(Number), .batch = court);
    run_steps(4);
    assert_true(tkw_pair_count(world, NO_ENTITY, Owes, NO_ENTITY) > CROWD / 2);
    return tkw_hash(world);
}

TEST(pairs_that_batches_queue_on_many_pages_are_the_same_on_any_threads)
{
    const uint64_t hash = hash_after_courting(1);
    assert_int_equal(hash_after_courting(3), hash);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
