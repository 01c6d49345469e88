/* An epidemic on a map that wraps around, in 4 x 4 regions. People wander, infect those whom they
 * meet, across borders too, and recover on deadlines.
 *
 *     mpirun -n 4 epidemic --people 100000 --steps 200 --seed 1
 *
 * It prints the curve, and then a hash that is the same on any number of ranks and threads.
 * --checkpoint PATH saves the last step, --restart PATH goes on from one up to --steps, and
 * --traffic 1 says what was sent. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tickwork/mpi.h>

enum { ACROSS = 4, REGIONS = ACROSS * ACROSS };

/* A second stands for a day, and there is about one person to a square of the map. */
#define STEP (TKW_SECOND / 4)
#define REACH 1.0F /* of an infection */
#define STRIDE 0.5F
#define CHANCE 0.04F /* that a meeting infects */

typedef struct Position {
    float x, y;
} Position;

/* It is saved, so that a restart can tell that it has the same map. */
typedef struct Census {
    uint64_t people, seed;
} Census;

TKW_COMPONENT(Position, TKW_FIELDS(Position, x, y));
TKW_DESCRIBE(Census, TKW_FIELDS(Census, people, seed));
TKW_TAG(Susceptible);
TKW_TAG(Infectious);
TKW_TAG(Recovered);
TKW_TAG(Exposure); /* an event */

typedef struct Contact {
    Position at; /* from the corner of the grid */
    tkw_entity person;
    int next; /* in the same square, plus one */
} Contact;

typedef struct Model {
    Census census;
    int side; /* of a region, in squares */

    /* The susceptible people in and around one region, by square. It is filled anew for each. */
    int *squares;
    Contact *contacts;
    size_t room;
} Model;

static float wrap(const Model *model, float at)
{
    const float size = (float)(model->side * ACROSS);
    if (at < 0) at += size;
    return at < size ? at : at - size;
}

static int region_at(const Model *model, float x, float y)
{
    return (int)wrap(model, y) / model->side * ACROSS + (int)wrap(model, x) / model->side;
}

static Position corner_of(const Model *model, int region)
{
    const int column = region % ACROSS, row = region / ACROSS;
    return (Position){(float)(column * model->side), (float)(row * model->side)};
}

/* ---- The regions ---- */

static int list_neighbours(int region, int neighbours[TKW_MAX_NEIGHBOURS], void *user)
{
    (void)user;
    int count = 0;
    for (int down = ACROSS - 1; down <= ACROSS + 1; down++)
        for (int right = ACROSS - 1; right <= ACROSS + 1; right++)
            neighbours[count++] =
                (region / ACROSS + down) % ACROSS * ACROSS + (region + right) % ACROSS;
    return count;
}

/* A person who can be infected is seen by each region within reach. */
static void locate(tkw_placement *placement)
{
    const Model *model = placement->user;
    const Position *at = placement->position, corner = corner_of(model, placement->region);
    const float x = at->x - corner.x, y = at->y - corner.y, far = (float)model->side - REACH;
    if (x > REACH && y > REACH && x < far && y < far) return;

    placement->region = region_at(model, at->x, at->y);
    if (!tkw_has(placement->world, placement->entity, Susceptible)) return;
    for (int i = 0; i < 4; i++)
        placement->viewers[placement->viewer_count++] =
            region_at(model, at->x + (i % 2 ? REACH : -REACH), at->y + (i / 2 ? REACH : -REACH));
}

/* ---- Within a region ---- */

static void wander(tkw_batch *batch)
{
    Position *at = tkw_write(batch, Position);
    for (int i = 0; i < batch->count; i++) {
        tkw_rng rng = tkw_batch_rng(batch, i);
        at[i].x = wrap(batch->user, at[i].x + STRIDE * (2 * tkw_random_float(&rng) - 1));
        at[i].y = wrap(batch->user, at[i].y + STRIDE * (2 * tkw_random_float(&rng) - 1));
    }
}

/* The grid has a margin of two squares, for the mirrors. */
static int grid_side(const Model *model)
{
    return model->side + 4;
}

static Position on_grid(const Model *model, Position corner, Position at)
{
    return (Position){wrap(model, at.x - corner.x + 2), wrap(model, at.y - corner.y + 2)};
}

static void fill_grid(Model *model, tkw_world *world, Position corner)
{
    const tkw_query query = {.all = TKW_TYPES(Position, Susceptible), .disabled_too = true};
    const size_t side = (size_t)grid_side(model), needed = tkw_count(world, &query);
    if (needed > model->room) {
        free(model->contacts);
        model->contacts = malloc((model->room = 2 * needed) * sizeof(Contact));
        if (!model->contacts) tkw_mpi_fail("out of memory");
    }
    memset(model->squares, 0, side * side * sizeof(int));
    int count = 0;
    for (tkw_iter iter = tkw_iterate(world, &query); model->contacts && tkw_next(&iter);) {
        const Position at = on_grid(model, corner, *tkw_peek(world, iter.entity, Position));
        int *first = &model->squares[(size_t)at.y * side + (size_t)at.x];
        model->contacts[count] = (Contact){at, iter.entity, *first};
        *first = ++count;
    }
}

