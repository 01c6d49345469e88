/* Random operations on clocks, deadlines and timers, against one sorted list.
 *
 * Each clock has a queue of timers and a delayed system. Every callback checks that it is the one
 * that the list has next, and then makes more operations.
 */
#include <string.h>

#include "support/timeline.h"

enum { CLOCKS = 4, REAL = 1, ENTITIES = 24, TIMERS = 24, NONE = -1, MAX_DEPTH = 3 };
enum { QUEUES = 2 * CLOCKS }; /* the timers of each clock, then the system of each */
enum { BY_CALL = 1, BY_COMPONENT = 2 };

static const char *const clock_names[CLOCKS] = {TKW_CLOCK_MAIN, TKW_CLOCK_REAL, "a", "b"};

typedef struct {
    int queue, id, pauses;
    tkw_time due; /* while it is paused, the time left */
    int64_t order;
    bool held; /* it came too late for this step */
} entry;

typedef struct {
    tkw_time now, top, bottom, remainder;
    bool paused, ticked;
} model_clock;

typedef struct {
    tkw_system handle;
    bool disabled;
    bool asked[ENTITIES]; /* whether a member has been given its first deadline, or none */
    int awaited;          /* the member whose `inserted` or `expired` is running */
    bool overridden, pause_next, last_word;
} model_system;

static struct {
    entry list[CLOCKS * ENTITIES + TIMERS];
    int count;
    int64_t orders;
    model_clock clocks[CLOCKS];
    model_system systems[CLOCKS];
    bool begun[QUEUES];
    struct {
        tkw_entity handle;
        bool alive, frozen;
    } entities[ENTITIES];
    struct {
        tkw_timer handle;
        bool alive;
        int clock, owner;
        tkw_time period;
    } timers[TIMERS];

    uint32_t seed;
    tkw_time delta;
    bool advanced, spawned;
    int depth, destroying, asks, firings;
} model;

static int below(int limit)
{
    return (int)(scramble(model.seed++) % (uint32_t)limit);
}

/* Spread over every power of two below 2^bits, with many ties. */
static tkw_time random_span(int bits)
{
    if (!below(3)) return MS(below(4));
    const uint64_t high = scramble(model.seed++), low = scramble(model.seed++);
    return (tkw_time)((high << 32 | low) >> (63 - below(bits)));
}

static tkw_time random_delay(void)
{
    return random_span(56); /* three years */
}

static tkw_time now_of(int queue)
{
    return model.clocks[queue % CLOCKS].now;
}

static entry *find(int queue, int id)
{
    for (entry *at = model.list; at < model.list + model.count; at++)
        if (at->queue == queue && at->id == id) return at;
    return NULL;
}

static void drop(int queue, int id)
{
    entry *at = find(queue, id);
    if (at) memmove(at, at + 1, (size_t)(model.list + --model.count - at) * sizeof *at);
}

static void insert(entry added)
{
    entry *at = model.list + model.count++;
    for (; at > model.list &&
           (at[-1].due != added.due ? at[-1].due > added.due : at[-1].order > added.order);
         at--)
        *at = at[-1];
    *at = added;
}

static void arm(int queue, int id, tkw_time due, bool is_repeat)
{
    insert((entry){queue, id, 0, due, model.orders++, model.begun[queue] && !is_repeat});
}

static void set_pause(int queue, int id, int reason, bool paused)
{
    const entry *found = find(queue, id);
    if (!found || !(found->pauses & reason) == !paused) return;
    entry moved = *found;
    drop(queue, id);
    if (!moved.pauses) moved.due -= now_of(queue);
    moved.pauses ^= reason;
    if (!moved.pauses) moved.due += now_of(queue);
    moved.held = model.begun[queue];
    insert(moved);
}

static const entry *next_to_fire(int queue)
{
    for (const entry *at = model.list; at < model.list + model.count; at++)
        if (at->queue == queue && !at->pauses && !at->held && at->due <= now_of(queue)) return at;
    return NULL;
}

static tkw_time time_left(const entry *found)
{
    if (!found) return TKW_NEVER;
    const tkw_time left = found->pauses ? found->due : found->due - now_of(found->queue);
    return left > 0 ? left : 0;
}

static tkw_time until_due(void)
{
    tkw_time until = TKW_NEVER;
    for (const entry *at = model.list; at < model.list + model.count; at++) {
        const model_clock *clock = &model.clocks[at->queue % CLOCKS];
        const tkw_time left = time_left(at);
        if (at->pauses || clock->paused || (left && !clock->top)) continue;
        if (at->queue >= CLOCKS && model.systems[at->queue - CLOCKS].disabled) continue;
        const tkw_time step =
            left ? (left * clock->bottom - clock->remainder + clock->top - 1) / clock->top : 0;
        if (step < until) until = step;
    }
    return until;
}

