/* A harsh seeded program, with every invariant of storage checked as it goes. */
#include <stdio.h>
#include <stdlib.h>

/* These come first, or their parameters would shadow the fixture's `world`. */
#include "world/filter.h"
#include "world/page.h"
#include "world/split.h"

#include "support/fixture.h"

enum { TYPES = 16, FIRST_TAG = 12, HOOKED = 10, MOST = 6000, MOST_WORDS = 75, SYSTEMS = 4 };

/* Every word of a value is its entity's stamp for that type. */
typedef struct shadow {
    tkw_entity entity;
    uint32_t has, writes[TYPES], inits[TYPES];
    bool queued, announced[SYSTEMS];
} shadow;

static struct {
    tkw_type types[TYPES];
    shadow all[MOST + 1];
    tkw_query queries[SYSTEMS];
    size_t visited[SYSTEMS];
    uint32_t random, depth;
    bool closing;
} model;

static uint32_t most_branches;

/* cmocka's own assertions are calls, and too slow for every row. */
#define CHECK(condition) ((condition) ? (void)0 : _assert_true(0, #condition, __FILE__, __LINE__))

static uint32_t below(uint32_t limit)
{
    return scramble(model.random++) % limit;
}

static uint32_t stamp(tkw_entity entity, size_t type)
{
    return entity.index * 4099 + (uint32_t)type * 77 + model.all[entity.index].writes[type];
}

static bool is_stamped(const uint32_t *value, tkw_entity entity, size_t type)
{
    const uint32_t expected = stamp(entity, type);
    return value[0] == expected && value[model.types[type].size / 4 - 1] == expected;
}

static void check_column(const tw_page *page, const tw_column *column)
{
    const tw_store *store = column->store;
    const bool needs_review = tw_test(world->needs_review.at, page->index);
    CHECK(store->columns.at[page->index] == column);
    CHECK(column->count == tw_count_set(column->bits, TW_PAGE_WORDS));
    CHECK(tw_test(store->pages.at, page->index) == (column->count > 0));
    CHECK(!column->array || (column->room >= page->capacity && !store->stable));
    CHECK(!column->cells || column->count <= column->room);
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        CHECK(tw_test(world->needs_purge.at, page->index) ||
              !(column->bits[word] & ~page->alive[word]));
    if (store->size && store->whole.at[page->index]) {
        CHECK(tw_whole_value(store, page->index << TW_ROW_BITS) == column->array && !column->quick);
        for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
            CHECK(!(page->alive[word] & ~column->bits[word]));
    }
    CHECK(store->size || needs_review || !tw_count_set(column->flipped, TW_PAGE_WORDS));
    if (!column->quick) return;
    CHECK(column->count && !store->reactive);
    if (store->key && page->home)
        CHECK(column->quick == page->changed && needs_review && !page->census);
}

static void check_settled_row(const tw_page *page, uint32_t row)
{
    uint64_t key = TW_EMPTY_SET_KEY;
    for (uint32_t i = 0; i < page->column_count; i++)
        if (tw_test(page->columns[i]->bits, row)) key += page->columns[i]->store->key;
    CHECK(key == (page->census ? page->census[row].key : page->home->key));
    if (!page->census && !tw_test(world->needs_review.at, page->index))
        CHECK(tw_branch_for(tw_root_of(page->home), page->index, row) == page->home);
    if (!page->census) return;
    uint32_t at = 0;
    while (at < world->clusters.count &&
           !tw_match_row(&world->clusters.at[at].filter, page->index, row, NULL))
        at++;
    CHECK(page->home ==
          (at < world->clusters.count ? world->clusters.at[at].home : &world->commons));
}

/* Returns how many of its rows should be in the census. */
static uint32_t check_page(const tw_page *page)
{
    uint32_t counted = 0, listed = 0;
    CHECK(page->count == tw_count_set(page->alive, TW_PAGE_WORDS) && page->end <= page->capacity);
    CHECK(tw_test(world->newborn.at, page->index) == !page->home);
    CHECK(!page->census == !(page->home && page->home->shared));
    for (uint32_t i = 0; i < page->column_count; i++)
        check_column(page, page->columns[i]);
    TW_FOR_BITS (row, page->alive, TW_PAGE_WORDS) {
        CHECK(row < page->end);
        CHECK(world->records.at[page->entities[row]].place == (page->index << TW_ROW_BITS | row));
        if (!page->home) continue;
        CHECK(tw_is_settled(page, row) || tw_test(world->needs_review.at, page->index));
        if (tw_is_settled(page, row)) check_settled_row(page, row);
        counted += page->census && tw_is_settled(page, row);
    }
    if (!page->home) return 0;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        CHECK(page->alive[word] == UINT64_MAX || page->free_words >> word & 1);
    for (const tw_page *open = page->home->open; open; open = open->next_open) {
        CHECK(open->home == page->home);
        CHECK(!open->next_open || open->next_open->previous_open == open);
        listed += open == page;
    }
    CHECK(listed == (page->count < TW_PAGE_ROWS));
    CHECK((page->count && page->count == page->end) || tw_test(world->has_holes.at, page->index) ||
          tw_test(world->needs_purge.at, page->index));
    return counted;
}

