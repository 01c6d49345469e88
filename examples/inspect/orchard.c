/* A world to try the inspector on. `orchard --inspect` prints a URL, and runs until it is killed.
 *
 * Fruit ripens on a deadline and falls, a timer brings gusts, and a picker walks by an action list.
 * It draws its own picture, so it needs no renderer; a world with tickwork-2d's needs no .draw or
 * .pick.
 */
#include <stdio.h>
#include <string.h>
#include <tickwork/inspect.h>
#include <tickwork/tickwork.h>

enum { WIDTH = 640, HEIGHT = 280, GROUND = 240, TREES = 3 };

typedef enum { GREEN, RIPE, FALLEN } Ripeness;

typedef struct {
    float x, y, radius;
} Body;

typedef struct {
    Ripeness ripeness;
    tkw_time ripens_in;
} Fruit;

typedef struct {
    float vx, vy;
} Falling;

typedef struct {
    int32_t picked;
    float reach;
    tkw_entity favourite;
} Picker;

TKW_DESCRIBE_ENUM(Ripeness, GREEN, RIPE, FALLEN);
TKW_COMPONENT(Body, TKW_FIELDS(Body, x, y, radius));
TKW_COMPONENT(Fruit, TKW_FIELDS(Fruit, TKW_ENUM(ripeness, Ripeness), TKW_TIME(ripens_in)));
TKW_COMPONENT(Falling, TKW_FIELDS(Falling, vx, vy));
TKW_COMPONENT(Picker, TKW_FIELDS(Picker, picked, reach, TKW_LINK(favourite, CLEAR)));
TKW_TAG(Tree);

static float between(tkw_world *world, float low, float high)
{
    return low + (high - low) * tkw_random_float(tkw_world_rng(world));
}

static void grow(tkw_ctx *ctx, tkw_entity tree)
{
    tkw_world *world = ctx->world;
    const Body *crown = tkw_peek(world, tree, Body);
    if (tkw_child_count(world, tree) >= 12) return;
    const float dx = between(world, -0.65F, 0.65F), dy = between(world, -0.65F, 0.65F);
    const tkw_entity fruit = tkw_spawn(world);
    tkw_set(world, fruit, Body, {crown->x + dx * crown->radius, crown->y + dy * crown->radius, 6});
    tkw_set(world, fruit, Fruit, {GREEN, tkw_seconds((double)between(world, 1, 6))});
    tkw_attach(world, fruit, tree);
}

static tkw_time until_ripe(tkw_ctx *ctx, tkw_entity e)
{
    return tkw_get(ctx->world, e, Fruit)->ripens_in;
}

static tkw_time ripen(tkw_ctx *ctx, tkw_entity e)
{
    Fruit *fruit = tkw_get(ctx->world, e, Fruit);
    if (fruit->ripeness == FALLEN) {
        tkw_destroy(ctx->world, e);
        return TKW_NEVER;
    }
    fruit->ripeness = fruit->ripeness == GREEN ? RIPE : FALLEN;
    if (fruit->ripeness == FALLEN) tkw_add(ctx->world, e, Falling);
    return 3 * TKW_SECOND;
}

static void fall(tkw_batch *batch)
{
    Body *body = tkw_write(batch, Body);
    Falling *falling = tkw_write(batch, Falling);
    bool landed[TKW_MAX_BATCH];
    for (int i = 0; i < batch->count; i++) {
        falling[i].vy += 300 * batch->dt;
        body[i].x += falling[i].vx * batch->dt;
        body[i].y += falling[i].vy * batch->dt;
        landed[i] = body[i].y >= GROUND;
    }
    tkw_batch_remove(batch, Falling, landed);
}

static void gust(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)timer, (void)owner, (void)payload;
    const tkw_query falling = {.all = TKW_TYPES(Falling)};
    for (tkw_batch_iter it = tkw_batches(ctx->world, &falling); tkw_next_batch(&it);) {
        Falling *fruit = tkw_write(&it.batch, Falling);
        for (int i = 0; i < it.batch.count; i++)
            fruit[i].vx += 60;
    }
}

static void pick(tkw_ctx *ctx, tkw_entity e)
{
    Picker *picker = tkw_get(ctx->world, e, Picker);
    const float x = tkw_peek(ctx->world, e, Body)->x;
    const tkw_query lying = {.all = TKW_TYPES(Fruit, Body), .none = TKW_TYPES(Falling)};
    for (tkw_iter it = tkw_iterate(ctx->world, &lying); tkw_next(&it);) {
        const Body *at = tkw_peek(ctx->world, it.entity, Body);
        if (at->y < GROUND || at->x < x - picker->reach || at->x > x + picker->reach) continue;
        tkw_destroy(ctx->world, it.entity);
        picker->picked++;
    }
}