/* The first callback after a step's announcements does this. */
static void advance_clocks(void)
{
    if (model.advanced) return;
    model.advanced = true;
    for (int i = 0; i < CLOCKS; i++) {
        model_clock *clock = &model.clocks[i];
        model.begun[i] = true;
        clock->ticked = !clock->paused;
        if (clock->paused) continue;
        const tkw_time scaled = model.delta * clock->top + clock->remainder;
        clock->now += scaled / clock->bottom;
        clock->remainder = scaled % clock->bottom;
    }
}

static void set_deadline(int clock, int id, tkw_time due, bool is_repeat)
{
    model_system *system = &model.systems[clock];
    const int queue = CLOCKS + clock;
    const entry *old = find(queue, id);
    const bool paused =
        (old && old->pauses & BY_CALL) || (system->awaited == id && system->pause_next);
    drop(queue, id);
    system->asked[id] = true;
    system->overridden |= system->awaited == id;
    if (due == TKW_NEVER) return;
    arm(queue, id, due, is_repeat);
    set_pause(queue, id, BY_CALL, paused);
    set_pause(queue, id, BY_COMPONENT, model.entities[id].frozen);
}

static void end_timer(int id)
{
    drop(model.timers[id].clock, id);
    model.timers[id].alive = false;
}

static void spawn(int id)
{
    const tkw_entity entity = tkw_spawn(world);
    assert_ok(tkw_set(world, entity, Number, {id}));
    model.entities[id].handle = entity;
    model.entities[id].alive = model.spawned = true;
    model.entities[id].frozen = false;
}

static void destroy(int id)
{
    model.entities[id].alive = false;
    for (int clock = 0; clock < CLOCKS; clock++) {
        model_system *system = &model.systems[clock];
        set_deadline(clock, id, TKW_NEVER, false);
        system->asked[id] = false;
        if (system->awaited == id) system->awaited = NONE;
    }
    for (int timer = 0; timer < TIMERS; timer++)
        if (model.timers[timer].alive && model.timers[timer].owner == id) end_timer(timer);
    model.destroying++;
    assert_ok(tkw_destroy(world, model.entities[id].handle));
    model.destroying--;
}

static void toggle_frozen(int id)
{
    const tkw_entity entity = model.entities[id].handle;
    const bool frozen = model.entities[id].frozen = !model.entities[id].frozen;
    assert_ok(frozen ? tkw_add(world, entity, Frozen) : tkw_remove(world, entity, Frozen));
    for (int clock = 0; clock < CLOCKS; clock++)
        set_pause(CLOCKS + clock, id, BY_COMPONENT, frozen);
}

static void restart(int id)
{
    int asks = model.asks;
    for (int clock = 0; clock < CLOCKS; clock++)
        asks += model.systems[clock].asked[id] || model.systems[clock].awaited == id;
    assert_ok(tkw_set(world, model.entities[id].handle, Health, {1}));
    assert_int_equal(model.asks, asks);
}

static void extend(int clock, int id)
{
    const tkw_time extra = below(2) ? random_delay() : -random_delay(), now = now_of(clock);
    assert_ok(
        tkw_deadline_extend(world, model.systems[clock].handle, model.entities[id].handle, extra));
    assert_true(model.systems[clock].asked[id]);
    const entry *found = find(CLOCKS + clock, id);
    if (!found) return;
    const tkw_time due = found->pauses ? now + found->due : found->due;
    const tkw_time earliest = due < now ? due : now;
    set_deadline(clock, id, due + extra > earliest ? due + extra : earliest, false);
}

static void change_entity(int id)
{
    const int clock = below(CLOCKS);
    model_system *system = &model.systems[clock];
    const tkw_entity entity = model.entities[id].handle;
    const tkw_time delay = random_delay();
    const bool paused = !below(3);
    switch (below(10)) {
    case 0: destroy(id); break;
    case 1: toggle_frozen(id); break;
    case 2: restart(id); break;
    case 3:
    case 4: extend(clock, id); break;
    case 5:
        assert_ok(tkw_deadline_cancel(world, system->handle, entity));
        set_deadline(clock, id, TKW_NEVER, false);
        break;
    case 6:
    case 7:
        assert_ok(tkw_deadline_pause(world, system->handle, entity, paused));
        assert_true(system->asked[id] || system->awaited == id);
        if (system->awaited == id) system->pause_next = paused;
        set_pause(CLOCKS + clock, id, BY_CALL, paused);
        break;
    default:
        assert_ok(tkw_deadline_set(world, system->handle, entity, delay));
        set_deadline(clock, id, now_of(clock) + delay, false);
    }
}