static void expose_those_near(const Model *model, tkw_world *world, Position at)
{
    for (int i = 0; i < 9; i++) {
        const int square = ((int)at.y - 1 + i / 3) * grid_side(model) + (int)at.x - 1 + i % 3;
        for (int next = model->squares[square]; next; next = model->contacts[next - 1].next) {
            const Contact *other = &model->contacts[next - 1];
            const float x = other->at.x - at.x, y = other->at.y - at.y;
            if (x * x + y * y < REACH * REACH && tkw_random_float(tkw_world_rng(world)) < CHANCE &&
                tkw_region_send_value(world, other->person, TKW_TYPE_OF(Exposure), NULL))
                tkw_mpi_fail("an exposure could not be sent");
        }
    }
}

/* It runs first, while each person is still where the last exchange saw them. */
static void meet(tkw_ctx *ctx)
{
    Model *model = ctx->user;
    const Position corner = corner_of(model, tkw_region_of(ctx->world));
    const tkw_query infectious = {.all = TKW_TYPES(Position, Infectious)};
    fill_grid(model, ctx->world, corner);
    for (tkw_iter iter = tkw_iterate(ctx->world, &infectious); tkw_next(&iter);)
        expose_those_near(model, ctx->world,
                          on_grid(model, corner, *tkw_peek(ctx->world, iter.entity, Position)));
}

static void catch_it(tkw_ctx *ctx, tkw_entity person, const void *event)
{
    (void)event;
    if (!tkw_has(ctx->world, person, Susceptible)) return;
    tkw_remove(ctx->world, person, Susceptible);
    tkw_add(ctx->world, person, Infectious);
}

/* It is asked once for each illness, as the deadline goes with its person across borders. */
static tkw_time length_of_illness(tkw_ctx *ctx, tkw_entity person)
{
    (void)person;
    return (4 + (tkw_time)tkw_random_below(tkw_world_rng(ctx->world), 7)) * TKW_SECOND;
}

static tkw_time recover(tkw_ctx *ctx, tkw_entity person)
{
    tkw_remove(ctx->world, person, Infectious);
    tkw_add(ctx->world, person, Recovered);
    return TKW_NEVER;
}

static tkw_status set_up(tkw_world *world, int region, void *user)
{
    (void)region;
    const Model *model = user;
    const tkw_system_desc systems[] = {
        {.name = "meet", .update = meet, .user = user},
        {.name = "wander", .writes = TKW_TYPES(Position), .batch = wander, .user = user},
        {.name = "recover",
         .query.all = TKW_TYPES(Infectious),
         .delay = length_of_illness,
         .expired = recover}};
    const tkw_observer_desc exposure = {.type = TKW_TYPE_OF(Exposure), .received = catch_it};
    const tkw_service_desc census = {.type = TKW_TYPE_OF(Census), .value = &model->census};
    bool fine = tkw_observer_add(world, &exposure).id && tkw_service_add(world, &census);
    for (size_t i = 0; fine && i < sizeof systems / sizeof *systems; i++)
        fine = tkw_system_add(world, &systems[i]).id;
    return fine ? tkw_register(world, Recovered) : TKW_ERROR_MEMORY;
}

/* One person in a thousand begins ill. */
static tkw_status populate(tkw_world *world, int region, void *user)
{
    const Model *model = user;
    const Position corner = corner_of(model, region);
    tkw_rng *rng = tkw_world_rng(world);
    tkw_status status = TKW_OK;
    for (uint64_t i = (uint64_t)region; i < model->census.people && !status; i += REGIONS) {
        const float x = corner.x + (float)model->side * tkw_random_float(rng);
        const float y = corner.y + (float)model->side * tkw_random_float(rng);
        const tkw_entity person = tkw_spawn(world);
        status = tkw_set(world, person, Position, {wrap(model, x), wrap(model, y)});
        if (!status)
            status =
                i % 1001 ? tkw_add(world, person, Susceptible) : tkw_add(world, person, Infectious);
    }
    return status;
}

/* ---- The program ---- */

typedef struct Options {
    uint64_t steps, seed, people, threads, traffic;
    const char *checkpoint, *restart;
} Options;

static bool read_number(const char *text, uint64_t least, uint64_t most, uint64_t *number)
{
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && !*end && !errno && *number >= least && *number <= most;
}