static void check_trees(void)
{
    uint32_t branches = 0;
    for (uint32_t at = 0; world->homes.slots && at <= world->homes.mask; at++) {
        tw_home *root = world->homes.slots[at].key ? world->homes.slots[at].pointer : NULL;
        uint32_t pages = 0;
        TW_FOR_TREE (home, root) {
            CHECK(home->key == root->key && tw_root_of(home) == root);
            pages += home->page_count;
            branches += home != root;
        }
        CHECK(!root || (pages && pages == root->tree_pages));
    }
    CHECK(branches == world->branches);
    most_branches = TW_MAX(most_branches, branches);
}

static void check_storage(void)
{
    check_trees();
    uint32_t counted = 0, alive = 0;
    TW_FOR_BITS (index, world->used.at, world->used.count) {
        counted += check_page(world->pages.at[index]);
        alive += world->pages.at[index]->count;
    }
    CHECK(alive == world->alive);
    for (uint32_t at = 0; world->census.slots && at <= world->census.mask; at++) {
        const tw_slot *set = &world->census.slots[at];
        uint32_t length = 0;
        for (uint32_t index = set->pair[1], previous = 0; index; length++) {
            const tw_census_entry entry = tw_page_of(world, index)->census[tw_row_of(world, index)];
            CHECK(entry.key == set->key && entry.previous == previous);
            previous = index;
            index = entry.next;
        }
        CHECK(length == set->pair[0] && !tw_map_find(&world->homes, set->key));
        counted -= length;
    }
    CHECK(counted == 0);
    for (uint32_t i = 0; i < world->stores.count; i++) {
        const tw_store *store = world->stores.at[i];
        uint32_t used = store->values.total - store->values.spare.count - store->values.fresh_count;
        for (uint32_t page = 0; page < store->columns.count; page++)
            if (store->columns.at[page] && store->columns.at[page]->cells)
                used -= store->columns.at[page]->count;
        CHECK(used == 0);
    }
}

/* Members are checked only after a step that dropped nothing. */
static void check_entities(bool members_too)
{
    size_t announced[SYSTEMS] = {0};
    for (uint32_t index = 1; index < world->records.count; index++) {
        shadow *own = &model.all[index];
        const bool alive = tkw_alive(world, own->entity);
        uint32_t has = 0;
        for (size_t type = 0; alive && type < TYPES; type++) {
            if (!tkw_has_type(world, own->entity, &model.types[type])) continue;
            has |= 1U << type;
            const uint32_t *value = tkw_get_value(world, own->entity, &model.types[type]);
            CHECK(type >= FIRST_TAG || is_stamped(value, own->entity, type));
        }
        CHECK(!alive || own->queued || has == own->has);
        own->has = has;
        own->queued = false;
        for (size_t type = HOOKED; type < FIRST_TAG; type++)
            CHECK(own->inits[type] == (has >> type & 1));
        for (size_t i = 0; i < SYSTEMS; i++)
            announced[i] += own->announced[i];
    }
    for (size_t i = 0; members_too && i < SYSTEMS; i++)
        CHECK(announced[i] == tkw_count(world, &model.queries[i]));
}

static void change(tkw_entity entity, size_t type, bool adds)
{
    uint32_t value[MOST_WORDS];
    const tkw_type *described = &model.types[type];
    if (!tkw_alive(world, entity)) return;
    for (size_t i = 0; i < described->size / 4; i++)
        value[i] = stamp(entity, type);
    const uint32_t random = model.random;
    const bool had = tkw_has_type(world, entity, described);
    const tkw_status status = !adds             ? tkw_remove_type(world, entity, described)
                              : described->size ? tkw_set_value(world, entity, described, value)
                                                : tkw_add_type(world, entity, described);
    if (!tkw_alive(world, entity)) return;
    const bool has = tkw_has_type(world, entity, described);
    if (!model.depth && random == model.random) CHECK(has == (status ? had : adds));
    shadow *own = &model.all[entity.index];
    own->has = (own->has & ~(1U << type)) | (uint32_t)has << type;
}

static void spawn(uint32_t types)
{
    const tkw_entity entity = world->alive < MOST ? tkw_spawn(world) : NO_ENTITY;
    if (entity.index) model.all[entity.index] = (shadow){.entity = entity};
    for (size_t type = 0; type < TYPES; type++)
        if (types >> type & 1) change(entity, type, true);
}

