#include "support/playground.h"

#include <stdio.h>
#include <string.h>

typedef enum { CALM, ANGRY, ASLEEP } Temper;
TKW_DESCRIBE_ENUM(Temper, CALM, ANGRY, ASLEEP);

typedef struct {
    float x, y;
} Spot, Drift;

/* It has padding, and every kind of plain field. */
typedef struct {
    bool armed;
    double charge;
    int16_t levels[3];
    Temper temper;
    char motto[6];
    Spot corners[2];
    tkw_entity rival;
} Sheet;

typedef struct {
    tkw_string title;
    TKW_ARRAY_OF(Spot) path;
} Route;

typedef struct {
    uint32_t mark;
    uint32_t *outside; /* a copy of the mark */
} Handle;

typedef struct {
    uint32_t value;
} Peg, Pulse, Tally, Depth, Fuse;

typedef struct {
    tkw_entity chased, master;
    tkw_node node;
    TKW_REF(Tally) tally;
} Ties;

typedef struct {
    uint32_t digest, population;
    float sum;
    tkw_timer timer;
    tkw_action action;
    tkw_string log;
} Director;

static tkw_status copy_handle(void *to, const void *from, const tkw_allocator *allocator)
{
    Handle *handle = to;
    handle->outside = allocator->alloc(sizeof(uint32_t), _Alignof(uint32_t), allocator->user);
    if (handle->outside) *handle->outside = ((const Handle *)from)->mark;
    return handle->outside ? TKW_OK : TKW_ERROR_MEMORY;
}

static void drop_handle(void *value, const tkw_allocator *allocator)
{
    allocator->free(((Handle *)value)->outside, sizeof(uint32_t), allocator->user);
}

static tkw_hook join_list;

TKW_COMPONENT(Spot, TKW_FIELDS(Spot, x, y));
TKW_COMPONENT(Drift, TKW_FIELDS(Drift, x, y), TKW_DEFAULTS(Drift, {1, -1}));
TKW_COMPONENT(Sheet, TKW_FIELDS(Sheet, armed, charge, levels, TKW_ENUM(temper, Temper), motto,
                                TKW_STRUCT(corners, Spot), rival));
TKW_COMPONENT(Route, TKW_FIELDS(Route, TKW_STRING(title), TKW_GROWABLE_STRUCT(path, Spot)));
TKW_COMPONENT(Handle, TKW_FIELDS(Handle, mark, TKW_SKIP(outside)), .copy = copy_handle,
              .drop = drop_handle);
TKW_COMPONENT(Peg, TKW_FIELDS(Peg, value), .stable = true);
TKW_COMPONENT(Pulse, TKW_FIELDS(Pulse, value));
TKW_COMPONENT(Tally, TKW_FIELDS(Tally, value));
TKW_COMPONENT(Depth, TKW_FIELDS(Depth, value));
TKW_COMPONENT(Fuse);
TKW_COMPONENT(Ties,
              TKW_FIELDS(Ties, TKW_LINK(chased, CLEAR), TKW_LINK(master, DESTROY), TKW_NODE(node),
                         TKW_WANTS(tally, Tally, "main")),
              .init = join_list);
TKW_DESCRIBE(Director, TKW_FIELDS(Director, digest, population, sum, TKW_AS(timer, TKW_KIND_U32),
                                  TKW_AS(action, TKW_KIND_U32), TKW_STRING(log)));
TKW_TAG(Stunned);
TKW_TAG(Elite);

static const tkw_type *const kinds[] = {
    TKW_TYPE_OF(Spot), TKW_TYPE_OF(Drift), TKW_TYPE_OF(Sheet),   TKW_TYPE_OF(Route),
    TKW_TYPE_OF(Peg),  TKW_TYPE_OF(Depth), TKW_TYPE_OF(Handle),  TKW_TYPE_OF(Fuse),
    TKW_TYPE_OF(Ties), TKW_TYPE_OF(Elite), TKW_TYPE_OF(Stunned),
};
enum { KINDS = sizeof kinds / sizeof *kinds };

static uint32_t roll(tkw_world *world, uint32_t limit)
{
    return tkw_random_below(tkw_world_rng(world), limit);
}

static tkw_time span(tkw_world *world, uint32_t milliseconds)
{
    return TKW_MILLISECOND * (1 + roll(world, milliseconds));
}

static Director *director(tkw_world *world)
{
    return tkw_find(world, Director, NULL);
}

