/* A component for each kind of field. This defines their descriptors, so a program includes it in
 * one file. tests/formats/scene_v1.json uses them: add to them, but change none. */
#ifndef SCENE_TYPES_H
#define SCENE_TYPES_H

#include <tickwork/tickwork.h>

typedef struct {
    bool on;
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float f32;
    double f64;
} Scalars;
TKW_COMPONENT(Scalars, TKW_FIELDS(Scalars, on, i8, u8, i16, u16, i32, u32, i64, u64, f32, f64));

typedef enum { MOOD_CALM, MOOD_CHASING = 5, MOOD_ASLEEP = -2 } Mood;
TKW_DESCRIBE_ENUM(Mood, MOOD_CALM, MOOD_CHASING, MOOD_ASLEEP);

typedef struct {
    tkw_time wait;
    float facing;
    Mood mood;
    double spin;
    int32_t cache;
} Mind;
TKW_COMPONENT(Mind, TKW_FIELDS(Mind, TKW_TIME(wait), TKW_ANGLE(facing), TKW_ENUM(mood, Mood),
                               TKW_ANGLE(spin), TKW_SKIP(cache)));

typedef struct {
    float x, y, weight;
} Point;
TKW_DESCRIBE(Point, TKW_FIELDS(Point, x, y, weight), TKW_DEFAULTS(Point, {0, 0, 1}));

typedef struct {
    char code[4];
    int16_t laps[3];
    Point start, bounds[2];
    tkw_string title;
    TKW_ARRAY_OF(Point) path;
    TKW_ARRAY_OF(tkw_entity) guards;
} Route;
TKW_COMPONENT(Route, TKW_FIELDS(Route, code, laps, TKW_STRUCT(start, Point),
                                TKW_STRUCT(bounds, Point), TKW_STRING(title),
                                TKW_GROWABLE_STRUCT(path, Point), TKW_GROWABLE(guards)));

typedef struct {
    tkw_entity seen, prey;
} Hunter;
TKW_COMPONENT(Hunter, TKW_FIELDS(Hunter, seen, TKW_LINK(prey, CLEAR)));

typedef struct {
    int32_t worth, count;
    tkw_node slot;
} Item;
TKW_COMPONENT(Item, TKW_FIELDS(Item, worth, count, TKW_NODE(slot)),
              TKW_DEFAULTS(Item, {.count = 1}));

typedef struct {
    TKW_REF(Mind) mind;
} Voice;
TKW_COMPONENT(Voice, TKW_FIELDS(Voice, TKW_NEEDS(mind, Mind, NULL)));

typedef struct {
    TKW_REF(Route) route;
} Follower;
TKW_COMPONENT(Follower, TKW_FIELDS(Follower, TKW_NEEDS(route, Route, "main road")));

typedef struct {
    uint8_t bytes[3];
} Blob;
TKW_COMPONENT(Blob);

typedef struct {
    tkw_time span;
} Fuse;
TKW_COMPONENT(Fuse, TKW_FIELDS(Fuse, TKW_TIME(span)), .name = "tkw.Fuse");

TKW_TAG(Boss);
TKW_TAG(Timid);

static inline bool is_hungry(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)action, (void)entity;
    return ((const Point *)ctx->state)->x > 0;
}

/* Turns its entity to face the state's x. */
static inline void turn(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)action;
    Mind *mind = tkw_get(ctx->world, entity, Mind);
    if (mind) mind->facing = ((const Point *)ctx->state)->x;
}

static inline void ignore(tkw_ctx *ctx, tkw_action action, tkw_entity entity, tkw_signal signal)
{
    (void)ctx, (void)action, (void)entity, (void)signal;
}

static inline bool register_scene_types(tkw_world *to)
{
    const tkw_types types =
        TKW_TYPES(Scalars, Mind, Route, Hunter, Item, Voice, Follower, Blob, Fuse, Boss, Timid);
    for (int i = 0; types.items[i]; i++)
        if (tkw_register_type(to, types.items[i])) return false;
    const tkw_action_type turning = {
        .name = "turn", .state = TKW_TYPE_OF(Point), .start = turn, .condition = is_hungry};
    return !tkw_action_register(to, &turning) &&
           !tkw_action_register(to, &(tkw_action_type){.name = "ear", .signal = ignore});
}

#endif
