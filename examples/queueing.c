/* A year at a counter with one clerk, as a discrete-event simulation. Customers come at random,
 * every two minutes on average, and each takes from 0 to 3 minutes: an M/G/1 queue, whose mean wait
 * is known. The simulation uses only integers, so every platform gets the same year. */
#include <stdio.h>
#include <tickwork/tickwork.h>

#define MEAN_GAP (2 * TKW_MINUTE)
#define LONGEST_SERVICE (3 * TKW_MINUTE)
#define YEAR (365 * (24 * TKW_HOUR))

typedef struct {
    tkw_time arrived;
    tkw_entity behind;
} Customer;
TKW_COMPONENT(Customer, TKW_FIELDS(Customer, TKW_TIME(arrived), behind));
TKW_TAG(AtCounter);

typedef struct {
    uint64_t random;
    tkw_entity last; /* in the line */
    int64_t served;
    tkw_time waited, busy;
} Shop;
TKW_COMPONENT(Shop, TKW_FIELDS(Shop, random, last, served, TKW_TIME(waited), TKW_TIME(busy)));

enum { RANDOM_RANGE = 1 << 24 };

static int64_t uniform(Shop *shop)
{
    shop->random = shop->random * UINT64_C(6364136223846793005) + 1;
    return (int64_t)(shop->random >> 40);
}

/* Von Neumann's method, which needs no logarithm: a draw is kept if it begins a falling run of odd
 * length, and each one that is not adds a whole mean. */
static tkw_time exponential(Shop *shop, tkw_time mean)
{
    for (tkw_time whole = 0;; whole += mean) {
        const int64_t first = uniform(shop);
        bool odd = true;
        for (int64_t last = first, next; (next = uniform(shop)) < last; last = next)
            odd = !odd;
        if (odd) return whole + mean * first / RANDOM_RANGE;
    }
}

/* Each callback's .user is the entity that holds the Shop. */
static Shop *shop_of(const tkw_ctx *ctx)
{
    return tkw_get(ctx->world, *(tkw_entity *)ctx->user, Shop);
}

static tkw_time next_arrival(tkw_ctx *ctx, tkw_entity door)
{
    (void)door;
    return exponential(shop_of(ctx), MEAN_GAP);
}

static tkw_time arrive(tkw_ctx *ctx, tkw_entity door)
{
    Shop *shop = shop_of(ctx);
    const tkw_entity customer = tkw_spawn(ctx->world);
    tkw_set(ctx->world, customer, Customer, {.arrived = ctx->now});
    Customer *last = tkw_get(ctx->world, shop->last, Customer);
    if (last)
        last->behind = customer;
    else
        tkw_add(ctx->world, customer, AtCounter);
    shop->last = customer;
    return next_arrival(ctx, door);
}

static tkw_time serve(tkw_ctx *ctx, tkw_entity customer)
{
    Shop *shop = shop_of(ctx);
    const tkw_time service = LONGEST_SERVICE * uniform(shop) / RANDOM_RANGE;
    shop->served++;
    shop->waited += ctx->now - tkw_get(ctx->world, customer, Customer)->arrived;
    shop->busy += service;
    return service;
}

static tkw_time leave(tkw_ctx *ctx, tkw_entity customer)
{
    const tkw_entity next = tkw_peek(ctx->world, customer, Customer)->behind;
    if (tkw_alive(ctx->world, next)) tkw_add(ctx->world, next, AtCounter);
    tkw_destroy(ctx->world, customer);
    return TKW_NEVER;
}

static void report(const Shop *shop)
{
    const double gap = tkw_to_seconds(MEAN_GAP), longest = tkw_to_seconds(LONGEST_SERVICE);
    const double load = longest / 2 / gap;
    const double wait = longest * longest / 3 / gap / (2 * (1 - load)); /* Pollaczek-Khinchine */

    printf("               simulated   theory\n");
    printf("customers       %8ld %8ld\n", (long)shop->served, (long)(YEAR / MEAN_GAP));
    printf("clerk busy, %%   %8.1f %8.1f\n", 100 * (double)shop->busy / (double)YEAR, 100 * load);
    printf("mean wait, s    %8.1f %8.1f\n", tkw_to_seconds(shop->waited / shop->served), wait);
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    tkw_entity shop = tkw_spawn(world);
    tkw_set(world, shop, Shop, {.random = 1});

    const tkw_system_desc door = {
        .name = "door",
        .query.all = TKW_TYPES(Shop),
        .user = &shop,
        .delay = next_arrival,
        .expired = arrive,
    };
    const tkw_system_desc counter = {
        .name = "counter",
        .query.all = TKW_TYPES(Customer, AtCounter),
        .user = &shop,
        .delay = serve,
        .expired = leave,
    };
    tkw_system_add(world, &door);
    tkw_system_add(world, &counter);

    const tkw_status status = tkw_fast_forward(world, YEAR);
    if (status == TKW_OK) report(tkw_get(world, shop, Shop));
    tkw_world_free(world);
    return status != TKW_OK;
}