void (*playground_spy)(tkw_world *world);

/* The digest makes the order of callbacks part of the hash. */
static void note(tkw_world *world, uint32_t value)
{
    director(world)->digest = director(world)->digest * 31 + value;
    if (playground_spy) playground_spy(world);
}

static void join_list(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)value;
    if (tkw_transferring(ctx->world)) return; /* it keeps its place */
    const tkw_entity owner = entity.index % 2 ? tkw_parent(ctx->world, entity) : (tkw_entity){0, 0};
    tkw_list_push_back(ctx->world, (tkw_list){TKW_KEY(Ties, node), owner}, entity);
}

static void drift(tkw_batch *batch)
{
    Spot *spot = tkw_write(batch, Spot);
    const Drift *by = tkw_read(batch, Drift);
    float *sum = batch->scratch;
    for (int i = 0; i < batch->count; i++) {
        spot[i].x += by[i].x * batch->dt;
        *sum += spot[i].x; /* so that the batches' bounds count */
        tkw_rng rng = tkw_batch_rng(batch, i);
        if (tkw_random_below(&rng, 400) != 0) continue;
        const tkw_entity entity = tkw_batch_entity(batch, i), child = tkw_spawn(batch->world);
        tkw_set(batch->world, child, Depth, {tkw_random_below(&rng, 9)});
        tkw_post(batch->world, entity, Pulse, {entity.index});
    }
}

static void add_sum(tkw_ctx *ctx, const void *scratch)
{
    director(ctx->world)->sum = director(ctx->world)->sum / 2 + *(const float *)scratch;
}

static void note_entity(tkw_ctx *ctx, tkw_entity entity)
{
    note(ctx->world, entity.index + ctx->system.id);
}

static void note_run(tkw_ctx *ctx)
{
    note(ctx->world, (uint32_t)ctx->delta);
}

static void note_value(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    note(ctx->world, entity.index + ((const Pulse *)value)->value);
}

static void note_timer(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    note_value(ctx, owner, payload);
    if (roll(ctx->world, 4) == 0) tkw_timer_cancel(ctx->world, timer);
}

static void read_inbox(tkw_ctx *ctx)
{
    tkw_entity target;
    for (Pulse pulse; tkw_receive(ctx, Pulse, &pulse, &target);)
        note_value(ctx, target, &pulse);
}

static tkw_time any_delay(tkw_ctx *ctx, tkw_entity entity)
{
    note_entity(ctx, entity);
    return span(ctx->world, 900);
}

static tkw_time burn(tkw_ctx *ctx, tkw_entity entity)
{
    if (roll(ctx->world, 3) == 0) tkw_destroy(ctx->world, entity);
    return any_delay(ctx, entity);
}

static void charge(tkw_ctx *ctx, tkw_entity entity, tkw_time elapsed)
{
    note(ctx->world, entity.index + (uint32_t)elapsed);
}

static void inherit(const tkw_branch *branches, size_t count, void *user)
{
    (void)user;
    for (size_t i = 0; i < count; i++)
        ((Spot *)branches[i].value)->y = ((const Spot *)branches[i].parent)->y + 1;
}

static void survey(tkw_ctx *ctx)
{
    tkw_world *world = ctx->world;
    for (tkw_iter it = tkw_list_forward(world, (tkw_list){.node = TKW_KEY(Ties, node)});
         tkw_next(&it);) {
        Tally *tally = tkw_use(world, tkw_get(world, it.entity, Ties)->tally, Tally);
        if (tally) tally->value = tally->value * 3 + it.entity.index;
    }
    for (tkw_iter it = tkw_iterate(world, &(tkw_query){.all = TKW_TYPES(Handle)}); tkw_next(&it);)
        note(world, *tkw_get(world, it.entity, Handle)->outside);
    tkw_propagate(world, Spot, inherit, NULL);
}

/* Some entity, favouring the early ones of a loop. */
static tkw_entity pick(tkw_world *world)
{
    const tkw_query query = {.all = {{kinds[roll(world, KINDS)]}}, .disabled_too = true};
    tkw_entity found = {0, 0};
    tkw_iter it = tkw_iterate(world, &query);
    for (uint32_t left = 1 + roll(world, 1U << roll(world, 11)); left-- && tkw_next(&it);)
        found = it.entity;
    return found.index ? found : tkw_spawn(world);
}

