/* The quick ways to reach values: arrays outside a system, look-ups by handle, and one change to
 * many entities. */
#include <stdio.h>
#include <tickwork/tickwork.h>

typedef struct {
    float x;
} Place;

typedef struct {
    tkw_entity prey;
} Hunter;

TKW_COMPONENT(Place, TKW_FIELDS(Place, x));
TKW_COMPONENT(Hunter, TKW_FIELDS(Hunter, prey));
TKW_TAG(Fed);

enum { PAIRS = 1000 };

/* A hunter that is near enough to its prey eats it, and leaves bones. */
static void pounce(tkw_batch *batch)
{
    const Hunter *hunter = tkw_read(batch, Hunter);
    const Place *own = tkw_read(batch, Place);
    const tkw_lookup places = tkw_lookup_of(batch->world, Place);
    bool caught[TKW_MAX_BATCH];
    for (int i = 0; i < batch->count; i++) {
        const Place *prey = tkw_lookup_peek(&places, hunter[i].prey, Place);
        caught[i] = prey && prey->x <= own[i].x;
        if (!caught[i]) continue;
        tkw_set(batch->world, tkw_instantiate(batch->world, "bones"), Place, *prey);
        tkw_destroy(batch->world, hunter[i].prey);
    }
    tkw_batch_add(batch, Fed, caught);
}

static void run_hungry_hunters(tkw_world *world, float distance)
{
    const tkw_query hungry = {.all = TKW_TYPES(Hunter, Place), .none = TKW_TYPES(Fed)};
    for (tkw_batch_iter it = tkw_batches(world, &hungry); tkw_next_batch(&it);) {
        Place *place = tkw_write(&it.batch, Place);
        for (int i = 0; i < it.batch.count; i++)
            place[i].x += distance;
    }
}

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    tkw_prefab_add(world, &(tkw_prefab_desc){.name = "bones"});
    tkw_system_add(world, &(tkw_system_desc){.reads = TKW_TYPES(Hunter, Place),
                                             .looks_up = TKW_TYPES(Place),
                                             .query.none = TKW_TYPES(Fed),
                                             .batch = pounce});
    static tkw_entity herd[PAIRS];
    for (int i = 0; i < PAIRS; i++) {
        herd[i] = tkw_spawn(world);
        tkw_set(world, herd[i], Place, {(float)(i + 1)});
        const tkw_entity hunter = tkw_spawn(world);
        tkw_set(world, hunter, Place, {0});
        tkw_set(world, hunter, Hunter, {herd[i]});
    }

    for (int day = 1; day <= 3; day++) {
        run_hungry_hunters(world, 300);
        tkw_step(world, TKW_SECOND);
        static const Place *grazing[PAIRS]; /* NULL for those that have been eaten */
        printf("day %d: %d still graze\n", day,
               (int)tkw_peek_many(world, Place, herd, PAIRS, grazing));
    }
    tkw_world_free(world);
}
