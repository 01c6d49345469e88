/* Uses every public macro and checks what it gives, as both C11 and C++17. `./dev lint` fails if a
 * macro is missing here. It does without cmocka, so that it also builds for Windows. */
#include <stdalign.h>
#include <stdio.h>
#include <string.h>
#include <tickwork/net.h>
#include <tickwork/region.h>
#include <tickwork/terrain.h>
#include <tickwork/tickwork.h>
#include <tickwork/tile_map.h>

#if TKW_VERSION_MAJOR + TKW_VERSION_MINOR + TKW_VERSION_PATCH <= 0
#error "the version must be numbers that the preprocessor can compare"
#endif

/* A second declaration must agree with the header's in linkage and attributes. */
TKW_API double tkw_to_seconds(tkw_time time); /* NOLINT(readability-redundant-declaration) */

#if defined(_WIN32)
#define GAME_API __declspec(dllexport)
#else
#define GAME_API __attribute__((visibility("default")))
#endif

static int failures;

static void check(bool holds, const char *claim, int line)
{
    if (holds) return;
    printf("macros.c:%d: false: %s\n", line, claim);
    failures++;
}

#define CHECK(claim) check(claim, #claim, __LINE__)

typedef struct {
    float x, y;
} Position;

typedef struct {
    float x, y;
} Velocity;

typedef struct {
    int32_t low, high;
} Range;

typedef enum { MOOD_SAD = -1, MOOD_CALM, MOOD_WILD = 7 } Mood;

typedef struct {
    bool flag;
    char letter;
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    long long widest;
    double f64;
    float f32;
    tkw_entity target;
    tkw_entity friends[2];
    float weights[3];
    uint8_t bytes[4];
    char label[12];
} Plain;

typedef struct {
    tkw_time since;
    tkw_time laps[2];
    float heading;
    Mood mood;
    Range range;
    Range bands[2];
    float matrix[2][2];
    void *cache;
} Marked;

typedef struct {
    void *pointer;
} Unmarked;

typedef struct {
    alignas(32) unsigned char bytes[32];
} Raw;

typedef struct {
    int32_t points;
} Health;

typedef struct {
    tkw_string title;
    TKW_ARRAY_OF(int16_t) scores;
    TKW_ARRAY_OF(Range) ranges;
} Growing;

typedef struct {
    tkw_entity prey, leader, host;
    tkw_node node;
    TKW_REF(Position) position;
    TKW_REF(Range) limits;
} Wired;

typedef struct {
    Range *limits;
} Rules;

static int inits, disposals;

static void count_init(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)entity, (void)value;
    inits++;
}

static void count_disposal(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)entity, (void)value;
    disposals++;
}

TKW_EXTERN(Position);
TKW_EXTERN_API(GAME_API, Velocity);

TKW_COMPONENT(Position, TKW_FIELDS(Position, x, y));
TKW_COMPONENT(Velocity, TKW_FIELDS(Velocity, x, y), TKW_DEFAULTS(Velocity, {2, 4}));
TKW_DESCRIBE(Range, TKW_FIELDS(Range, low, high));
TKW_DESCRIBE_ENUM(Mood, MOOD_SAD, MOOD_CALM, MOOD_WILD);
TKW_COMPONENT(Plain, TKW_FIELDS(Plain, flag, letter, i8, u8, i16, u16, i32, u32, i64, u64, widest,
                                f64, f32, target, friends, weights, bytes, label));
TKW_COMPONENT(Marked,
              TKW_FIELDS(Marked, TKW_TIME(since), TKW_TIME(laps), TKW_ANGLE(heading),
                         TKW_ENUM(mood, Mood), TKW_STRUCT(range, Range), TKW_STRUCT(bands, Range),
                         TKW_AS(matrix, TKW_KIND_F32), TKW_SKIP(cache)));
TKW_COMPONENT(Unmarked, TKW_FIELDS(Unmarked, pointer));
TKW_COMPONENT(Raw);
TKW_COMPONENT(Health, .dispose = count_disposal, TKW_DEFAULTS(Health, {100}), .stable = true,
              TKW_FIELDS(Health, points), .name = "game.Health", .init = count_init,
              TKW_OLD_NAMES("Life", TKW_WAS(points, "hp")));
TKW_COMPONENT(Growing, TKW_FIELDS(Growing, TKW_STRING(title), TKW_GROWABLE(scores),
                                  TKW_GROWABLE_STRUCT(ranges, Range)));