static void start(int id)
{
    const int clock = below(CLOCKS), candidate = below(ENTITIES);
    const int owner = below(2) && model.entities[candidate].alive ? candidate : NONE;
    const tkw_time delay = random_delay(), period = below(2) ? random_delay() : 0;
    model.timers[id].handle =
        start_timer(.callback = "fire", .clock = clock_names[clock], .delay = delay,
                    .repeat = period > 0, .period = period, .payload = &(Number){id},
                    .owner = owner == NONE ? NO_ENTITY : model.entities[owner].handle);
    model.timers[id].alive = true;
    model.timers[id].clock = clock;
    model.timers[id].owner = owner;
    model.timers[id].period = period;
    arm(clock, id, now_of(clock) + delay, false);
}

static void change_timer(int id)
{
    const bool paused = !below(3);
    if (below(2)) {
        assert_ok(tkw_timer_cancel(world, model.timers[id].handle));
        end_timer(id);
        return;
    }
    assert_ok(tkw_timer_pause(world, model.timers[id].handle, paused));
    set_pause(model.timers[id].clock, id, BY_CALL, paused);
}

static void change_clock(int index)
{
    static const int scales[][2] = {{1, 1}, {1, 3}, {5, 7}, {7, 2}, {2, 1}, {1, 2}, {0, 1}};
    model_clock *clock = &model.clocks[index];
    model.systems[index].disabled = !below(6);
    assert_ok(
        tkw_system_enable(world, model.systems[index].handle, !model.systems[index].disabled));
    if (index == REAL) return;

    clock->paused = !below(6);
    assert_ok(tkw_clock_pause(world, clock_names[index], clock->paused));
    const int *scale = scales[below(LENGTH(scales))];
    assert_ok(tkw_clock_set_scale(world, clock_names[index], (double)scale[0] / scale[1]));
    clock->remainder = clock->remainder * scale[1] / clock->bottom;
    clock->top = scale[0];
    clock->bottom = scale[1];
}

/* Half of the operations from a callback are on its own entity or timer. */
static void operate(int own_entity, int own_timer)
{
    if (model.depth == MAX_DEPTH) return;
    model.depth++;
    for (int left = below(3); left > 0; left--) {
        const int entity = own_entity != NONE && below(2) ? own_entity : below(ENTITIES);
        const int timer = own_timer != NONE && below(2) ? own_timer : below(TIMERS);
        const int kind = below(20);
        if (kind == 0)
            change_clock(below(CLOCKS));
        else if (kind < 7)
            (model.timers[timer].alive ? change_timer : start)(timer);
        else
            (model.entities[entity].alive ? change_entity : spawn)(entity);
    }
    if (!model.spawned && !model.destroying) assert_int_equal(tkw_until_due(world), until_due());
    model.depth--;
}

static void take_firing(int queue, int id, const tkw_ctx *ctx)
{
    const entry *next = next_to_fire(queue);
    assert_true(next && next->id == id && next->due == ctx->due);
    assert_true(model.clocks[queue % CLOCKS].ticked);
    assert_int_equal(ctx->now, now_of(queue));
    assert_int_equal(ctx->late, ctx->now - ctx->due);
    drop(queue, id);
    model.firings++;
}

static void fire(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    const int id = ((const Number *)payload)->value, clock = model.timers[id].clock;
    const int owner_id = model.timers[id].owner;
    assert_same(owner, owner_id == NONE ? NO_ENTITY : model.entities[owner_id].handle);
    assert_memory_equal(&timer, &model.timers[id].handle, sizeof timer);
    advance_clocks();
    take_firing(clock, id, ctx);
    if (model.timers[id].period)
        arm(clock, id, ctx->due + model.timers[id].period, true);
    else
        end_timer(id);
    operate(owner_id, id);
}

static int clock_of(const tkw_ctx *ctx)
{
    return (int)((const model_system *)ctx->user - model.systems);
}

static void await(model_system *system, int id)
{
    system->awaited = id;
    system->overridden = system->pause_next = system->last_word = false;
}

static void inserted(tkw_ctx *ctx, tkw_entity entity)
{
    model_system *system = ctx->user;
    const int id = value_of(entity, Number).value;
    await(system, system->asked[id] ? NONE : id);
    operate(id, NONE);
    if (system->overridden) await(system, NONE);
    system->last_word = system->awaited != NONE;
}

static void removed(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
    if (model.destroying) operate(NONE, NONE);
}

static tkw_time delay(tkw_ctx *ctx, tkw_entity entity)
{
    model_system *system = ctx->user;
    const tkw_time span = random_delay();
    model.asks++;
    set_deadline(clock_of(ctx), value_of(entity, Number).value, now_of(clock_of(ctx)) + span,
                 false);
    if (system->last_word) await(system, NONE);
    return span;
}

