/* A turret that is handed what it needs: its own position, the player's, the score and the
 * speakers. No code holds a pointer that could outlive its target. */
#include <stdio.h>
#include <tickwork/tickwork.h>

typedef struct {
    int32_t x;
} Position;

typedef struct {
    int32_t shots;
} Score;

typedef struct {
    FILE *device;
} Speakers;

typedef struct {
    TKW_REF(Position) own;
    TKW_REF(Position) prey;
} Turret;

/* The state of the system that fires. */
typedef struct {
    Score *score;
    Speakers *speakers;
} Gunnery;

TKW_COMPONENT(Position, TKW_FIELDS(Position, x));
TKW_DESCRIBE(Score, TKW_FIELDS(Score, shots));
TKW_DESCRIBE(Speakers, TKW_FIELDS(Speakers, TKW_SKIP(device)));
TKW_COMPONENT(Turret, TKW_FIELDS(Turret, TKW_NEEDS(own, Position, NULL),
                                 TKW_WANTS(prey, Position, "player")));
TKW_DESCRIBE(Gunnery, TKW_FIELDS(Gunnery, TKW_NEEDS(score, Score, NULL),
                                 TKW_WANTS(speakers, Speakers, NULL)));

static void fire(tkw_ctx *ctx, tkw_entity entity)
{
    const Gunnery *gunnery = ctx->state;
    const Turret *turret = tkw_peek(ctx->world, entity, Turret);
    const Position *own = tkw_use(ctx->world, turret->own, Position);
    const Position *prey = tkw_use(ctx->world, turret->prey, Position);
    if (!own || !prey) {
        printf("nothing to shoot at\n");
        return;
    }
    printf("a shot from %d away\n", prey->x - own->x);
    if (gunnery->score) gunnery->score->shots++;
    if (gunnery->speakers) fputs("bang\n", gunnery->speakers->device);
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Score)});
    const tkw_system_desc gunnery = {
        .name = "gunnery",
        .query.all = TKW_TYPES(Turret),
        .state = TKW_TYPE_OF(Gunnery),
        .each = fire,
    };
    tkw_system_add(world, &gunnery);

    const tkw_entity player = tkw_spawn(world), turret = tkw_spawn(world);
    tkw_set_name(world, player, "player");
    tkw_set(world, player, Position, {30});
    tkw_set(world, turret, Position, {10});
    tkw_add(world, turret, Turret);
    tkw_step(world, TKW_SECOND);

    /* The score is simulation state. The speakers are not, so the world only points to them. */
    Speakers speakers = {stdout};
    tkw_service_add(world,
                    &(tkw_service_desc){.type = TKW_TYPE_OF(Speakers), .resource = &speakers});
    tkw_find(world, Position, "player")->x = 15;
    tkw_step(world, TKW_SECOND);

    tkw_destroy(world, player);
    tkw_step(world, TKW_SECOND);

    printf("%d shots in all\n", tkw_find(world, Score, NULL)->shots);
    tkw_world_free(world);
    return 0;
}