static tkw_entity someone(void)
{
    return model.all[below(world->records.count)].entity;
}

static void meddle(tkw_entity entity)
{
    if (model.closing || below(4) || model.depth > 4) return;
    model.depth++;
    const tkw_entity target = below(2) ? entity : someone();
    const uint32_t choice = below(16);
    if (choice == 0 && tkw_alive(world, target)) tkw_destroy(world, target);
    if (choice == 1) spawn(below(1 << TYPES));
    if (choice > 1) change(target, 8 + below(6), choice & 1);
    model.depth--;
}

static size_t hooked_type(void)
{
    return world->hooked->stable ? HOOKED + 1 : HOOKED;
}

static void init(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx;
    CHECK(is_stamped(value, entity, hooked_type()));
    CHECK(model.all[entity.index].inits[hooked_type()]++ == 0);
    meddle(entity);
}

static void dispose(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx;
    CHECK(is_stamped(value, entity, hooked_type()));
    CHECK(model.all[entity.index].inits[hooked_type()]-- == 1);
    meddle(entity);
}

static void announce(const tkw_ctx *ctx, tkw_entity entity, bool joins)
{
    bool *announced = &model.all[entity.index].announced[ctx->system.id - 1 - SYSTEMS];
    CHECK(*announced != joins && tkw_alive(world, entity));
    *announced = joins;
    meddle(entity);
}

static void inserted(tkw_ctx *ctx, tkw_entity entity)
{
    announce(ctx, entity, true);
}

static void removed(tkw_ctx *ctx, tkw_entity entity)
{
    announce(ctx, entity, false);
}

/* System n writes type n, and all but the first may write n + 4. Bad values are not counted. */
static void batch(tkw_batch *rows)
{
    const size_t system = rows->system.id - 1;
    size_t *good = rows->scratch;
    *good = (size_t)rows->count;
    for (size_t type = system; type < (system ? 8 : 1); type += 4) {
        uint32_t *value = tkw_write_values(rows, &model.types[type]);
        for (int i = 0; value && i < rows->count; i++) {
            const tkw_entity entity = tkw_batch_entity(rows, i);
            *good -= !is_stamped(value, entity, type);
            model.all[entity.index].writes[type]++;
            for (size_t word = 0; word < model.types[type].size / 4; word++)
                *value++ = stamp(entity, type);
        }
    }
    const tkw_entity first = tkw_batch_entity(rows, 0);
    model.all[first.index].queued = true;
    if (scramble(first.index + model.random) % 16 == 0) tkw_destroy(world, first);
    if (scramble(first.index + model.random) % 16 == 1)
        tkw_add_type(world, first, &model.types[15]);
}

static void begin(tkw_ctx *ctx)
{
    model.visited[ctx->system.id - 1] = tkw_system_count(world, ctx->system);
}

static void reduce(tkw_ctx *ctx, const void *scratch)
{
    model.visited[ctx->system.id - 1] -= *(const size_t *)scratch;
}

static void set_up(uint32_t seed, bool other_way)
{
    static const size_t sizes[TYPES] = {4, 12, 64, 300, 12, 4, 12, 64, 12, 4, 12, 64};
    static char names[TYPES][8];
    const tkw_type *types = model.types;
    open_world((tkw_world_desc){.threads = other_way ? 3 : 1});
    memset(&model, 0, sizeof model);
    model.random = seed << 20;
    for (size_t i = 0; i < TYPES; i++) {
        const size_t at = other_way ? TYPES - 1 - i : i;
        const bool hooked = at == HOOKED || at == HOOKED + 1;
        (void)snprintf(names[at], sizeof names[at], "T%c", (char)('a' + at));
        model.types[at] = (tkw_type){.name = names[at],
                                     .size = sizes[at],
                                     .align = sizes[at] ? 4 : 0,
                                     .stable = at == 5 || at == 6 || at == HOOKED + 1,
                                     .init = hooked ? init : NULL,
                                     .dispose = hooked ? dispose : NULL};
        assert_ok(tkw_register_type(world, &types[at]));
    }
    for (size_t i = 0; i < SYSTEMS; i++)
        add_system(.query.all = {{i % 2 ? &types[14] : NULL}},
                   .query.none = {{&types[15 - i % 2 * 2]}},
                   .writes = {{&types[i], i ? &types[i + 4] : NULL}},
                   .optional = {{i ? &types[i + 4] : NULL}}, .serial = i == 2, .batch = batch,
                   .begin = begin, .reduce = reduce, .scratch_size = sizeof(size_t));
    model.queries[0] = (tkw_query){.all = {{&types[8], &types[HOOKED]}}};
    model.queries[1] = (tkw_query){.any = {{&types[9], &types[10], &types[11]}}};
    model.queries[2] = (tkw_query){.all = {{&types[9]}}, .none = {{&types[11]}}};
    model.queries[3] = (tkw_query){.all = {{&types[12]}}, .none = {{&types[8]}}};
    if (seed % 4 == 0) model.queries[3].all.items[0] = NULL;
    for (size_t i = 0; i < SYSTEMS; i++)
        add_system(.query = model.queries[i], .inserted = inserted, .removed = removed);
}

