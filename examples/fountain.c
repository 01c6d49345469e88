/* A fountain of a million particles on all cores. Each flies until its deadline, and is then
 * replaced by a new one at the nozzle.
 *
 *     fountain [--count N] [--threads N] [--steps N]
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <tickwork/tickwork.h>

typedef struct {
    float x, y; /* metres; y points down */
} Position;

typedef struct {
    float x, y;
} Velocity;

typedef struct {
    float x, y;
} Acceleration;

typedef struct {
    float pull, terminal_speed;
} Gravity;

typedef struct {
    tkw_time span;
} Lifetime;

/* The few particles that have one are logged. */
typedef struct {
    char name[12];
} Label;

/* The expiry system's state. The world keeps it, so it counts towards the hash. */
typedef struct {
    uint64_t seed, respawns;
} Nozzle;

TKW_COMPONENT(Position, TKW_FIELDS(Position, x, y));
TKW_COMPONENT(Velocity, TKW_FIELDS(Velocity, x, y));
TKW_COMPONENT(Acceleration, TKW_FIELDS(Acceleration, x, y));
TKW_COMPONENT(Gravity, TKW_FIELDS(Gravity, pull, terminal_speed),
              TKW_DEFAULTS(Gravity, {9.8F, 12}));
TKW_COMPONENT(Lifetime, TKW_FIELDS(Lifetime, TKW_TIME(span)));
TKW_COMPONENT(Label, TKW_FIELDS(Label, name));
TKW_DESCRIBE(Nozzle, TKW_FIELDS(Nozzle, seed, respawns));

#define STEP (TKW_SECOND / 60)

static float random_between(Nozzle *nozzle, float low, float high)
{
    nozzle->seed = nozzle->seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (float)(nozzle->seed >> 40) / (float)(1 << 24);
}

static tkw_entity launch(tkw_world *world, Nozzle *nozzle)
{
    const float sideways = random_between(nozzle, -3, 3);
    const float upward = random_between(nozzle, 18, 24);
    const float wind = random_between(nozzle, 0, 1);
    const tkw_entity particle = tkw_spawn(world);
    tkw_add(world, particle, Position);
    tkw_set(world, particle, Velocity, {sideways, -upward});
    tkw_set(world, particle, Acceleration, {wind, 0});
    tkw_add(world, particle, Gravity);
    tkw_set(world, particle, Lifetime, {tkw_seconds(random_between(nozzle, 1, 5))});
    return particle;
}

/* With `restrict`, gcc and clang both vectorise this. */
static void fly(Position *restrict p, Velocity *restrict v, const Acceleration *restrict a,
                const Gravity *restrict g, int count, float dt)
{
    for (int i = 0; i < count; i++) {
        /* Gravity stops at the terminal speed, and leaves a faster particle alone. */
        const float vx = v[i].x + a[i].x * dt;
        const float pushed = v[i].y + a[i].y * dt;
        const float pulled = pushed + g[i].pull * dt;
        const float limit = pushed > g[i].terminal_speed ? pushed : g[i].terminal_speed;
        const float vy = pulled < limit ? pulled : limit;
        v[i].x = vx;
        v[i].y = vy;
        p[i].x += vx * dt;
        p[i].y += vy * dt;
    }
}

/* A batch system gets a run of particles as plain arrays. */
static void physics(tkw_batch *batch)
{
    fly(tkw_write(batch, Position), tkw_write(batch, Velocity), tkw_read(batch, Acceleration),
        tkw_read(batch, Gravity), batch->count, batch->dt);
}

/* A delayed system: a particle costs nothing here until its deadline. */
static tkw_time lifetime(tkw_ctx *ctx, tkw_entity particle)
{
    return tkw_get(ctx->world, particle, Lifetime)->span;
}

static tkw_time respawn(tkw_ctx *ctx, tkw_entity particle)
{
    Nozzle *nozzle = ctx->state;
    const tkw_entity successor = launch(ctx->world, nozzle);
    const Label *label = tkw_peek(ctx->world, particle, Label);
    if (label) tkw_set(ctx->world, successor, Label, *label);
    tkw_destroy(ctx->world, particle);
    nozzle->respawns++;
    return TKW_NEVER;
}

static void fill_fountain(tkw_ctx *ctx)
{
    const long count = *(const long *)ctx->user;
    for (long i = 0; i < count; i++) {
        const tkw_entity particle = launch(ctx->world, ctx->state);
        if (i == 0) tkw_set(ctx->world, particle, Label, {"first"});
    }
}

static void report_respawns(tkw_ctx *ctx)
{
    printf("%llu particles expired and were respawned.\n",
           (unsigned long long)((const Nozzle *)ctx->state)->respawns);
}

/* A system that goes entity by entity, once a second. */
static void log_position(tkw_ctx *ctx, tkw_entity particle)
{
    const Position *p = tkw_peek(ctx->world, particle, Position);
    printf("%5.1f s  \"%s\" is at (%5.1f, %5.1f)\n", tkw_to_seconds(ctx->now),
           tkw_get(ctx->world, particle, Label)->name, (double)p->x, (double)p->y);
}

