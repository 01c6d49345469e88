/* flecs on the small game. Its cached queries are iterated directly, with no pipeline. */
#include "workloads/game.h"

#include <flecs.h>

#include "subjects/flecs/world.h"

typedef struct game_world {
    flecs_peer peer;
    ecs_entity_t chase, tags[GAME_TAGS];
    ecs_table_t *tables[GAME_KINDS];
    ecs_query_t *queries[GAME_SYSTEM_COUNT];
} game_world;

static ecs_table_t *find_table(const game_world *game, uint32_t kind)
{
    ecs_id_t ids[COMPONENT_COUNT + GAME_TAGS + 1];
    int count = 0;
    for (int c = 0; c < COMPONENT_COUNT; c++)
        if (set_has(game_components(kind), c)) ids[count++] = game->peer.ids[c];
    if (game_chases(kind)) ids[count++] = game->chase;
    for (int tag = 0; tag < GAME_TAGS; tag++)
        if (set_has(game_tags(kind), tag)) ids[count++] = game->tags[tag];
    return ecs_table_find(game->peer.world, ids, count);
}

static ecs_query_t *make_query(const game_world *game, game_kernel kernel, game_tag needed,
                               game_tag lacked)
{
    ecs_query_desc_t desc = {.cache_kind = EcsQueryCacheAuto};
    ecs_term_t *term = desc.terms;
    term++->id = game->peer.ids[game_writes(kernel)];
    if (game_reads(kernel) >= 0) term++->id = game->peer.ids[game_reads(kernel)];
    if (kernel == GAME_CHASE) term++->id = game->chase;
    if (needed != NO_TAG) term++->id = game->tags[needed];
    if (lacked != NO_TAG) *term = (ecs_term_t){.id = game->tags[lacked], .oper = EcsNot};
    return ecs_query_init(game->peer.world, &desc);
}

static void chase(const game_world *game, const ecs_iter_t *it)
{
    Velocity *velocity = ecs_field(it, Velocity, 0);
    const Position *position = ecs_field(it, Position, 1);
    const ecs_entity_t *targets = ecs_field(it, ecs_entity_t, 2);
    for (int i = 0; i < it->count; i++)
        if (ecs_is_alive(it->world, targets[i]))
            kernel_chase(&velocity[i], &position[i],
                         ecs_get_id(it->world, targets[i], game->peer.ids[POSITION]));
}

static inline void run_system(const game_world *game, const ecs_query_t *query, game_kernel kernel)
{
    const int read = game_reads(kernel);
    for (ecs_iter_t it = ecs_query_iter(game->peer.world, query); ecs_query_next(&it);) {
        if (kernel == GAME_CHASE)
            chase(game, &it);
        else
            game_run(kernel, ecs_field_w_size(&it, component_size(game_writes(kernel)), 0),
                     read < 0 ? NULL : ecs_field_w_size(&it, component_size(read), 1), it.count);
    }
}

static void aim(const game_world *game, const bench_run *run, ecs_entity_t entity, uint32_t kind,
                size_t input)
{
    const ecs_entity_t *entities = run->handles;
    if (game_chases(kind))
        *(ecs_entity_t *)ecs_get_mut_id(game->peer.world, entity, game->chase) =
            entities[game_target(run, input)];
}

static ecs_entity_t spawn(const game_world *game, const bench_run *run, uint32_t kind, size_t input)
{
    return peer_spawn(&game->peer, game->tables[kind], &run->in, game_components(kind), input);
}

static void change(const game_world *game, const bench_run *run, int i)
{
    ecs_entity_t *entities = run->handles;
    const bench_replacement next = run_replacements(run)[i];
    ecs_delete(game->peer.world, entities[next.entity]);
    entities[next.entity] = spawn(game, run, next.kind, game_input(run, i));
    aim(game, run, entities[next.entity], next.kind, game_input(run, i));
    ecs_add_id(game->peer.world, entities[game_stunned(run, i)], game->tags[STUNNED]);
    ecs_remove_id(game->peer.world, entities[game_woken(run, i)], game->tags[STUNNED]);
}

static void play(bench_run *run)
{
    game_world game = {.peer = peer_new()};
    ecs_entity_t *entities = run->handles;
    game.chase = ecs_component_init(
        game.peer.world, &(ecs_component_desc_t){.entity = ecs_new_low_id(game.peer.world),
                                                 .type = {.size = sizeof(ecs_entity_t),
                                                          .alignment = _Alignof(ecs_entity_t)}});
    for (int tag = 0; tag < GAME_TAGS; tag++)
        game.tags[tag] = peer_type(&game.peer, 0, IN_TABLES);
    for (uint32_t kind = 0; kind < GAME_KINDS; kind++)
        game.tables[kind] = find_table(&game, kind);
    ecs_query_t **query = game.queries;
#define MAKE(kernel, needed, lacked) *query++ = make_query(&game, kernel, needed, lacked);
    GAME_SYSTEMS(MAKE)
    for (size_t i = 0; i < (size_t)run->job.entities; i++)
        entities[i] = spawn(&game, run, run->in.masks[i], i);
    for (size_t i = 0; i < (size_t)run->job.entities; i++)
        aim(&game, run, entities[i], run->in.masks[i], i);

    while (run_step(run)) {
        for (int i = 0; i < run->job.changes; i++)
            change(&game, run, i);
        query = game.queries;
#define RUN(kernel, needed, lacked) run_system(&game, *query++, kernel);
        GAME_SYSTEMS(RUN)
    }
    for (int i = 0; i < GAME_SYSTEM_COUNT; i++)
        ecs_query_fini(game.queries[i]);
    peer_finish(&game.peer, run, SET_OF_SIX);
}

const bench_way flecs_game_ways[] = {
    {WORK_GAME, "cached queries", play, 0, 0},
    {0},
};
