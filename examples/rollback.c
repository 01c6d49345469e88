/* Rollback, as a network game does it. The other player's input comes three steps late, so the game
 * guesses, and when the guess was wrong it rewinds and plays those steps again.
 *
 * Sounds ask whether the step is a replay. Sparks live in a second world that is never rewound. So
 * a machine with neither, and with every input on time, reaches the same hash. A lap that only
 * a replay finds, as in step 5, makes no sound: its moment has passed. */
#include <stdio.h>
#include <tickwork/tickwork.h>

enum { STEPS = 12, LAG = 3, LAP = 4 };
#define DELTA (TKW_SECOND / 60)

typedef struct {
    int x, speed, laps;
} Racer;

TKW_COMPONENT(Racer, TKW_FIELDS(Racer, x, speed, laps));
TKW_TAG(Spark);

/* How fast the other player goes in each step. */
static const int true_speeds[STEPS] = {1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2};

/* .user is the world of effects, or NULL on a machine that shows nothing. */
static void race(tkw_ctx *ctx, tkw_entity entity)
{
    Racer *racer = tkw_get(ctx->world, entity, Racer);
    racer->x += racer->speed;
    if (racer->x < LAP) return;
    racer->x -= LAP;
    racer->laps++;

    tkw_world *effects = ctx->user;
    if (!effects || tkw_replaying(ctx->world)) return;
    printf("step %d: ding!\n", (int)tkw_steps(ctx->world));
    const tkw_entity spark = tkw_spawn(effects);
    tkw_add(effects, spark, Spark);
    tkw_act(effects, spark, TKW_SERIAL(TKW_WAIT(5 * DELTA), TKW_DESTROY()));
}

static tkw_world *make_game(tkw_world *effects)
{
    tkw_world *world = tkw_world_new(NULL);
    const tkw_system_desc desc = {
        .name = "race", .query.all = TKW_TYPES(Racer), .each = race, .user = effects};
    tkw_system_add(world, &desc);
    const tkw_entity rival = tkw_spawn(world);
    tkw_add(world, rival, Racer);
    tkw_set_name(world, rival, "rival");
    return world;
}

static void play_until(tkw_world *world, int end, const int *speeds)
{
    while (tkw_steps(world) < (uint64_t)end) {
        tkw_get(world, tkw_named(world, "rival"), Racer)->speed = speeds[tkw_steps(world)];
        tkw_step(world, DELTA);
    }
}

/* The guess for the later steps is that the player goes on as before. */
static void receive(tkw_world *world, int step, int speed, int *guesses)
{
    if (guesses[step] == speed) return;
    for (int later = step; later < STEPS; later++)
        guesses[later] = speed;
    const int now = (int)tkw_steps(world);
    printf("step %d: the guess for step %d was wrong, so %d are replayed\n", now, step, now - step);
    tkw_rewind(world, now - step);
    play_until(world, now, guesses);
}

int main(void)
{
    tkw_world *effects = tkw_world_new(NULL);
    tkw_world *client = make_game(effects);
    tkw_history_keep(client, LAG);

    int guesses[STEPS];
    for (int step = 0; step < STEPS; step++)
        guesses[step] = 1;
    for (int step = 0; step < STEPS; step++) {
        if (step >= LAG) receive(client, step - LAG, true_speeds[step - LAG], guesses);
        play_until(client, step + 1, guesses);
        tkw_step(effects, DELTA);
    }

    tkw_world *server = make_game(NULL);
    tkw_set_sync_test(server, true); /* which would report a system that is not deterministic */
    play_until(server, STEPS, true_speeds);

    printf("laps: %d; sparks still alight: %zu\n",
           tkw_get(client, tkw_named(client, "rival"), Racer)->laps, tkw_count(effects, NULL));
    printf("the hashes are %s\n", tkw_hash(client) == tkw_hash(server) ? "equal" : "different");

    tkw_get(server, tkw_named(server, "rival"), Racer)->laps++;
    tkw_difference difference;
    tkw_diff(client, server, &difference);
    printf("after a cheat, %s\n", difference.message);

    tkw_world_free(server);
    tkw_world_free(client);
    tkw_world_free(effects);
    return 0;
}