static void plant(tkw_world *world)
{
    static const char *const names[TREES] = {"apple tree", "pear tree", "plum tree"};
    for (int i = 0; i < TREES; i++) {
        const tkw_entity tree = tkw_spawn(world);
        tkw_set_name(world, tree, names[i]);
        tkw_set(world, tree, Body, {130 + 190 * (float)i, 110 - 14 * (float)(i % 2), 72});
        tkw_add(world, tree, Tree);
    }
    const tkw_entity picker = tkw_spawn(world);
    tkw_set_name(world, picker, "picker");
    tkw_set(world, picker, Body, {40, GROUND - 8, 15});
    tkw_set(world, picker, Picker, {.reach = 20, .favourite = tkw_named(world, "pear tree")});
    tkw_act(world, picker,
            TKW_REPEAT(TKW_FOREVER, TKW_TWEEN_TO(Body, x, 600, 3 * TKW_SECOND, .label = "walk out"),
                       TKW_WAIT(TKW_SECOND),
                       TKW_TWEEN_TO(Body, x, 40, 2 * TKW_SECOND, .label = "walk back")));
    tkw_act(
        world, picker,
        TKW_ACTION_WITH(TKW_REPEAT(TKW_FOREVER, TKW_WAIT(2 * TKW_SECOND),
                                   TKW_TWEEN(Body, radius, 19, 15, TKW_SECOND, .label = "sigh")),
                        .lanes = 2));
}

static void add_systems(tkw_world *world)
{
    const tkw_system_desc systems[] = {
        {"grow", .query.all = TKW_TYPES(Tree, Body), .interval = TKW_SECOND * 3 / 4, .each = grow},
        {"ripen", .query.all = TKW_TYPES(Fruit), .delay = until_ripe, .expired = ripen},
        {"fall", .writes = TKW_TYPES(Body, Falling), .batch = fall},
        {"pick", .query.all = TKW_TYPES(Picker, Body), .each = pick, .phase = TKW_PHASE_LATE}};
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++)
        tkw_system_add(world, &systems[i]);
    tkw_timer_register(world, &(tkw_timer_callback){.name = "gust", .fire = gust});
    tkw_timer_start(world, &(tkw_timer_desc){"gust", .delay = 4 * TKW_SECOND, .repeat = true});
}

static uint32_t pixels[HEIGHT][WIDTH];

static void paint(const Body *body, bool with_trunk, uint32_t colour)
{
    for (int y = 0; y < HEIGHT; y++) {
        const float dy = (float)y - body->y;
        if (dy < -body->radius || (dy > body->radius && !with_trunk)) continue;
        for (int x = 0; x < WIDTH; x++) {
            const float dx = (float)x - body->x;
            if (dx * dx + dy * dy < body->radius * body->radius)
                pixels[y][x] = colour;
            else if (with_trunk && dx * dx < 64 && dy > 0 && y < GROUND + 4)
                pixels[y][x] = 0xff6b4a35;
        }
    }
}

static tkw_picture draw(tkw_world *world, void *user)
{
    (void)user;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            pixels[y][x] = y < GROUND ? 0xff1d2b45 : 0xff24402f;
    const tkw_query trees = {.all = TKW_TYPES(Body, Tree)};
    const tkw_query others = {.all = TKW_TYPES(Body), .none = TKW_TYPES(Tree)};
    for (tkw_iter it = tkw_iterate(world, &trees); tkw_next(&it);)
        paint(tkw_get(world, it.entity, Body), true, 0xff2f7350);
    for (tkw_iter it = tkw_iterate(world, &others); tkw_next(&it);) {
        const Fruit *fruit = tkw_peek(world, it.entity, Fruit);
        const uint32_t ripe = fruit && fruit->ripeness != GREEN ? 0xfff2654b : 0xffb5d96a;
        paint(tkw_get(world, it.entity, Body), false, fruit ? ripe : 0xffffe0a8);
    }
    return (tkw_picture){pixels[0], WIDTH, HEIGHT};
}

/* The smallest body at a point of the picture, so that a fruit wins over its tree. */
static tkw_entity body_at(tkw_world *world, float x, float y, void *user)
{
    (void)user;
    tkw_entity found = {0, 0};
    float smallest = WIDTH;
    for (tkw_iter it = tkw_iterate(world, &(tkw_query){.all = TKW_TYPES(Body)}); tkw_next(&it);) {
        const Body *body = tkw_peek(world, it.entity, Body);
        const float dx = x - body->x, dy = y - body->y;
        if (dx * dx + dy * dy > body->radius * body->radius || body->radius > smallest) continue;
        found = it.entity;
        smallest = body->radius;
    }
    return found;
}

int main(int argc, char **argv)
{
    tkw_world *world = tkw_world_new(NULL);
    if (!world) return 1;
    add_systems(world);
    plant(world);

    tkw_status status = TKW_OK;
    if (argc > 1 && strcmp(argv[1], "--inspect") == 0) {
        const tkw_inspect_desc desc = {.draw = draw, .pick = body_at};
        const bool started = tkw_inspect(world, &desc, NULL);
        status = started ? tkw_run(world, NULL) : TKW_ERROR_FILE;
    } else {
        for (int step = 0; step < 1800 && !status; step++)
            status = tkw_step(world, TKW_SECOND / 60);
        printf("%d picked in half a minute. To watch, run this with --inspect.\n",
               (int)tkw_find(world, Picker, "picker")->picked);
    }
    tkw_world_free(world);
    return status != TKW_OK;
}
