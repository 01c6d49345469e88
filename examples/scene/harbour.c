/* A week in a harbour, with no frames. Ships queue for berths, cranes unload them, storms stop the
 * work, and the cargo warms up all the while. A second world, on more threads, takes over from a
 * save in mid-week and must end with the same hash. */
#include <stdio.h>
#include <tickwork/scene.h>
#include <tickwork/tickwork.h>

#define WORK_CLOCK "work" /* stands still in a storm */

typedef struct {
    char cargo[16]; /* the prefab of its crates, which are its children */
    int crates;
    tkw_time patience;
    tkw_node turn; /* its place in the queue */
} Ship;
TKW_COMPONENT(Ship, TKW_FIELDS(Ship, cargo, crates, TKW_TIME(patience), TKW_NODE(turn)));

typedef struct {
    int price;
    float degrees, leak;
} Crate;
TKW_COMPONENT(Crate, TKW_FIELDS(Crate, price, degrees, leak));

typedef struct {
    tkw_entity ship;
} Berth;
TKW_COMPONENT(Berth, TKW_FIELDS(Berth, TKW_LINK(ship, CLEAR)));

typedef struct {
    int load; /* crates in one lift */
    float swing;
} Crane;
TKW_COMPONENT(Crane, TKW_FIELDS(Crane, load, TKW_ANGLE(swing)));

typedef struct {
    int served, lost, landed, spoilt, storms, takings;
} Ledger;
TKW_DESCRIBE(Ledger, TKW_FIELDS(Ledger, served, lost, landed, spoilt, storms, takings));

typedef struct {
    int price;
} Sale;
TKW_DESCRIBE(Sale, TKW_FIELDS(Sale, price));

TKW_TAG(Moored);
TKW_TAG(Spoilt);

static Ledger *ledger(tkw_world *world)
{
    return tkw_find(world, Ledger, NULL);
}

static tkw_list queue(tkw_world *world)
{
    return (tkw_list){TKW_KEY(Ship, turn), tkw_named(world, "roads")};
}

static void call_within(tkw_world *world, const char *callback, uint32_t hours)
{
    const tkw_time delay = (1 + tkw_random_below(tkw_world_rng(world), 60 * hours)) * TKW_MINUTE;
    tkw_timer_start(world, &(tkw_timer_desc){.callback = callback, .delay = delay});
}

/* Timers: ships come, and storms come and go. */

static void arrive(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)timer, (void)owner, (void)payload;
    const bool large = tkw_random_below(tkw_world_rng(ctx->world), 3) == 0;
    const tkw_entity ship = tkw_instantiate(ctx->world, large ? "freighter" : "trawler");
    tkw_list_push_back(ctx->world, queue(ctx->world), ship);
    call_within(ctx->world, "arrive", 3);
}

static void turn_weather(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)timer, (void)owner, (void)payload;
    const bool storm = !tkw_clock_paused(ctx->world, WORK_CLOCK);
    tkw_clock_pause(ctx->world, WORK_CLOCK, storm);
    ledger(ctx->world)->storms += storm;
    call_within(ctx->world, "weather", storm ? 12 : 48);
}

/* A ship at anchor waits only so long. Mooring takes it out of the query, and so ends the wait. */

static void stow(tkw_ctx *ctx, tkw_entity e)
{
    const Ship *ship = tkw_peek(ctx->world, e, Ship);
    for (int i = 0; i < ship->crates; i++)
        tkw_attach(ctx->world, tkw_instantiate(ctx->world, ship->cargo), e);
}

static tkw_time patience(tkw_ctx *ctx, tkw_entity ship)
{
    return tkw_get(ctx->world, ship, Ship)->patience;
}

static tkw_time give_up(tkw_ctx *ctx, tkw_entity ship)
{
    ledger(ctx->world)->lost++;
    tkw_destroy(ctx->world, ship); /* with its crates, and the queue closes up */
    return TKW_NEVER;
}

/* A free berth takes the next ship, and its crane works until that has gone. */

static void moor(tkw_ctx *ctx, tkw_entity berth)
{
    tkw_world *world = ctx->world;
    const tkw_entity ship = tkw_first(tkw_list_forward(world, queue(world)));
    if (!tkw_alive(world, ship) || tkw_alive(world, tkw_get(world, berth, Berth)->ship)) return;

    tkw_list_unlink(world, TKW_KEY(Ship, turn), ship);
    tkw_add(world, ship, Moored);
    tkw_set(world, berth, Berth, {ship});

    const tkw_action_desc work =
        TKW_REPEAT(TKW_FOREVER, TKW_TWEEN_TO(Crane, swing, TKW_PI, 8 * TKW_MINUTE),
                   TKW_CALL("lift"), TKW_TWEEN_TO(Crane, swing, 0, 12 * TKW_MINUTE));
    tkw_act(world, ship,
            TKW_ACTION_WITH(work, .target = tkw_first(tkw_children(world, berth)),
                            .clock = WORK_CLOCK));
}

