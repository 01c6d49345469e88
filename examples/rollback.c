/* Rollback, as a network game does it. The other player's input comes three steps late, so the game
 * guesses, and when the guess was wrong it rewinds and plays those steps again.
 *
 * The simulation emits an effect for each lap, and knows nothing of replays. The client rings a
 * bell for each lap once, even one that only a replay finds, and stops the bell of a lap that was a
 * wrong guess. It gives a prize only for a lap that is confirmed. It also counts the frames in
 * which it has drawn the racer, which is local state. A server that listens to nothing, draws
 * nothing, and has every input on time, reaches the same hash. */
#include <stdio.h>
#include <tickwork/tickwork.h>

enum { STEPS = 12, LAG = 3, LAP = 4 };
#define DELTA (TKW_SECOND / 60)

typedef struct {
    int x, speed, laps;
} Racer;

typedef struct {
    int number;
} Lap;

typedef struct {
    int frames;
} Look;

TKW_COMPONENT(Look, TKW_FIELDS(Look, frames), .local = true);
TKW_COMPONENT(Racer, TKW_FIELDS(Racer, x, speed, laps));
TKW_DESCRIBE(Lap, TKW_FIELDS(Lap, number));

/* How fast the other player goes in each step. */
static const int true_speeds[STEPS] = {1, 1, 1, 1, 2, 2, 2, 2, 0, 0, 0, 0};

static void race(tkw_ctx *ctx, tkw_entity entity)
{
    Racer *racer = tkw_get(ctx->world, entity, Racer);
    racer->x += racer->speed;
    if (racer->x < LAP) return;
    racer->x -= LAP;
    racer->laps++;
    tkw_emit(ctx->world, entity, Lap, {racer->laps});
}

static void draw(tkw_ctx *ctx, tkw_entity entity)
{
    tkw_add(ctx->world, entity, Look);
    tkw_get(ctx->world, entity, Look)->frames++;
}

static void ring_bell(tkw_ctx *ctx, const tkw_effect *effect)
{
    (void)ctx;
    printf("  bell %d rings for step %d\n", (int)effect->id, (int)effect->step);
}

static void stop_bell(tkw_ctx *ctx, const tkw_effect *effect)
{
    (void)ctx;
    printf("  bell %d is stopped\n", (int)effect->id);
}

static void give_prize(tkw_ctx *ctx, const tkw_effect *effect)
{
    (void)ctx;
    printf("  a prize for lap %d\n", ((const Lap *)effect->value)->number);
}

static tkw_world *make_game(void)
{
    tkw_world *world = tkw_world_new(NULL);
    tkw_system_add(world,
                   &(tkw_system_desc){.name = "race", .query.all = TKW_TYPES(Racer), .each = race});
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
static void correct(tkw_world *world, int step, int speed, int *guesses)
{
    for (int later = step; later < STEPS; later++)
        guesses[later] = speed;
    const int now = (int)tkw_steps(world);
    printf("step %d: the guess for step %d was wrong, so %d are replayed\n", now, step, now - step);
    tkw_rewind(world, now - step);
    play_until(world, now, guesses);
}

static void receive(tkw_world *world, int step, int speed, int *guesses)
{
    if (guesses[step] != speed) correct(world, step, speed, guesses);
    tkw_confirm_steps(world, (uint64_t)step + 1);
}

int main(void)
{
    tkw_world *client = make_game();
    tkw_effect_listener_add(client, &(tkw_effect_listener_desc){.type = TKW_TYPE_OF(Lap),
                                                                .heard = ring_bell,
                                                                .cancelled = stop_bell,
                                                                .confirmed = give_prize});
    tkw_system_add(client,
                   &(tkw_system_desc){
                       .name = "draw", .local = true, .query.all = TKW_TYPES(Racer), .each = draw});
    tkw_history_keep(client, LAG);

    int guesses[STEPS];
    for (int step = 0; step < STEPS; step++)
        guesses[step] = 1;
    for (int step = 0; step < STEPS; step++) {
        if (step >= LAG) receive(client, step - LAG, true_speeds[step - LAG], guesses);
        play_until(client, step + 1, guesses);
    }

    tkw_world *server = make_game();
    tkw_set_sync_test(server, true); /* which would report a system that is not deterministic */
    play_until(server, STEPS, true_speeds);

    printf("laps: %d\n", tkw_get(client, tkw_named(client, "rival"), Racer)->laps);
    printf("frames drawn: %d\n", tkw_get(client, tkw_named(client, "rival"), Look)->frames);
    printf("the hashes are %s\n", tkw_hash(client) == tkw_hash(server) ? "equal" : "different");

    tkw_get(server, tkw_named(server, "rival"), Racer)->laps++;
    tkw_difference difference;
    tkw_diff(client, server, &difference);
    printf("after a cheat, %s\n", difference.message);

    tkw_world_free(server);
    tkw_world_free(client);
    return 0;
}