TKW_COMPONENT(Wired,
              TKW_FIELDS(Wired, TKW_LINK(prey, CLEAR), TKW_LINK(leader, REMOVE),
                         TKW_LINK(host, DESTROY), TKW_NODE(node),
                         TKW_NEEDS(position, Position, NULL), TKW_WANTS(limits, Range, "limits")));
TKW_DESCRIBE(Rules, TKW_FIELDS(Rules, TKW_NEEDS(limits, Range, "limits")));
TKW_TAG(Frozen);
TKW_TAG(Hidden, .name = "game.Hidden");

typedef struct {
    int32_t amount;
} Likes;

TKW_RELATION(Likes, TKW_FIELDS(Likes, amount));
TKW_RELATION_TAG(Allied, .symmetric = true);
TKW_RELATION_TAG(Watches);
TKW_TAG(Selected);

/* Whether the field that *cursor points at is as given. Moves on to the next. */
static bool next_is(const tkw_field **cursor, const char *name, size_t offset, size_t size,
                    tkw_kind kind, tkw_meaning meaning, const tkw_type *type)
{
    const tkw_field *field = *cursor;
    if (!field->name) return false;
    ++*cursor;
    return strcmp(field->name, name) == 0 && field->offset == offset && field->size == size &&
           field->kind == kind && field->meaning == meaning && field->type == type;
}