static bool is_within(const tkw_world *world, tkw_entity start, tkw_entity root)
{
    while (start.index && !tkw_same(start, root))
        start = tkw_parent(world, start);
    return start.index != 0;
}

static void relate(tkw_world *world, tkw_entity entity, tkw_entity other, uint32_t number)
{
    char name[16];
    (void)snprintf(name, sizeof name, "n%u", (unsigned)number % 40);
    switch (roll(world, 7)) {
    case 0:
        if (!is_within(world, other, entity)) tkw_attach(world, entity, other);
        break;
    case 1: tkw_detach(world, entity); break;
    case 2: tkw_set_owner(world, entity, other); break;
    case 3: tkw_set_team(world, entity, other); break;
    case 4:
        if (!tkw_named(world, name).index) tkw_set_name(world, entity, name);
        break;
    case 5: tkw_add_type(world, entity, tkw_group(world, number % 2 ? "odd" : "even")); break;
    default: tkw_set(world, entity, Ties, {.chased = other, .master = number % 4 ? entity : other});
    }
}

static void time_something(tkw_world *world, tkw_entity entity, uint32_t number)
{
    const tkw_entity nobody = {0, 0};
    switch (roll(world, 6)) {
    case 0:
        /* One that was left paused, with no owner, would never end. */
        if (tkw_timer_paused(world, director(world)->timer))
            tkw_timer_pause(world, director(world)->timer, false);
        director(world)->timer =
            tkw_timer_start(world, &(tkw_timer_desc){.callback = "note",
                                                     .delay = span(world, 400),
                                                     .repeat = number % 2,
                                                     .clock = number % 3 ? NULL : "slow",
                                                     .owner = number % 5 ? entity : nobody,
                                                     .payload = &(Pulse){number}});
        break;
    case 1:
        if (tkw_timer_left(world, director(world)->timer) != TKW_NEVER)
            tkw_timer_pause(world, director(world)->timer, number % 2);
        break;
    case 2: tkw_post_after(world, number % 300 * TKW_MILLISECOND, entity, Pulse, {number}); break;
    case 3: tkw_post(world, number % 2 ? entity : nobody, Pulse, {number}); break;
    case 4: tkw_countdown_offer(world, tkw_system_find(world, "alarm"), span(world, 200)); break;
    default: tkw_clock_set_scale(world, "slow", (1 + number % 7) / 7.0);
    }
}

/* It counts down its path, by steps or by sleeps, and may leave a successor. */
static tkw_time roam(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    Route *route = ctx->state;
    note(ctx->world,
         entity.index + action.index + (uint32_t)(ctx->delta + ctx->due) + route->title.length);
    if (route->path.count && !tkw_resize(ctx->world, &route->path, route->path.count - 1))
        return roll(ctx->world, 2) ? 0 : span(ctx->world, 90);
    if (roll(ctx->world, 4) == 0)
        tkw_action_insert(ctx->world, TKW_AFTER, action, TKW_CALL("roam"));
    return TKW_DONE + ctx->delta / 2;
}

static bool is_lucky(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    note(ctx->world, entity.index + action.generation);
    return roll(ctx->world, 5) == 0;
}

static void note_signal(tkw_ctx *ctx, tkw_action action, tkw_entity entity, tkw_signal signal)
{
    note(ctx->world, entity.index + action.index + signal);
}

static tkw_action start_acting(tkw_world *world, tkw_entity entity, tkw_entity other,
                               uint32_t number)
{
    const tkw_time time = span(world, 300);
    Spot path[4] = {{1, (float)number}};
    const Route route = {{.text = "roaming"}, {path, number % 5, 0}};
    const tkw_action_desc choices[] = {
        TKW_SERIAL(TKW_ADD(Spot), TKW_TWEEN_BY(Spot, y, 9, time, .ease = (tkw_ease)(number % 31)),
                   TKW_WAIT(time), TKW_SET(Route, route), TKW_SEND(Pulse, {number})),
        TKW_REPEAT(number % 4, TKW_ADD(Sheet),
                   TKW_RACE(TKW_TWEEN_TO(Sheet, levels[1], number, time), TKW_WAIT_EVENT(Pulse)),
                   TKW_WAIT_STEPS(2), TKW_SET(Handle, {.mark = number})),
        TKW_SERIAL(TKW_CALL_WITH("roam", Route, route),
                   TKW_SPAWN_WITH("leaf", Depth, {number % 9})),
        TKW_SERIAL(TKW_WAIT_FOR(director(world)->action), TKW_WAIT_UNTIL("roam"), TKW_REMOVE(Peg)),
        TKW_PARALLEL(TKW_WAIT(time, .blocking = true), TKW_WAIT_FOR_LABEL("odd"),
                     TKW_DESTROY(.target = other, .paused = number % 3)),
        TKW_RACE(TKW_REPEAT(TKW_FOREVER, TKW_ADD(Elite)),
                 TKW_WAIT_EVENT(Pulse, .any_target = true)),
    };
    const tkw_action_desc action =
        TKW_ACTION_WITH(choices[roll(world, sizeof choices / sizeof *choices)], .lanes = number % 8,
                        .blocking = number % 7 == 0, .clock = number % 3 ? NULL : "slow",
                        .target = entity, .label = number % 2 ? "odd" : NULL, .listener = "roam");
    return (number % 4 ? tkw_act : tkw_act_first)(world, number % 5 ? entity : (tkw_entity){0, 0},
                                                  action);
}