static void begin(tkw_ctx *ctx)
{
    assert_false(model.systems[clock_of(ctx)].disabled);
    assert_non_null(next_to_fire(CLOCKS + clock_of(ctx)));
    model.begun[CLOCKS + clock_of(ctx)] = true;
}

static tkw_time expired(tkw_ctx *ctx, tkw_entity entity)
{
    model_system *system = ctx->user;
    const int id = value_of(entity, Number).value;
    take_firing(CLOCKS + clock_of(ctx), id, ctx);
    await(system, id);
    operate(id, NONE);
    const tkw_time span = below(4) ? random_delay() : TKW_NEVER;
    if (!system->overridden && span != TKW_NEVER)
        set_deadline(clock_of(ctx), id, span ? ctx->due + span : ctx->now, span > 0);
    await(system, NONE);
    return span;
}

/* Runs before the first delayed system and after each: nothing that was due may be left. */
static void checkpoint(tkw_ctx *ctx)
{
    advance_clocks();
    for (int clock = 0; !ctx->user && clock < CLOCKS; clock++)
        assert_false(model.clocks[clock].ticked && next_to_fire(clock));
    if (ctx->user) {
        const int clock = clock_of(ctx), queue = CLOCKS + clock;
        const bool ran = model.begun[queue] || !model.systems[clock].disabled;
        assert_false(ran && model.clocks[clock].ticked && next_to_fire(queue));
    }
    operate(NONE, NONE);
}

static void compare(void)
{
    for (int clock = 0; clock < CLOCKS; clock++) {
        const tkw_system system = model.systems[clock].handle;
        assert_int_equal(tkw_clock_now(world, clock_names[clock]), now_of(clock));
        for (int id = 0; id < ENTITIES; id++) {
            const tkw_entity entity = model.entities[id].handle;
            const entry *found = find(CLOCKS + clock, id);
            assert_int_equal(model.systems[clock].asked[id], model.entities[id].alive);
            assert_int_equal(tkw_deadline_left(world, system, entity), time_left(found));
            assert_int_equal(tkw_deadline_paused(world, system, entity), found && found->pauses);
        }
    }
    for (int id = 0; id < TIMERS; id++) {
        const entry *found = find(model.timers[id].clock, id);
        assert_int_equal(tkw_timer_left(world, model.timers[id].handle), time_left(found));
        assert_int_equal(tkw_timer_paused(world, model.timers[id].handle), found && found->pauses);
    }
    assert_int_equal(tkw_until_due(world), until_due());
}

static void step(tkw_time delta)
{
    model.delta = delta;
    model.advanced = false;
    assert_ok(tkw_step(world, delta));
    model.spawned = false;
    memset(model.begun, 0, sizeof model.begun);
    for (int i = 0; i < model.count; i++)
        model.list[i].held = false;
    compare();
}

static void open_model(uint32_t seed)
{
    reopen_world();
    memset(&model, 0, sizeof model);
    model.seed = seed << 24;
    add_callback(.name = "fire", .fire = fire, .payload = TKW_TYPE_OF(Number));
    add_system(.clock = TKW_CLOCK_REAL, .update = checkpoint);
    for (int i = 0; i < CLOCKS; i++) {
        if (i > REAL) assert_ok(tkw_clock_add(world, clock_names[i]));
        model_system *system = &model.systems[i];
        model.clocks[i].top = model.clocks[i].bottom = 1;
        system->awaited = NONE;
        system->handle =
            add_system(.query.all = TKW_TYPES(Number), .clock = clock_names[i], .user = system,
                       .paused_by = TKW_TYPES(Frozen), .restarted_by = TKW_TYPES(Health),
                       .inserted = inserted, .removed = removed, .begin = begin, .delay = delay,
                       .expired = expired);
        add_system(.clock = TKW_CLOCK_REAL, .user = system, .update = checkpoint);
    }
}

/* Often exactly to the next thing due or just short of it, and now and then a year or so. */
static tkw_time random_delta(void)
{
    const tkw_time until = until_due(), day = 24 * TKW_HOUR;
    if (until > 0 && until < 30 * day && below(2)) return until - below(2);
    return below(100) ? random_span(48) : below(700) * day;
}

TEST(random_operations_agree_with_a_sorted_list)
{
    for (uint32_t seed = 1; seed <= 30; seed++) {
        open_model(seed);
        for (int i = 0; i < 500; i++) {
            operate(NONE, NONE);
            if (model.spawned) assert_int_equal(tkw_until_due(world), 0);
            step(random_delta());
        }
        assert_true(model.firings > 500);
    }
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