#define CHECK_MARKED(name, size, kind, meaning, type) \
    CHECK(next_is(&field, #name, offsetof(Marked, name), size, kind, meaning, type))
#define CHECK_PLAIN(name, size, kind) \
    CHECK(next_is(&field, #name, offsetof(Plain, name), size, kind, TKW_MEANS_NUMBER, NULL))

static void plain_fields_learn_their_kind(void)
{
    const tkw_field *field = TKW_TYPE_OF(Plain)->fields;
    CHECK_PLAIN(flag, 1, TKW_KIND_BOOL);
    CHECK_PLAIN(letter, 1, TKW_KIND_U8);
    CHECK_PLAIN(i8, 1, TKW_KIND_I8);
    CHECK_PLAIN(u8, 1, TKW_KIND_U8);
    CHECK_PLAIN(i16, 2, TKW_KIND_I16);
    CHECK_PLAIN(u16, 2, TKW_KIND_U16);
    CHECK_PLAIN(i32, 4, TKW_KIND_I32);
    CHECK_PLAIN(u32, 4, TKW_KIND_U32);
    CHECK_PLAIN(i64, 8, TKW_KIND_I64);
    CHECK_PLAIN(u64, 8, TKW_KIND_U64);
    CHECK_PLAIN(widest, 8, TKW_KIND_I64);
    CHECK_PLAIN(f64, 8, TKW_KIND_F64);
    CHECK_PLAIN(f32, 4, TKW_KIND_F32);
    CHECK_PLAIN(target, 8, TKW_KIND_ENTITY);
    CHECK_PLAIN(friends, 16, TKW_KIND_ENTITY);
    CHECK_PLAIN(weights, 12, TKW_KIND_F32);
    CHECK_PLAIN(bytes, 4, TKW_KIND_U8);
    CHECK_PLAIN(label, 12, TKW_KIND_STRING);
    CHECK(!field->name);
    CHECK(TKW_TYPE_OF(Unmarked)->fields[0].kind == TKW_KIND_UNKNOWN);
}

static void marked_fields_keep_their_mark(void)
{
    const tkw_field *field = TKW_TYPE_OF(Marked)->fields;
    CHECK_MARKED(since, 8, TKW_KIND_I64, TKW_MEANS_TIME, NULL);
    CHECK_MARKED(laps, 16, TKW_KIND_I64, TKW_MEANS_TIME, NULL);
    CHECK_MARKED(heading, 4, TKW_KIND_F32, TKW_MEANS_ANGLE, NULL);
    CHECK_MARKED(mood, 4, TKW_KIND_I32, TKW_MEANS_ENUM, TKW_TYPE_OF(Mood));
    CHECK_MARKED(range, 8, TKW_KIND_STRUCT, TKW_MEANS_NUMBER, TKW_TYPE_OF(Range));
    CHECK_MARKED(bands, 16, TKW_KIND_STRUCT, TKW_MEANS_NUMBER, TKW_TYPE_OF(Range));
    CHECK_MARKED(matrix, 16, TKW_KIND_F32, TKW_MEANS_NUMBER, NULL);
    CHECK_MARKED(cache, sizeof(void *), TKW_KIND_SKIP, TKW_MEANS_NUMBER, NULL);
    CHECK(!field->name);
}

#define CHECK_FIELD(T, name, size, kind, meaning, type) \
    CHECK(next_is(&field, #name, offsetof(T, name), size, kind, meaning, type))

static void growable_fields_know_their_items(void)
{
    const size_t size = sizeof(tkw_string);
    const tkw_field *field = TKW_TYPE_OF(Growing)->fields;
    CHECK(field[0].growable && field[1].growable && field[2].growable);
    CHECK_FIELD(Growing, title, size, TKW_KIND_STRING, TKW_MEANS_NUMBER, NULL);
    CHECK_FIELD(Growing, scores, size, TKW_KIND_I16, TKW_MEANS_NUMBER, NULL);
    CHECK_FIELD(Growing, ranges, size, TKW_KIND_STRUCT, TKW_MEANS_NUMBER, TKW_TYPE_OF(Range));
    CHECK(!field->name);
}

static void linking_fields_keep_their_mark(void)
{
    const tkw_field *field = TKW_TYPE_OF(Wired)->fields;
    CHECK(!field[4].source && strcmp(field[5].source, "limits") == 0);
    CHECK_FIELD(Wired, prey, 8, TKW_KIND_ENTITY, TKW_MEANS_LINK_CLEAR, NULL);
    CHECK_FIELD(Wired, leader, 8, TKW_KIND_ENTITY, TKW_MEANS_LINK_REMOVE, NULL);
    CHECK_FIELD(Wired, host, 8, TKW_KIND_ENTITY, TKW_MEANS_LINK_DESTROY, NULL);
    CHECK_FIELD(Wired, node, 32, TKW_KIND_ENTITY, TKW_MEANS_NODE, NULL);
    CHECK_FIELD(Wired, position, 16, TKW_KIND_U64, TKW_MEANS_NEEDS, TKW_TYPE_OF(Position));
    CHECK_FIELD(Wired, limits, 16, TKW_KIND_U64, TKW_MEANS_WANTS, TKW_TYPE_OF(Range));
    CHECK(!field->name);

    field = TKW_TYPE_OF(Rules)->fields;
    CHECK_FIELD(Rules, limits, sizeof(Range *), TKW_KIND_SKIP, TKW_MEANS_NEEDS, TKW_TYPE_OF(Range));

    const tkw_key key = TKW_KEY(Wired, node);
    CHECK(key.type == TKW_TYPE_OF(Wired) && key.offset == offsetof(Wired, node));
}

static void descriptors_hold_their_options(void)
{
    const tkw_type *raw = TKW_TYPE_OF(Raw);
    CHECK(strcmp(raw->c_name, "Raw") == 0 && !raw->name);
    CHECK(raw->size == 32 && raw->align == 32);
    CHECK(!raw->fields && !raw->defaults && !raw->constants);
    CHECK(!raw->stable && !raw->init && !raw->dispose);

    const tkw_type *health = TKW_TYPE_OF(Health);
    CHECK(strcmp(health->c_name, "Health") == 0 && strcmp(health->name, "game.Health") == 0);
    CHECK(health->size == sizeof(Health) && health->align == alignof(Health));
    CHECK(health->stable && health->init == count_init && health->dispose == count_disposal);
    CHECK(((const Health *)health->defaults)->points == 100);

    const tkw_type *range = TKW_TYPE_OF(Range);
    CHECK(range->size == sizeof(Range) && strcmp(range->fields[1].name, "high") == 0);

    const tkw_type *frozen = TKW_TYPE_OF(Frozen);
    CHECK(frozen->size == 0 && !frozen->fields && strcmp(frozen->c_name, "Frozen") == 0);
    CHECK(strcmp(TKW_TYPE_OF(Hidden)->name, "game.Hidden") == 0);
}

static void an_enum_lists_its_constants(void)
{
    const tkw_type *mood = TKW_TYPE_OF(Mood);
    CHECK(mood->size == sizeof(Mood) && strcmp(mood->c_name, "Mood") == 0);
    CHECK(strcmp(mood->constants[0].name, "MOOD_SAD") == 0 && mood->constants[0].value == -1);
    CHECK(strcmp(mood->constants[1].name, "MOOD_CALM") == 0 && mood->constants[1].value == 0);
    CHECK(strcmp(mood->constants[2].name, "MOOD_WILD") == 0 && mood->constants[2].value == 7);
    CHECK(!mood->constants[3].name);
}

static void a_list_of_types_ends_in_nulls(void)
{
    const tkw_types types = TKW_TYPES(Position, Frozen);
    CHECK(types.items[0] == TKW_TYPE_OF(Position) && types.items[1] == TKW_TYPE_OF(Frozen));
    for (int i = 2; i < TKW_MAX_TYPES; i++)
        CHECK(!types.items[i]);
}

static void constants_have_their_values(void)
{
    CHECK(TKW_SECOND == 705600000);
    CHECK(TKW_MILLISECOND == 705600);
    CHECK(TKW_MINUTE / TKW_SECOND == 60);
    CHECK(TKW_HOUR / TKW_MINUTE == 60);
    CHECK(TKW_NEVER / TKW_HOUR / 24 / 365 == 414);
    CHECK(TKW_ALL_CORES < 0 && TKW_MAX_THREADS > 1 && TKW_MAX_REPEATS > 1);
    CHECK(TKW_MAX_ORIGIN > TKW_MAX_NEIGHBOURS);
    CHECK(TKW_MAX_CONSTRAINTS > 1 && TKW_MAX_PAYLOAD >= sizeof(tkw_entity));
    CHECK(TKW_MAX_CHILDREN > 1 && TKW_HASH_VERSION > 1);
    CHECK(TKW_FIRST_LOCAL_INDEX > TKW_MAX_LOCAL_ENTITIES);
    CHECK(TKW_MAX_CORNERS >= 4);
    CHECK((TKW_TILE_NUMBER & (TKW_TILE_FLIP_X | TKW_TILE_FLIP_Y | TKW_TILE_FLIP_DIAGONAL)) == 0);
    CHECK(TKW_MAX_MAP_LAYERS < TKW_MAX_MAP_CELLS);
    CHECK(TKW_MAX_PREFAB_COMPONENTS >= TKW_MAX_TYPES && TKW_MAX_PREFAB_LEVELS > 1);
    CHECK(TKW_MAX_PREFAB_ENTITIES > TKW_MAX_CHILDREN);
    CHECK(TKW_MAX_SEARCH_TEXT > TKW_MAX_VARIABLES);
    CHECK(tkw_cos(TKW_PI) == -1);
}

static void entity_macros_reach_the_world(tkw_world *world)
{
    CHECK(tkw_register(world, Plain) == TKW_OK);
    CHECK(tkw_register(world, Marked) == TKW_OK);

    const tkw_entity entity = tkw_spawn(world);
    CHECK(tkw_set(world, entity, Position, {1, 2}) == TKW_OK);
    CHECK(tkw_get(world, entity, Position)->y == 2);

    const Position variable = {3, 4};
    CHECK(tkw_set(world, entity, Position, variable) == TKW_OK);
    CHECK(tkw_get(world, entity, Position)->y == 4);

    CHECK(tkw_add(world, entity, Health) == TKW_OK);
    CHECK(tkw_get(world, entity, Health)->points == 100);
    CHECK(tkw_has(world, entity, Health));
    CHECK(tkw_remove(world, entity, Health) == TKW_OK);
    CHECK(!tkw_has(world, entity, Health));
    CHECK(inits == 1 && disposals == 1);
}

static void move(tkw_batch *batch)
{
    Position *position = tkw_write(batch, Position);
    const Velocity *velocity = tkw_read(batch, Velocity);
    if (tkw_batch_has(batch, Frozen)) return;
    for (int i = 0; i < batch->count; i++)
        position[i].y += velocity[i].y * batch->dt;
}

static tkw_entity spawn_mover(tkw_world *world)
{
    const tkw_entity entity = tkw_spawn(world);
    CHECK(tkw_add(world, entity, Position) == TKW_OK);
    CHECK(tkw_add(world, entity, Velocity) == TKW_OK);
    return entity;
}

static void batch_macros_reach_the_arrays(tkw_world *world)
{
    tkw_system_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.writes = TKW_TYPES(Position);
    desc.reads = TKW_TYPES(Velocity);
    desc.optional = TKW_TYPES(Frozen);
    desc.batch = move;
    CHECK(tkw_system_add(world, &desc).id != 0);

    const tkw_entity moving = spawn_mover(world);
    const tkw_entity frozen = spawn_mover(world);
    CHECK(tkw_add(world, frozen, Frozen) == TKW_OK);

    tkw_time delta = TKW_SECOND / 2;
    CHECK(tkw_step(world, delta++) == TKW_OK);
    CHECK(delta == TKW_SECOND / 2 + 1); /* the argument is evaluated once */
    CHECK(tkw_get(world, moving, Position)->y == 2);
    CHECK(tkw_get(world, frozen, Position)->y == 0);
}

static void loop_macros_reach_the_arrays(tkw_world *world)
{
    const tkw_entity entity = tkw_spawn(world);
    CHECK(tkw_set(world, entity, Range, {1, 2}) == TKW_OK);
    tkw_query query;
    memset(&query, 0, sizeof query);
    query.all = TKW_TYPES(Range);
    tkw_iter one = tkw_iterate(world, &query);
    CHECK(tkw_next(&one) && tkw_same(one.entity, entity));

    tkw_batch_iter it = tkw_batches(world, &query);
    const bool which[TKW_MAX_BATCH] = {true};
    CHECK(tkw_next_batch(&it) && tkw_same(tkw_batch_entity(&it.batch, 0), entity));
    CHECK(tkw_batch_set(&it.batch, Range, which, {3, 4}) == TKW_OK);
    CHECK(tkw_batch_add(&it.batch, Frozen, which) == TKW_OK && tkw_has(world, entity, Frozen));
    CHECK(tkw_batch_remove(&it.batch, Frozen, NULL) == TKW_OK && !tkw_has(world, entity, Frozen));

    const tkw_lookup ranges = tkw_lookup_of(world, Range);
    Range *many[1];
    const Range *read[1];
    CHECK(tkw_get_many(world, Range, &entity, 1, many) == 1 && many[0]->high == 4);
    CHECK(tkw_peek_many(world, Range, &entity, 1, read) == 1 && read[0] == many[0]);
    CHECK(tkw_lookup_get(&ranges, entity, Range) == many[0]);
    CHECK(tkw_lookup_peek(&ranges, entity, Range) == tkw_peek(world, entity, Range));
    CHECK(tkw_destroy(world, entity) == TKW_OK);
}

/* What programs do beside the headers' inline functions: they have inline functions of their own,
 * and functions for other processors' instructions. */
inline float height_of(tkw_world *world, tkw_entity entity)
{
    return tkw_get(world, entity, Position)->y;
}

#if defined(__x86_64__) && defined(__GNUC__)
__attribute__((target("arch=haswell"), used)) static void raise_first(tkw_batch *batch)
{
    tkw_write(batch, Position)->y += 1;
}
#endif

static void note_delta(tkw_ctx *ctx)
{
    *(tkw_time *)ctx->user = ctx->delta;
}

static void run_macros_pass_their_delta(tkw_world *world)
{
    static tkw_time seen;
    tkw_system_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.phase = TKW_PHASE_LATE;
    desc.user = &seen;
    desc.update = note_delta;
    const tkw_system system = tkw_system_add(world, &desc);

    CHECK(tkw_system_run(world, system, 3, NULL) == TKW_OK && seen == 3);
    CHECK(tkw_phase_run(world, TKW_PHASE_LATE, 4, NULL) == TKW_OK && seen == 4);
    CHECK(tkw_phase_run(world, TKW_PHASE_INPUT, 5, NULL) == TKW_OK && seen == 4);
    CHECK(tkw_phase_run(world, TKW_PHASE_UPDATE, 5, NULL) == TKW_OK && seen == 4);
    CHECK(tkw_phase_run(world, TKW_PHASE_RENDER, 5, NULL) == TKW_OK && seen == 4);

    CHECK(tkw_countdown_restart(world, system, TKW_HOUR) == TKW_OK);
    CHECK(tkw_countdown_get(world, system).left == TKW_HOUR);
    CHECK(tkw_countdown_offer(world, system, TKW_MINUTE) == TKW_OK);
    CHECK(tkw_countdown_get(world, system).left == TKW_MINUTE);
    CHECK(tkw_report_frame_rate(world, TKW_SECOND, NULL, NULL).id != 0);
}

static tkw_time never(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
    return TKW_NEVER;
}

static void deadline_macros_pass_their_delay(tkw_world *world)
{
    tkw_system_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.query.all = TKW_TYPES(Velocity);
    desc.delay = never;
    desc.expired = never;
    const tkw_system system = tkw_system_add(world, &desc);
    const tkw_entity entity = spawn_mover(world);
    const tkw_time start = tkw_now(world);

    CHECK(tkw_deadline_set(world, system, entity, TKW_MINUTE) == TKW_OK);
    CHECK(tkw_deadline_extend(world, system, entity, TKW_SECOND) == TKW_OK);
    CHECK(tkw_fast_forward(world, TKW_MINUTE) == TKW_OK);
    CHECK(tkw_deadline_left(world, system, entity) == TKW_SECOND);
    CHECK(tkw_clock_now(world, TKW_CLOCK_MAIN) == start + TKW_MINUTE);
    CHECK(tkw_clock_now(world, TKW_CLOCK_REAL) == start + TKW_MINUTE);
}

static void array_macros_grow_a_field(tkw_world *world)
{
    const tkw_entity entity = tkw_spawn(world);
    CHECK(tkw_add(world, entity, Growing) == TKW_OK);
    Growing *growing = tkw_get(world, entity, Growing);

    const int16_t score = 9;
    CHECK(tkw_resize(world, &growing->scores, 2) == TKW_OK);
    CHECK(tkw_push(world, &growing->scores, int16_t, score) == TKW_OK);
    CHECK(growing->scores.count == 3 && growing->scores.items[2] == 9);
    CHECK(tkw_push(world, &growing->ranges, Range, {1, 2}) == TKW_OK);
    CHECK(growing->ranges.count == 1 && growing->ranges.items[0].high == 2);
}

static void service_macros_find_their_target(tkw_world *world)
{
    tkw_service_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.type = TKW_TYPE_OF(Range);
    desc.name = "limits";
    const void *limits = tkw_service_add(world, &desc);
    CHECK(limits && tkw_find(world, Range, "limits") == limits);

    const tkw_entity entity = spawn_mover(world);
    const Position *position = tkw_get(world, entity, Position);
    CHECK(tkw_find_from(world, entity, Position, NULL) == position);

    CHECK(tkw_add(world, entity, Wired) == TKW_OK);
    const Wired *wired = tkw_get(world, entity, Wired);
    CHECK(tkw_use(world, wired->position, Position) == position);
    CHECK(tkw_use(world, wired->limits, Range) == limits);
}

static void add_highs(tkw_ctx *ctx)
{
    for (Range range; tkw_receive(ctx, Range, &range, NULL);)
        *(int32_t *)ctx->user += range.high;
}

static void event_macros_reach_an_inbox(tkw_world *world)
{
    static int32_t sum;
    tkw_system_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.events = TKW_TYPES(Range);
    desc.user = &sum;
    desc.update = add_highs;
    CHECK(tkw_system_add(world, &desc).id != 0);

    const tkw_entity target = tkw_spawn(world);
    CHECK(tkw_send(world, target, Range, {0, 1}) == TKW_OK);
    CHECK(tkw_post(world, target, Range, {0, 20}) == TKW_OK);
    CHECK(tkw_post_after(world, 2, target, Range, {0, 300}) == TKW_OK);
    CHECK(tkw_step(world, 1) == TKW_OK && sum == 21);
    CHECK(tkw_step(world, 1) == TKW_OK && sum == 321);
}

static void add_heard_high(tkw_ctx *ctx, const tkw_effect *effect)
{
    *(int32_t *)ctx->user += ((const Range *)effect->value)->high;
}

static void effect_macros_reach_a_listener(tkw_world *world)
{
    int32_t sum = 0;
    tkw_effect_listener_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.type = TKW_TYPE_OF(Range);
    desc.user = &sum;
    desc.heard = add_heard_high;
    const tkw_effect_listener listener = tkw_effect_listener_add(world, &desc);
    CHECK(tkw_emit(world, tkw_spawn(world), Range, {0, TKW_EFFECT_STEPS}) == TKW_OK);
    CHECK(tkw_step(world, 1) == TKW_OK && sum == 256);
    CHECK(tkw_effect_listener_remove(world, listener) == TKW_OK);
}

static void count_change(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)entity, (void)value;
    ++*(int *)ctx->user;
}

static void touching_and_moving_are_changes(tkw_world *world)
{
    static int changes;
    tkw_observer_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.type = TKW_TYPE_OF(Velocity);
    desc.user = &changes;
    desc.changed = count_change;
    const tkw_entity from = spawn_mover(world), to = tkw_spawn(world);
    CHECK(tkw_observer_add(world, &desc).id != 0);

    CHECK(tkw_touch(world, from, Velocity) == TKW_OK && changes == 1);
    CHECK(tkw_move(world, from, to, Velocity) == TKW_OK && changes == 2);
    CHECK(tkw_has(world, to, Velocity) && !tkw_has(world, from, Velocity));
}

static void add_parents_y(const tkw_branch *branches, size_t count, void *user)
{
    (void)user;
    for (size_t i = 0; i < count; i++) {
        ((Position *)branches[i].value)->y += ((const Position *)branches[i].parent)->y;
    }
}

static void prefab_and_hierarchy_macros_pass_their_values(tkw_world *world)
{
    const tkw_value place = TKW_WITH(Position, {1, 2});
    tkw_prefab_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.name = "post";
    desc.values[0] = place;
    CHECK(tkw_prefab_add(world, &desc) == TKW_OK);
    const tkw_value bare = TKW_JUST(Position);
    CHECK(bare.type == TKW_TYPE_OF(Position) && !bare.value);
    const tkw_entity parent = tkw_instantiate(world, "post");
    const tkw_entity child = tkw_instantiate(world, "post");
    CHECK(tkw_attach(world, child, parent) == TKW_OK);
    CHECK(tkw_propagate(world, Position, add_parents_y, NULL) == TKW_OK);
    CHECK(tkw_get(world, child, Position)->y == 4);
}

static tkw_time count_up(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)action;
    const Range *range = (const Range *)ctx->state;
    tkw_get(ctx->world, entity, Position)->y += (float)(1 + range->high);
    return TKW_DONE;
}

static bool at_once(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)action;
    return tkw_alive(ctx->world, entity);
}

static bool starts_with_a_wait(const tkw_action_desc *actions)
{
    return actions[0].kind == TKW_ACTION_WAIT && actions[0].span == 3 && !actions[1].kind;
}

static void action_macros_describe_their_actions(tkw_world *world)
{
    tkw_action_type type;
    memset(&type, 0, sizeof type);
    type.name = "count";
    type.state = TKW_TYPE_OF(Range);
    type.update = count_up;
    type.condition = at_once;
    CHECK(tkw_action_register(world, &type) == TKW_OK);
    CHECK(starts_with_a_wait(TKW_ACTIONS(TKW_WAIT(3))));

    const tkw_entity e = tkw_spawn(world);
    const float six = 6;
    const tkw_action queue = tkw_act(world, e, TKW_QUEUE());
    const tkw_action list = tkw_act(
        world, e,
        TKW_ACTION_WITH(TKW_SERIAL(TKW_SET(Position, {1, 2}), TKW_ADD(Velocity),
                                   TKW_REMOVE(Velocity), TKW_TWEEN(Position, x, 0, 4, 10),
                                   TKW_TWEEN_TO(Position, x, six, 10, .ease = TKW_EASE_IN_QUAD),
                                   TKW_TWEEN_FROM(Position, x, 0, 10),
                                   TKW_REPEAT(2, TKW_TWEEN_BY(Position, x, 1, 10)),
                                   TKW_RACE(TKW_REPEAT(TKW_FOREVER, TKW_WAIT(1, .blocking = true)),
                                            TKW_WAIT_FOR(queue), TKW_WAIT(5)),
                                   TKW_PARALLEL(TKW_WAIT_EVENT(Range), TKW_SEND(Range, {1, 2}),
                                                TKW_WAIT_UNTIL("count")),
                                   TKW_CALL("count"), TKW_CALL_WITH("count", Range, {0, 10}),
                                   TKW_WAIT_FOR_LABEL("none"), TKW_SPAWN("post", .attach = true),
                                   TKW_SPAWN_WITH("post", Position, {3, 4}), TKW_WAIT_STEPS(1),
                                   TKW_DESTROY()),
                        .lanes = TKW_ALL_LANES));
    CHECK(tkw_action_get(world, list).desc.lanes == UINT32_MAX);
    CHECK(tkw_step(world, 100) == TKW_OK);
    const Position *place = tkw_get(world, e, Position);
    CHECK(place && place->x == 8 && place->y == 14 && tkw_child_count(world, e) == 1);
    CHECK(tkw_step(world, 1) == TKW_OK && !tkw_alive(world, e));
}

static void persistence_macros_name_the_past(tkw_world *world)
{
    const tkw_old_name *old = TKW_TYPE_OF(Health)->old_names;
    CHECK(strcmp(old[0].name, "Life") == 0 && !old[0].field);
    CHECK(strcmp(old[1].name, "hp") == 0 && strcmp(old[1].field, "points") == 0 && !old[2].name);
    CHECK(sizeof((tkw_system_desc *)0)->old_names == TKW_MAX_OLD_NAMES * sizeof(char *));
    CHECK(strlen(TKW_SAVE_MAGIC) == 8);

    const tkw_entity entity = tkw_spawn(world);
    tkw_set(world, entity, Position, {1, 2});
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    tkw_remove(world, entity, Position);
    const Position *then = tkw_snapshot_get(snapshot, entity, Position);
    CHECK(then && (int)then->y == 2);
    tkw_snapshot_free(snapshot);
}

static void pair_macros_read_as_sentences(tkw_world *world)
{
    const tkw_entity source = tkw_spawn(world), target = tkw_spawn(world);
    CHECK(TKW_TYPE_OF(Watches)->relation && !TKW_TYPE_OF(Watches)->symmetric);
    CHECK(tkw_set_pair(world, source, Likes, target, {7}) == TKW_OK);
    tkw_get_pair(world, source, Likes, target)->amount++;
    CHECK(tkw_touch_pair(world, source, Likes, target) == TKW_OK);
    CHECK(tkw_peek_pair(world, source, Likes, target)->amount == 8);
    CHECK(tkw_add_pair(world, source, Allied, target) == TKW_OK);
    CHECK(tkw_has_pair(world, source, Allied, target));
    CHECK(tkw_pair_count(world, source, Likes, target) == 1);

    tkw_iter liked = tkw_targets(world, source, Likes), fans = tkw_sources(world, Likes, target);
    CHECK(tkw_next(&liked) && tkw_same(liked.entity, target));
    CHECK(tkw_next(&fans) && tkw_same(fans.entity, source));
    CHECK(tkw_remove_pair(world, source, Likes, target) == TKW_OK);
    CHECK(!tkw_has_pair(world, source, Likes, target));
}

static void a_value_is_found_up_the_hierarchy(tkw_world *world)
{
    const tkw_entity parent = tkw_spawn(world), child = tkw_spawn(world);
    CHECK(tkw_set(world, parent, Position, {1, 2}) == TKW_OK);
    CHECK(tkw_attach(world, child, parent) == TKW_OK);
    CHECK(tkw_peek_up(world, child, Position)->y == 2);
}

static void a_type_is_made_local(tkw_world *world)
{
    CHECK(tkw_make_local(world, Selected) == TKW_OK);
    CHECK(tkw_type_is_local(world, TKW_TYPE_OF(Selected)));
}

/* The calls are not evaluated, as this program has only the core. */
static void session_macros_have_their_types(tkw_world *world)
{
    CHECK(TKW_MAX_PLAYERS * TKW_MAX_INPUT < TKW_MAX_MESSAGE && TKW_MAX_SPECTATORS > 0);
    CHECK(sizeof *tkw_player_input(world, 0, Position) == sizeof(Position));
    CHECK(sizeof tkw_session_update(NULL, TKW_SECOND) == sizeof(bool));
    (void)world;
}

int main(void)
{
    plain_fields_learn_their_kind();
    marked_fields_keep_their_mark();
    growable_fields_know_their_items();
    linking_fields_keep_their_mark();
    descriptors_hold_their_options();
    an_enum_lists_its_constants();
    a_list_of_types_ends_in_nulls();
    constants_have_their_values();

    tkw_world *world = tkw_world_new(NULL);
    if (!world) return 1;
    a_type_is_made_local(world);
    entity_macros_reach_the_world(world);
    batch_macros_reach_the_arrays(world);
    loop_macros_reach_the_arrays(world);
    run_macros_pass_their_delta(world);
    deadline_macros_pass_their_delay(world);
    array_macros_grow_a_field(world);
    service_macros_find_their_target(world);
    event_macros_reach_an_inbox(world);
    effect_macros_reach_a_listener(world);
    touching_and_moving_are_changes(world);
    prefab_and_hierarchy_macros_pass_their_values(world);
    action_macros_describe_their_actions(world);
    persistence_macros_name_the_past(world);
    pair_macros_read_as_sentences(world);
    a_value_is_found_up_the_hierarchy(world);
    session_macros_have_their_types(world);
    tkw_world_free(world);
    return failures ? 1 : 0;
}