static void spawn_in_bulk(uint32_t count, uint32_t types)
{
    static tkw_entity entities[MOST];
    tkw_spawn_desc desc = {.count = count, .entities = entities};
    types &= ((1U << TYPES) - 1) & ~(3U << HOOKED);
    for (size_t type = 0, listed = 0; type < TYPES; type++)
        if (types >> type & 1) desc.types.items[listed++] = &model.types[type];
    if (world->alive + count > MOST || tkw_spawn_many(world, &desc)) return;
    for (uint32_t i = 0; i < count; i++) {
        model.all[entities[i].index] = (shadow){.entity = entities[i], .has = types};
        for (size_t type = 0; type < FIRST_TAG; type++)
            if (types >> type & 1) change(entities[i], type, true);
    }
}

static void act(void)
{
    const uint32_t count = 1 + below(1U << below(12)), type = below(TYPES), choice = below(12);
    const uint32_t types = scramble(below(6)) & scramble(below(2) + 9),
                   noise = below(3) ? 0 : 0xffff;
    const uint32_t every = 1 + below(1U << below(7));
    const tkw_query query = {.all = {{&model.types[below(TYPES)]}}};
    if (choice == 0) spawn_in_bulk(below(2) ? count : 500 + below(2000), types | below(2));
    if (choice == 1 && below(3) == 0)
        tkw_keep_together(
            world, (tkw_types){{&model.types[below(4)], below(2) ? &model.types[14] : NULL}});
    for (uint32_t i = 0; choice >= 2 && choice <= 4 && i < count; i++)
        spawn(types ^ (noise & below(1 << TYPES) & below(1 << TYPES)));
    for (uint32_t i = 0; choice >= 5 && choice <= 7 && i < count; i++)
        change(someone(), choice == 5 ? below(TYPES) : type, below(2));
    for (tkw_iter it = tkw_iterate(world, &query); choice >= 8 && tkw_next(&it);) {
        CHECK(tkw_has_type(world, it.entity, query.all.items[0]));
        if (choice <= 9 && below(every) == 0) change(it.entity, type, choice == 8);
        if (choice >= 10 && (below(every) == 0) == (choice == 10)) tkw_destroy(world, it.entity);
    }
}

static void maybe_starve(bool starves)
{
    heap_refuse_none(&world_heap);
    if (!starves || below(2)) return;
    world_heap.refuse_from = world_heap.calls + 1 + below(4);
    world_heap.refuse_to = world_heap.refuse_from + (below(2) ? 1000000 : 0);
}

static uint64_t run(uint32_t seed, bool starves, bool other_way)
{
    set_up(seed, other_way);
    for (int round = 0; round < 40; round++) {
        for (uint32_t left = below(6); left--; act())
            maybe_starve(starves);
        check_storage();
        tkw_status status = TKW_OK;
        for (uint32_t left = below(8) ? 1 + below(3) : 34; left--;) {
            maybe_starve(starves);
            if (below(24) == 0) tkw_settle(world);
            if (round % 3 == 2) tkw_trim(world);
            status = tkw_step(world, TKW_MILLISECOND);
            CHECK(!status || starves);
            for (size_t i = 0; !status && i < SYSTEMS; i++)
                CHECK(model.visited[i] == 0);
            if (status) check_storage();
        }
        check_storage();
        check_entities(!status);
    }
    heap_refuse_none(&world_heap);
    const uint64_t hash = tkw_hash(world);
    model.closing = true;
    log_clear();
    close_world();
    return hash;
}

/* TICKWORK_SEEDS asks for a longer search. */
static uint32_t seeds(uint32_t usual)
{
    const char *given = getenv("TICKWORK_SEEDS");
    return given ? (uint32_t)strtoul(given, NULL, 10) : usual;
}

TEST(storage_stays_whole_when_memory_runs_out)
{
    for (uint32_t seed = 1; seed <= seeds(12); seed++)
        run(seed, true, false);
    assert_true(most_branches > 1);
}

TEST(threads_and_the_order_of_registration_do_not_show)
{
    for (uint32_t seed = 1; seed <= seeds(3); seed++) {
        const uint64_t hash = run(seed, false, false);
        assert_int_equal(run(seed, false, true), hash);
    }
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