static bool read_option(const char *name, const char *text, Options *options)
{
    if (strcmp(name, "--steps") == 0) return read_number(text, 0, 1000000, &options->steps);
    if (strcmp(name, "--seed") == 0) return read_number(text, 0, UINT64_MAX, &options->seed);
    if (strcmp(name, "--people") == 0) return read_number(text, 1, 1000000000, &options->people);
    if (strcmp(name, "--threads") == 0) return read_number(text, 1, 256, &options->threads);
    if (strcmp(name, "--traffic") == 0) return read_number(text, 0, 1, &options->traffic);
    if (strcmp(name, "--checkpoint") == 0) return options->checkpoint = text, true;
    if (strcmp(name, "--restart") == 0) return options->restart = text, true;
    return false;
}

static void count_people(tkw_world *world, int region, double *shares, void *user)
{
    (void)region;
    const Model *model = user;
    if (memcmp(tkw_find(world, Census, NULL), &model->census, sizeof(Census)) != 0)
        tkw_mpi_fail("the checkpoint was made with another --people or --seed");
    shares[0] = (double)tkw_count(world, &(tkw_query){.all = TKW_TYPES(Susceptible)});
    shares[1] = (double)tkw_count(world, &(tkw_query){.all = TKW_TYPES(Infectious)});
    shares[2] = (double)tkw_count(world, &(tkw_query){.all = TKW_TYPES(Recovered)});
}

static void print_curve(tkw_regions *regions)
{
    double people[3];
    tkw_regions_sum(regions, count_people, people, 3);
    if (tkw_mpi_rank()) return;
    printf("%5" PRIu64 " %11.0f %11.0f %11.0f\n", tkw_regions_get(regions).steps, people[0],
           people[1], people[2]);
    (void)fflush(stdout);
}

static void print_traffic(const tkw_regions *regions, tkw_regions_info before)
{
    const tkw_regions_info now = tkw_regions_get(regions);
    const double steps = (double)(now.steps - before.steps);
    if (now.steps == before.steps) return;
    printf("rank 0, in a step: %.1f messages and %.0f bytes to other ranks; %.0f bytes to other "
           "regions, for %.0f people handed over, %.0f mirrors and %.0f events\n",
           (double)(now.messages - before.messages) / steps,
           (double)(now.bytes - before.bytes) / steps,
           (double)(now.region_bytes - before.region_bytes) / steps,
           (double)(now.handed_over - before.handed_over) / steps,
           (double)(now.mirrored - before.mirrored) / steps,
           (double)(now.events - before.events) / steps);
}

static bool play(tkw_regions *regions, const Options *options)
{
    const tkw_regions_info before = tkw_regions_get(regions);
    if (!tkw_mpi_rank()) puts(" step susceptible  infectious   recovered");
    for (print_curve(regions); tkw_regions_get(regions).steps < options->steps;
         print_curve(regions))
        tkw_regions_step(regions, STEP);
    if (options->checkpoint && tkw_regions_checkpoint(regions, options->checkpoint, NULL))
        return false;
    const uint64_t hash = tkw_regions_hash(regions);
    if (!tkw_mpi_rank() && options->traffic) print_traffic(regions, before);
    if (!tkw_mpi_rank()) printf("hash %016" PRIx64 "\n", hash);
    return true;
}

static bool simulate(const Options *options)
{
    Model model = {.census = {options->people, options->seed}, .side = 4};
    while ((uint64_t)model.side * (uint64_t)model.side * REGIONS < options->people)
        model.side++;
    model.squares = calloc((size_t)grid_side(&model) * (size_t)grid_side(&model), sizeof(int));
    if (!model.squares) tkw_mpi_fail("out of memory");
    const tkw_regions_desc desc = {.count = REGIONS,
                                   .neighbours = list_neighbours,
                                   .world.threads = (int)options->threads,
                                   .seed = options->seed,
                                   .set_up = set_up,
                                   .populate = populate,
                                   .restart = options->restart,
                                   .located.all = TKW_TYPES(Position),
                                   .locate = locate,
                                   .mirrored = TKW_TYPES(Position, Susceptible),
                                   .events = TKW_TYPES(Exposure),
                                   .user = &model};
    tkw_regions *regions = tkw_regions_new(&desc, NULL);
    const bool fine = regions && play(regions, options);
    tkw_regions_free(regions);
    free(model.squares);
    free(model.contacts);
    return fine;
}

int main(int argc, char **argv)
{
    Options options = {.steps = 200, .seed = 1, .people = 100000, .threads = 1};
    for (int i = 1; i < argc; i += 2) {
        if (i + 1 < argc && read_option(argv[i], argv[i + 1], &options)) continue;
        (void)fprintf(stderr,
                      "epidemic: %s is unknown, or its value is missing or out of range\n"
                      "usage: epidemic [--steps N] [--seed N] [--people N] [--threads N]\n"
                      "                [--checkpoint PATH] [--restart PATH] [--traffic 1]\n",
                      argv[i]);
        return 2;
    }
    tkw_mpi_start();
    const bool fine = simulate(&options);
    tkw_mpi_stop();
    return fine ? 0 : 1;
}
