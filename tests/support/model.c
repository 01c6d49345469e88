#include "support/model.h"

#include <string.h>

enum { LARGE_WORDS = 80, MAX_BULK = 2048, REMEMBERED_DEAD = 256 };

static struct {
    model_record records[MODEL_SLOTS];
    model_record *living[MODEL_SLOTS];
    size_t population;
    tkw_entity dead[REMEMBERED_DEAD];
    size_t deaths;
    uint64_t clock;
    bool hooked[MODEL_SLOTS]; /* init has run, and dispose has not */
} model;

static void mark_hooked(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)value;
    assert_in_range(entity.index, 0, MODEL_SLOTS - 1);
    assert_false(model.hooked[entity.index]);
    model.hooked[entity.index] = true;
    seen.inits++;
}

static void unmark_hooked(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx;
    assert_true(model.hooked[entity.index]);
    assert_int_equal(*(uint32_t *)value, model_find(entity)->values[HOOKED]);
    model.hooked[entity.index] = false;
    seen.disposes++;
}

/* The defaults are the value of the number zero. */
static uint32_t counting[LARGE_WORDS];

#define WORDS_LONG(words) .size = sizeof(uint32_t[words]), .defaults = counting

static const tkw_type types[KINDS] = {
    [SMALL] = {.name = "Small", WORDS_LONG(1), .align = 4},
    [PAIR] = {.name = "Pair", WORDS_LONG(2), .align = 8},
    [LARGE] = {.name = "Large", WORDS_LONG(LARGE_WORDS), .align = 64},
    [PINNED] = {.name = "Pinned", WORDS_LONG(5), .align = 4, .stable = true},
    [HOOKED] = {.name = "Hooked",
                WORDS_LONG(3),
                .align = 4,
                .init = mark_hooked,
                .dispose = unmark_hooked},
    [RED] = {.name = "Red"},
    [BLUE] = {.name = "Blue"},
};

const tkw_type *model_type(int kind)
{
    return &types[kind];
}

void model_write_value(void *value, int kind, uint32_t number)
{
    uint32_t *words = value;
    for (uint32_t i = 0; i < types[kind].size / sizeof *words; i++)
        words[i] = number + i;
}

static tkw_types to_types(unsigned kinds)
{
    tkw_types list = {{NULL}};
    for (int kind = 0, count = 0; kind < KINDS; kind++)
        if (kinds & KIND(kind)) list.items[count++] = &types[kind];
    return list;
}

tkw_query model_to_query(model_query query)
{
    return (tkw_query){
        .all = to_types(query.all), .any = to_types(query.any), .none = to_types(query.none)};
}

bool model_matches(const model_record *record, model_query query)
{
    return (record->kinds & query.all) == query.all && !(record->kinds & query.none) &&
           (!query.any || (record->kinds & query.any));
}

void model_reset(void)
{
    memset(&model, 0, sizeof model);
    model_write_value(counting, LARGE, 0);
}

uint64_t model_tick(void)
{
    return ++model.clock;
}

size_t model_population(void)
{
    return model.population;
}

model_record *model_at(size_t place)
{
    return model.living[place];
}

model_record *model_find(tkw_entity entity)
{
    model_record *record = &model.records[entity.index % MODEL_SLOTS];
    assert_same(record->entity, entity);
    return record;
}

model_record *model_adopt(tkw_entity entity)
{
    assert_true(tkw_alive(world, entity));
    assert_in_range(entity.index, 0, MODEL_SLOTS - 1);
    model_record *record = &model.records[entity.index];
    assert_same(record->entity, NO_ENTITY);
    *record = (model_record){
        .entity = entity, .place = model.population, .born = model_tick(), .deadline = TKW_NEVER};
    model.living[model.population++] = record;
    return record;
}

void model_forget(model_record *record)
{
    for (int i = 0; i < MODEL_WATCHERS; i++)
        assert_false(record->announced[i]);
    model_record *last = model.living[--model.population];
    model.living[record->place] = last;
    last->place = record->place;
    model.dead[model.deaths++ % REMEMBERED_DEAD] = record->entity;
    record->entity = NO_ENTITY;
}

