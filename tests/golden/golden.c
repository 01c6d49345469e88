/* One run whose hash must be the same on every platform: 2D physics, tweens, portable maths and
 * worker threads, beside the playground's use of everything else. It prints the final hash.
 *
 *     golden [THREADS [save|load FILE]]
 *
 * `save` writes the world at half time, and `load` goes on from such a file.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "golden/setup.h"
#include "support/playground.h"

enum { HALF_TIME = 60, BODIES = 12000, POPULATION = 1500, SEED = 10 };

typedef struct {
    double heat, glow;
} Ember;
TKW_COMPONENT(Ember, TKW_FIELDS(Ember, heat, glow));
TKW_TAG(Cold);

static float between(tkw_rng *rng, float low, float high)
{
    return low + (high - low) * tkw_random_float(rng);
}

/* It is heavy enough to be shared among the threads. */
static void swirl(tkw_batch *batch)
{
    const tkw_transform2d *at = tkw_read(batch, tkw_transform2d);
    tkw_rigid_body2d *body = tkw_write(batch, tkw_rigid_body2d);
    Ember *ember = tkw_write(batch, Ember);
    for (int i = 0; i < batch->count; i++) {
        tkw_rng rng = tkw_batch_rng(batch, i);
        const double angle = tkw_atan2(at[i].y, at[i].x) + at[i].rotation;
        const double distance = tkw_sqrt(at[i].x * at[i].x + at[i].y * at[i].y);
        body[i].ax = (float)(tkw_sin(angle) * ember[i].glow) + between(&rng, -1, 1);
        body[i].ay = (float)(tkw_cos(angle) * tkw_log2(1 + distance));
        ember[i].heat = ember[i].heat * tkw_exp2(-batch->dt) + distance * batch->dt;
    }
}

static void launch(tkw_world *world, int number)
{
    tkw_rng *rng = tkw_world_rng(world);
    float drawn[6];
    for (int i = 0; i < 6; i++) /* C leaves the order within an initialiser open */
        drawn[i] = between(rng, -100, 100);
    const tkw_entity body = tkw_spawn(world);
    tkw_set(world, body, tkw_transform2d, tkw_at(drawn[0], drawn[1]));
    tkw_set(world, body, tkw_rigid_body2d,
            {.vx = drawn[2], .vy = drawn[3], .spin = drawn[4] / 30, .drag = 0.3F});
    tkw_set(world, body, Ember, {.glow = drawn[5]});
    if (number % 3) tkw_set(world, body, tkw_gravity2d, {0, 9.8F, -1, 40});
    if (number % 4 == 0) tkw_add(world, body, Cold);
    if (number % 7) return;
    const tkw_time span = TKW_SECOND / (1 + number % 5);
    const tkw_ease ease = (tkw_ease)(number % 31);
    tkw_act(world, body,
            TKW_REPEAT(TKW_FOREVER, TKW_TWEEN_BY(Ember, glow, drawn[0], span, .ease = ease),
                       TKW_TWEEN_TO(tkw_transform2d, x, drawn[1], span, .ease = ease)));
}

static bool run(tkw_world *world, const char *verb, const char *path)
{
    playground_define(world, POPULATION);
    tkw_seed(world, SEED);
    tkw_register(world, tkw_gravity2d);
    tkw_system_add(world, &(tkw_system_desc){.name = "swirl",
                                             .reads = TKW_TYPES(tkw_transform2d),
                                             .writes = TKW_TYPES(tkw_rigid_body2d, Ember),
                                             .query.none = TKW_TYPES(Cold),
                                             .batch = swirl});
    if (!golden_add_motion(world)) return false;

    if (strcmp(verb, "load") == 0) {
        if (tkw_load(world, path, NULL)) return false;
    } else {
        for (int i = 0; i < BODIES; i++)
            launch(world, i);
        if (playground_play(world, HALF_TIME)) return false;
    }
    if (strcmp(verb, "save") == 0 && tkw_save(world, path, NULL)) return false;
    if (playground_play(world, HALF_TIME)) return false;

    const size_t left = tkw_count(world, &(tkw_query){.all = TKW_TYPES(Ember)});
    printf("%016" PRIx64 " with %u bodies\n", tkw_hash(world), (unsigned)left);
    return left == BODIES; /* the playground can destroy everything; if so, choose another SEED */
}

int main(int argc, char **argv)
{
    const int threads = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 8;
    tkw_world *world = tkw_world_new(&(tkw_world_desc){.threads = threads});
    const bool passed = world && run(world, argc > 3 ? argv[2] : "", argv[argc - 1]);
    tkw_world_free(world);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