static double wall_seconds(void)
{
#ifdef _WIN32
    return (double)clock() / CLOCKS_PER_SEC; /* wall time there, and MinGW has no timespec_get */
#else
    struct timespec now;
    return timespec_get(&now, TIME_UTC) ? (double)now.tv_sec + (double)now.tv_nsec / 1e9 : 0;
#endif
}

/* A system with no entities. Wall time is not simulation state, so it goes in .user. */
static void report_frame_rate(tkw_ctx *ctx)
{
    double *last = ctx->user;
    const double now = wall_seconds();
    printf("%5.1f s  %.0f steps a second\n", tkw_to_seconds(ctx->now),
           (double)ctx->delta / (double)TKW_SECOND * 60 / (now - *last));
    *last = now;
}

typedef struct {
    long count, threads, steps;
} Options;

static bool parse_number(const char *text, long most, long *number)
{
    char *end;
    errno = 0;
    *number = strtol(text ? text : "", &end, 10);
    return !errno && !*end && *number >= 1 && *number <= most;
}

static bool parse_options(char **words, Options *options)
{
    for (; *words; words += 2) {
        const bool threads = strcmp(*words, "--threads") == 0;
        long *number = threads ? &options->threads : NULL;
        if (strcmp(*words, "--count") == 0) number = &options->count;
        if (strcmp(*words, "--steps") == 0) number = &options->steps;
        const long most = threads ? TKW_MAX_THREADS : 1000000000;
        if (number && parse_number(words[1], most, number)) continue;
        if (number)
            fprintf(stderr, "fountain: %s takes a whole number from 1 to %ld\n", *words, most);
        else
            fprintf(stderr, "fountain: there is no option %s\n", *words);
        return false;
    }
    return true;
}

static void add_systems(tkw_world *world, Options *options, double *last_report)
{
    tkw_system_add(world, &(tkw_system_desc){
                              .name = "physics",
                              .writes = TKW_TYPES(Position, Velocity),
                              .reads = TKW_TYPES(Acceleration, Gravity),
                              .batch = physics,
                          });
    tkw_system_add(world, &(tkw_system_desc){
                              .name = "expiry",
                              .query.all = TKW_TYPES(Lifetime),
                              .state = TKW_TYPE_OF(Nozzle),
                              .user = &options->count,
                              .init = fill_fountain,
                              .delay = lifetime,
                              .expired = respawn,
                              .dispose = report_respawns,
                          });
    tkw_system_add(world, &(tkw_system_desc){
                              .name = "logger",
                              .query.all = TKW_TYPES(Label, Position),
                              .interval = TKW_SECOND,
                              .each = log_position,
                          });
    tkw_system_add(world, &(tkw_system_desc){
                              .name = "frame rate",
                              .user = last_report,
                              .interval = TKW_SECOND,
                              .update = report_frame_rate,
                          });
}

static void print_times(tkw_world *world, double seconds, long steps)
{
    static const char *const names[] = {"physics", "expiry", "logger", "frame rate"};
    printf("\nA step took %.3f ms. By system, summed over threads:\n",
           seconds * 1e3 / (double)steps);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const tkw_profile profile = tkw_system_profile(world, tkw_system_find(world, names[i]));
        printf("  %-10s %8.3f ms a step\n", names[i],
               (double)profile.nanoseconds / 1e6 / (double)steps);
    }
    printf("The world's hash is %016llx, on any number of threads.\n",
           (unsigned long long)tkw_hash(world));
}

int main(int argc, char **argv)
{
    static const char usage[] = "usage: fountain [--count N] [--threads N] [--steps N]\n"
                                "The defaults are 1000000 particles, all cores and 600 steps.\n";
    if (argc > 1 && strcmp(argv[1], "--help") == 0) return fputs(usage, stdout) < 0;
    Options options = {.count = 1000000, .threads = TKW_ALL_CORES, .steps = 600};
    if (!parse_options(argv + 1, &options)) {
        fputs(usage, stderr);
        return 2;
    }

    tkw_world *world = tkw_world_new(&(tkw_world_desc){.threads = (int)options.threads});
    if (!world) return 1;
    double last_report = 0;
    add_systems(world, &options, &last_report);
    printf("A fountain of %zu particles, for %ld steps of 1/60 s.\n", tkw_count(world, NULL),
           options.steps);

    /* A step of no time arms the deadlines, so that this is not in the timings. */
    tkw_status status = tkw_step(world, 0);
    tkw_set_profiling(world, true);
    const double start = last_report = wall_seconds();
    for (long step = 0; step < options.steps && !status; step++)
        status = tkw_step(world, STEP);
    if (!status) print_times(world, wall_seconds() - start, options.steps);
    tkw_world_free(world);
    return status ? 1 : 0;
}