model_record *model_spawn(void)
{
    return model_adopt(tkw_spawn(world));
}

void model_spawn_many(size_t count, unsigned kinds, uint32_t first_number)
{
    static tkw_entity entities[MAX_BULK];
    static uint32_t smalls[MAX_BULK];
    assert_in_range(count, 0, MAX_BULK);
    for (uint32_t i = 0; i < count; i++)
        smalls[i] = first_number + i;

    const bool small = kinds & KIND(SMALL);
    assert_ok(tkw_spawn_many(world, &(tkw_spawn_desc){.count = count,
                                                      .types = to_types(kinds),
                                                      .values = {small ? smalls : NULL},
                                                      .entities = entities}));
    for (size_t i = 0; i < count; i++) {
        model_record *record = model_adopt(entities[i]);
        record->kinds = kinds;
        record->values[SMALL] = smalls[i];
    }
}

static void end_change(model_record *record, unsigned kinds)
{
    if (record->kinds != kinds) record->changed = model_tick();
    if (!(kinds & KIND(PINNED))) record->pinned = NULL;
    record->kinds = kinds;
    record->busy = false;
}

void model_set(model_record *record, int kind, uint32_t number)
{
    _Alignas(64) uint32_t value[LARGE_WORDS];
    model_write_value(value, kind, number);
    record->busy = true;
    assert_ok(tkw_set_value(world, record->entity, &types[kind], value));
    record->values[kind] = number;
    end_change(record, record->kinds | KIND(kind));
}

void model_add(model_record *record, int kind)
{
    record->busy = true;
    assert_ok(tkw_add_type(world, record->entity, &types[kind]));
    if (kind < DATA_KINDS && !(record->kinds & KIND(kind))) record->values[kind] = 0;
    end_change(record, record->kinds | KIND(kind));
}

void model_remove(model_record *record, int kind)
{
    record->busy = true;
    assert_ok(tkw_remove_type(world, record->entity, &types[kind]));
    end_change(record, record->kinds & ~KIND(kind));
}

void model_destroy(model_record *record)
{
    record->busy = true;
    assert_ok(tkw_destroy(world, record->entity));
    model_forget(record);
}

void model_destroy_all(model_query query)
{
    const tkw_query doomed = model_to_query(query);
    assert_ok(tkw_destroy_all(world, &doomed));
    for (size_t place = model.population; place-- > 0;)
        if (model_matches(model.living[place], query)) model_forget(model.living[place]);
}

static void check_value(model_record *record, int kind)
{
    uint32_t expected[LARGE_WORDS];
    const void *actual = existing_value(record->entity, &types[kind]);
    model_write_value(expected, kind, record->values[kind]);
    if (memcmp(actual, expected, types[kind].size) != 0)
        fail_msg("entity %u has the wrong %s", (unsigned)record->entity.index, types[kind].name);
    assert_true(is_aligned(actual, types[kind].align));
    if (kind != PINNED) return;
    if (record->pinned) assert_ptr_equal(actual, record->pinned);
    record->pinned = actual;
}

void model_check_entity(model_record *record)
{
    unsigned kinds = 0;
    for (int kind = 0; kind < KINDS; kind++)
        if (tkw_has_type(world, record->entity, &types[kind])) kinds |= KIND(kind);
    assert_true(tkw_alive(world, record->entity));
    assert_int_equal(kinds, record->kinds);
    assert_int_equal(model.hooked[record->entity.index], (kinds & KIND(HOOKED)) != 0);
    for (int kind = 0; kind < DATA_KINDS; kind++)
        if (kinds & KIND(kind)) check_value(record, kind);
}

void model_check_count(model_query query)
{
    size_t expected = 0;
    for (size_t place = 0; place < model.population; place++)
        expected += model_matches(model.living[place], query);
    const tkw_query counted = model_to_query(query);
    assert_int_equal(tkw_count(world, &counted), expected);
}

void model_check_all(void)
{
    assert_int_equal(tkw_count(world, NULL), model.population);
    for (size_t place = 0; place < model.population; place++)
        model_check_entity(model.living[place]);
    for (size_t i = 0; i < REMEMBERED_DEAD; i++)
        assert_false(tkw_alive(world, model.dead[i]));
}