static void act_on_something(tkw_world *world, tkw_entity entity, tkw_entity other, uint32_t number)
{
    const tkw_action last = director(world)->action;
    const tkw_action list = tkw_actions_of(world, number % 3 ? entity : (tkw_entity){0, 0});
    switch (roll(world, 12)) {
    case 0: (number % 2 ? tkw_action_cancel : tkw_action_complete)(world, last); break;
    case 1: tkw_lanes_pause(world, list, number % 8, number % 5 == 0); break;
    case 2: tkw_lanes_block(world, list, number % 8, number % 5 == 0); break;
    case 3: tkw_lanes_cancel(world, list, 1U << number % 3); break;
    default: director(world)->action = start_acting(world, entity, other, number);
    }
}

static void toggle_service(tkw_world *world, const char *name)
{
    if (tkw_find(world, Tally, name))
        tkw_service_remove(world, TKW_TYPE_OF(Tally), name);
    else
        tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Tally), .name = name});
}

static void change_something(tkw_world *world)
{
    const tkw_entity entity = pick(world), other = pick(world);
    const uint32_t number = roll(world, 1000);
    const tkw_type *kind = kinds[roll(world, KINDS)];
    Spot path[3] = {{1, (float)number}};
    if (!entity.index || !other.index) return;
    switch (roll(world, 24)) {
    case 0: tkw_destroy(world, entity); break;
    case 1: tkw_destroy_later(world, entity); break;
    case 2: tkw_enable(world, entity, number % 3); break;
    case 3: tkw_clone(world, entity); break;
    case 4: tkw_set(world, entity, Depth, {number % 9}); break;
    case 5: tkw_set(world, entity, Handle, {.mark = number}); break;
    case 6:
        tkw_set(world, entity, Route,
                {.title = {.text = &"patrol"[number % 7]}, .path = {path, number % 4, 0}});
        break;
    case 7:
        tkw_set(world, entity, Sheet,
                {number % 2,
                 number / 7.0,
                 {1, -2, 3},
                 (Temper)(number % 3),
                 "onward",
                 {path[0]},
                 other});
        break;
    case 8:
    case 9: time_something(world, entity, number); break;
    case 10:
    case 11:
    case 12: relate(world, entity, other, number); break;
    case 13:
        if (number < 100) toggle_service(world, number % 2 ? "main" : "spare");
        tkw_string_set(world, &director(world)->log, &"changed"[number % 7]);
        break;
    case 14:
    case 15: tkw_remove_type(world, entity, kind); break;
    case 16:
    case 17:
    case 18:
    case 19: act_on_something(world, entity, other, number); break;
    default: tkw_add_type(world, entity, kind);
    }
}

static void steer_population(tkw_world *world)
{
    const size_t aim = director(world)->population >> (tkw_steps(world) / 40 % 3 == 2 ? 3 : 0);
    const size_t count = tkw_count(world, &(tkw_query){.disabled_too = true});
    tkw_spawn_desc spawn = {.count = 1 + roll(world, (uint32_t)aim / 2 + 1)};
    for (uint32_t i = 0, used = 0; i < KINDS; i++)
        if (roll(world, i < 2 ? 3 : 6) < 1U + (i < 2)) spawn.types.items[used++] = kinds[i];
    if (count > 2 * aim)
        tkw_destroy_all(world, &(tkw_query){.all = {{spawn.types.items[0]}}, .disabled_too = true});
    else if (count < aim && roll(world, 2))
        tkw_spawn_many(world, &spawn);
    else if (count < aim || roll(world, 4) == 0)
        tkw_instantiate_many(
            world,
            &(tkw_instance_desc){.prefab = "pair", .count = count < aim ? spawn.count / 2 : 1});
}

