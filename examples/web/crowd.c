/* A crowd that wanders between four meeting places, as a WebAssembly module. crowd.js draws it, and
 * calls the functions that are marked EXPORT. */
#include <tickwork/tickwork.h>

#ifdef __wasm__
#define EXPORT(name) __attribute__((export_name(#name))) name
#else
#define EXPORT(name) name
#endif

enum { PEOPLE = 4000, PLACES = 4, STEPS_KEPT = 600 };

typedef struct {
    float x, y;
} Position;
TKW_COMPONENT(Position, TKW_FIELDS(Position, x, y));

typedef struct {
    float x, y, speed;
    int32_t place;
} Goal;
TKW_COMPONENT(Goal, TKW_FIELDS(Goal, x, y, speed, place));

static tkw_world *world;

static void walk(tkw_batch *batch)
{
    Position *at = tkw_write(batch, Position);
    const Goal *goal = tkw_read(batch, Goal);
    for (int i = 0; i < batch->count; i++) {
        const float dx = goal[i].x - at[i].x, dy = goal[i].y - at[i].y;
        const float share = goal[i].speed * batch->dt / (float)tkw_sqrt(dx * dx + dy * dy + 100);
        at[i].x += dx * share;
        at[i].y += dy * share;
    }
}

static float random_up_to(float most)
{
    return most * tkw_random_float(tkw_world_rng(world));
}

static Goal choose_goal(void)
{
    static const Position places[PLACES] = {{150, 130}, {790, 120}, {700, 420}, {260, 410}};
    const int32_t place = (int32_t)tkw_random_below(tkw_world_rng(world), PLACES);
    const float angle = random_up_to(2 * (float)TKW_PI), radius = random_up_to(90);
    return (Goal){places[place].x + radius * (float)tkw_cos(angle),
                  places[place].y + radius * (float)tkw_sin(angle), 90 + random_up_to(90), place};
}

static tkw_time patience(tkw_ctx *ctx, tkw_entity person)
{
    (void)ctx, (void)person;
    return tkw_seconds(2 + random_up_to(10));
}

static tkw_time move_on(tkw_ctx *ctx, tkw_entity person)
{
    tkw_set(world, person, Goal, choose_goal());
    return patience(ctx, person);
}

tkw_status EXPORT(start)(void);
tkw_status EXPORT(step)(void);
tkw_status EXPORT(seek)(int to);
int EXPORT(now)(void);
int EXPORT(earliest)(void);
int EXPORT(latest)(void);
uint64_t EXPORT(hash)(void);
int EXPORT(count)(void);
const float *EXPORT(dots)(void);

tkw_status start(void)
{
    world = tkw_world_new(NULL);
    if (!world) return TKW_ERROR_MEMORY;
    tkw_system_add(world, &(tkw_system_desc){.name = "walk",
                                             .reads = TKW_TYPES(Goal),
                                             .writes = TKW_TYPES(Position),
                                             .batch = walk});
    tkw_system_add(world, &(tkw_system_desc){.name = "move on",
                                             .writes = TKW_TYPES(Goal),
                                             .delay = patience,
                                             .expired = move_on});
    for (int i = 0; i < PEOPLE; i++) {
        const tkw_entity person = tkw_spawn(world);
        const float x = random_up_to(960), y = random_up_to(540);
        tkw_set(world, person, Position, {x, y});
        tkw_set(world, person, Goal, choose_goal());
    }
    tkw_history_keep(world, STEPS_KEPT);
    return tkw_last_failure(world);
}

tkw_status step(void)
{
    return tkw_step(world, TKW_SECOND / 60);
}

/* Goes to the end of any step from earliest() to latest(). */
tkw_status seek(int to)
{
    return tkw_rewind(world, now() - to);
}

int now(void)
{
    return (int)tkw_steps(world);
}

int earliest(void)
{
    return now() - tkw_history_get(world).back;
}

int latest(void)
{
    return now() + tkw_history_get(world).ahead;
}

uint64_t hash(void)
{
    return tkw_hash(world);
}

int count(void)
{
    return PEOPLE;
}

/* For each person: x, y and the place that they are bound for. */
const float *dots(void)
{
    static float all[3 * PEOPLE];
    float *dot = all;
    const tkw_query people = {.all = TKW_TYPES(Position, Goal)};
    for (tkw_batch_iter it = tkw_batches(world, &people); tkw_next_batch(&it);) {
        const Position *at = tkw_read(&it.batch, Position);
        const Goal *goal = tkw_read(&it.batch, Goal);
        for (int i = 0; i < it.batch.count; i++) {
            *dot++ = at[i].x;
            *dot++ = at[i].y;
            *dot++ = (float)goal[i].place;
        }
    }
    return all;
}