static void lift(tkw_ctx *ctx, tkw_action action, tkw_entity crane)
{
    (void)action;
    tkw_world *world = ctx->world;
    const tkw_entity berth = tkw_parent(world, crane);
    const tkw_entity ship = tkw_peek(world, berth, Berth)->ship;

    int room = tkw_get(world, crane, Crane)->load;
    for (tkw_iter it = tkw_children(world, ship); room > 0 && tkw_next(&it); room--) {
        tkw_send(world, berth, Sale, {tkw_get(world, it.entity, Crate)->price});
        tkw_destroy(world, it.entity);
    }
    if (tkw_child_count(world, ship) == 0) {
        ledger(world)->served++;
        tkw_destroy(world, ship); /* which clears the berth's link, and cancels the work */
    }
}

/* The cargo warms up, on all threads. */

static void warm(tkw_batch *batch)
{
    Crate *crate = tkw_write(batch, Crate);
    const float hours = batch->dt / 3600;
    bool warm[TKW_MAX_BATCH];
    for (int i = 0; i < batch->count; i++) {
        tkw_rng rng = tkw_batch_rng(batch, i);
        const float air = 10 + 20 * tkw_random_float(&rng);
        crate[i].degrees += (air - crate[i].degrees) * crate[i].leak * hours;
        warm[i] = crate[i].degrees > 5;
    }
    tkw_batch_add(batch, Spoilt, warm);
}

static void write_off(tkw_ctx *ctx, tkw_entity crate, const void *value)
{
    (void)value;
    tkw_get(ctx->world, crate, Crate)->price = 0;
}

/* The clerk reads the day's sales from an inbox. */

static void do_books(tkw_ctx *ctx)
{
    Ledger *books = ledger(ctx->world);
    for (Sale sale; tkw_receive(ctx, Sale, &sale, NULL);) {
        books->landed++;
        books->spoilt += sale.price == 0;
        books->takings += sale.price;
    }
    printf("day %d: %2d ships served, %d lost, %zu waiting; %5d crates, %4d spoilt; "
           "%d storms; takings %d\n",
           (int)(ctx->now / (24 * TKW_HOUR)), books->served, books->lost,
           tkw_list_count(ctx->world, queue(ctx->world)), books->landed, books->spoilt,
           books->storms, books->takings);
}

/* The definitions, which a save does not hold. The scene has the prefabs. */
static tkw_world *open_harbour(int threads)
{
    tkw_world *world = tkw_world_new(&(tkw_world_desc){.threads = threads});
    tkw_register(world, Crane);
    tkw_clock_add(world, WORK_CLOCK);
    tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Ledger)});
    tkw_timer_register(world, &(tkw_timer_callback){.name = "arrive", .fire = arrive});
    tkw_timer_register(world, &(tkw_timer_callback){.name = "weather", .fire = turn_weather});
    tkw_action_register(world, &(tkw_action_type){.name = "lift", .start = lift});
    tkw_observer_add(world, &(tkw_observer_desc){.type = TKW_TYPE_OF(Spoilt), .added = write_off});

    tkw_system_add(world, &(tkw_system_desc){.name = "anchorage",
                                             .query.all = TKW_TYPES(Ship),
                                             .query.none = TKW_TYPES(Moored),
                                             .inserted = stow,
                                             .delay = patience,
                                             .expired = give_up});
    tkw_system_add(world, &(tkw_system_desc){.name = "moor",
                                             .query.all = TKW_TYPES(Berth),
                                             .clock = WORK_CLOCK,
                                             .each = moor});
    tkw_system_add(world, &(tkw_system_desc){.name = "warm",
                                             .writes = TKW_TYPES(Crate),
                                             .query.none = TKW_TYPES(Spoilt),
                                             .interval = TKW_HOUR,
                                             .batch = warm});
    tkw_system_add(world, &(tkw_system_desc){.name = "books",
                                             .events = TKW_TYPES(Sale),
                                             .interval = 24 * TKW_HOUR,
                                             .update = do_books});

    if (tkw_scene_load(world, &(tkw_scene_desc){.path = EXAMPLE_DIR "/harbour.json"}, NULL)) {
        tkw_world_free(world);
        return NULL;
    }
    call_within(world, "arrive", 3);
    call_within(world, "weather", 48);
    return world;
}

int main(void)
{
    tkw_world *original = open_harbour(1), *loaded = open_harbour(4);
    if (!original || !loaded) return 1;

    tkw_buffer save = {0};
    tkw_fast_forward(original, 100 * TKW_HOUR);
    tkw_save_with(original, &(tkw_save_desc){.buffer = &save}, NULL);
    puts("saved");
    tkw_fast_forward(original, 68 * TKW_HOUR);

    tkw_load_with(loaded, &(tkw_load_desc){.bytes = save.bytes, .size = save.size}, NULL);
    puts("loaded, on four threads");
    tkw_fast_forward(loaded, 68 * TKW_HOUR);

    const bool same = tkw_hash(original) == tkw_hash(loaded);
    puts(same ? "the hashes are equal" : "the hashes differ");
    tkw_buffer_free(&save);
    tkw_world_free(original);
    tkw_world_free(loaded);
    return !same;
}