static void direct(tkw_ctx *ctx)
{
    for (uint32_t left = 4 + director(ctx->world)->population / 200; left; left--)
        change_something(ctx->world);
}

tkw_time playground_meddle(tkw_world *world)
{
    for (uint32_t left = roll(world, 8); left; left--)
        change_something(world);
    if (roll(world, 2)) steer_population(world);
    if (roll(world, 50) == 0) tkw_settle(world);
    if (roll(world, 400) == 0) tkw_action_cancel(world, tkw_actions_of(world, (tkw_entity){0, 0}));
    if (roll(world, 60) == 0) tkw_keep_together(world, TKW_TYPES(Elite, Spot));
    if (roll(world, 90) == 0) tkw_keep_together(world, TKW_TYPES(Depth));
    if (roll(world, 20) == 0)
        tkw_system_enable(world, tkw_system_find(world, "burn"), roll(world, 3));
    return span(world, 40);
}

tkw_status playground_play(tkw_world *world, int steps)
{
    tkw_status status = TKW_OK;
    for (int step = 0; step < steps && !status; step++)
        status = tkw_step(world, playground_meddle(world));
    return status;
}

static void add_systems(tkw_world *world)
{
    const tkw_system_desc systems[] = {
        {.name = "direct", .state = TKW_TYPE_OF(Director), .update = direct},
        {.name = "drift",
         .writes = TKW_TYPES(Spot),
         .reads = TKW_TYPES(Drift),
         .query.none = TKW_TYPES(Stunned),
         .batch = drift,
         .scratch_size = sizeof(float),
         .reduce = add_sum},
        {.name = "burn",
         .query.all = TKW_TYPES(Fuse),
         .delay = any_delay,
         .expired = burn,
         .paused_by = TKW_TYPES(Stunned),
         .inserted = note_entity,
         .removed = note_entity},
        {.name = "charged",
         .query.all = TKW_TYPES(Peg, Sheet),
         .clock = "slow",
         .delay = any_delay,
         .expired = any_delay,
         .charge = charge},
        {.name = "sorted", .order_by = TKW_KEY(Depth, value), .each = note_entity},
        {.name = "changed", .changed = TKW_TYPES(Sheet, Route), .each = note_entity},
        {.name = "inbox",
         .events = TKW_TYPES(Pulse),
         .interval = TKW_SECOND / 9,
         .update = read_inbox},
        {.name = "alarm", .countdown = true, .update = note_run},
        {.name = "fixed", .phase = "physics", .query.all = TKW_TYPES(Elite), .each = note_entity},
        {.name = "survey", .update = survey},
    };
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++)
        tkw_system_add(world, &systems[i]);
}

void playground_define(tkw_world *world, int population)
{
    for (int i = 0; i < KINDS; i++)
        tkw_register_type(world, kinds[i]);
    tkw_clock_add(world, "slow");
    tkw_phase_add(world,
                  &(tkw_phase_desc){.name = "physics", .fixed = true, .period = TKW_SECOND / 50});
    tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Tally), .name = "main"});
    tkw_timer_register(world, &(tkw_timer_callback){"note", note_timer, NULL, TKW_TYPE_OF(Pulse)});
    tkw_action_register(world, &(tkw_action_type){"roam", TKW_TYPE_OF(Route), .update = roam,
                                                  .condition = is_lucky, .signal = note_signal});
    tkw_observer_add(world,
                     &(tkw_observer_desc){.type = TKW_TYPE_OF(Pulse), .received = note_value});
    tkw_prefab_add(
        world, &(tkw_prefab_desc){.name = "leaf",
                                  .values = {TKW_WITH(Spot, {1, 2}), {TKW_TYPE_OF(Peg), NULL}}});
    tkw_prefab_add(world, &(tkw_prefab_desc){
                              .name = "pair",
                              .values = {TKW_WITH(Spot, {3, 4}), TKW_WITH(Drift, {5, 6})},
                              .children = {"leaf"},
                              .actions = TKW_ACTIONS(TKW_TWEEN_FROM(Drift, x, 0, TKW_SECOND / 7))});
    add_systems(world);
    if (director(world)) director(world)->population = (uint32_t)population;
}
