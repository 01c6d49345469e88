/* The system "tkw.Solids2D". */
#include "2d/collision/bodies.h"
#include "2d/collision/systems.h"

/* Pushing drives some bodies against walls, and the second round knows which. */
enum { ROUNDS = 2 };

static void release_solids(void *resource)
{
    tw2_solids *solids = resource;
    const tkw_allocator *allocator = solids->resource.allocator;
    TW_RELEASE(allocator, solids->bodies);
    TW_RELEASE(allocator, solids->body_touches);
    TW_RELEASE(allocator, solids->obstacles);
    TW_RELEASE(allocator, solids->places);
    tw2_terrains_release(&solids->terrains, allocator);
    tw2_index_release(&solids->obstacle_index, allocator);
    tw2_index_release(&solids->body_index, allocator);
    TW_RELEASE(allocator, solids->obstacle_bounds);
    TW_RELEASE(allocator, solids->indexed_bounds);
    TW_RELEASE(allocator, solids->body_bounds);
    tw2_list_release(allocator, &solids->pairs, sizeof(tw2_pair));
    tw2_list_release(allocator, &solids->spare_pairs, sizeof(tw2_pair));
    tw2_list_release(allocator, &solids->touches, sizeof(tkw_contact2d));
    tw2_collector_release(&solids->collector, allocator);
    tw2_slotter_release(&solids->slotter, allocator);
    tw2_placer_release(&solids->placer);
}

static const tw2_resource_kind solids_kind = {
    {.name = "tkw.Bodies2D"}, sizeof(tw2_solids), release_solids};

typedef struct body_job {
    const tw2_solids *solids;
    void (*work)(const tw2_solids *solids, tw2_body *body);
} body_job;

static void run_task(size_t task, void *user)
{
    const body_job *job = user;
    const size_t end = TW_MIN((task + 1) * TW2_TASK_SIZE, job->solids->bodies.count);
    for (size_t i = task * TW2_TASK_SIZE; i < end; i++)
        job->work(job->solids, &job->solids->bodies.at[i]);
}

static void for_each_body(tw2_solids *solids, void (*work)(const tw2_solids *, tw2_body *))
{
    tkw_parallel(solids->resource.world, tw2_task_count(solids->bodies.count), run_task,
                 &(body_job){solids, work});
}

/* Standing on an obstacle counts for more than standing on a body. */
static void note_meeting(tw2_body *body, const tw2_body *other, tkw_point normal)
{
    if (!body->now.on_ground || !tw2_is_ground_for(body, normal))
        tw2_body_meets(body, &other->shape.entity, normal);
}

static void note_meetings(tw2_solids *solids)
{
    const tw2_pair *pairs = solids->pairs.at;
    for (uint32_t i = 0; i < solids->pairs.count; i++) {
        if (!pairs[i].has_touched) continue;
        tw2_body *a = &solids->bodies.at[pairs[i].a], *b = &solids->bodies.at[pairs[i].b];
        note_meeting(a, b, pairs[i].normal);
        note_meeting(b, a, tw2_times(pairs[i].normal, -1));
    }
}

/* Lists a contact for each of the two that seeks the other. */
static bool list_touch(tw2_solids *solids, const tw2_shape *own, const tw2_touch *touch)
{
    if (!tw2_list_reserve(solids->resource.allocator, &solids->touches, 2, sizeof(tkw_contact2d)))
        return false;
    tkw_contact2d *list = solids->touches.at;
    const tkw_point normal = touch->normal;
    if (own->seeks & touch->layers)
        list[solids->touches.count++] =
            (tkw_contact2d){own->entity, touch->other,  normal.x,      normal.y,
                            0,           touch->layers, touch->column, touch->row};
    if (touch->seeks & own->layers)
        list[solids->touches.count++] =
            (tkw_contact2d){touch->other, own->entity, -normal.x, -normal.y, 0, own->layers, 0, 0};
    return true;
}

static bool list_touches(tw2_solids *solids)
{
    const tw2_body *bodies = solids->bodies.at;
    for (uint32_t i = 0; i < solids->bodies.count; i++)
        for (int touch = 0; touch < bodies[i].now.touch_count; touch++)
            if (!list_touch(solids, &bodies[i].shape, &bodies[i].touches[touch])) return false;
    const tw2_pair *pairs = solids->pairs.at;
    for (uint32_t i = 0; i < solids->pairs.count; i++) {
        const tw2_shape *other = &bodies[pairs[i].b].shape;
        const tw2_touch touch = {other->entity, pairs[i].normal, other->layers, other->seeks, 0, 0};
        if (pairs[i].has_touched && !list_touch(solids, &bodies[pairs[i].a].shape, &touch))
            return false;
    }
    return true;
}

/* False if memory runs out for the pairs, which then pass through each other. */
static bool move_bodies(tw2_solids *solids)
{
    for_each_body(solids, tw2_body_move);
    const bool paired = tw2_find_pairs(solids);
    tw2_meet_fast_pairs(solids);
    for (int round = 0; round < ROUNDS && solids->pairs.count; round++) {
        tw2_push_pairs(solids, round > 0);
        for_each_body(solids, tw2_body_check);
    }
    note_meetings(solids);
    return paired;
}

static void run(tkw_ctx *ctx)
{
    tw2_solids *solids = ctx->user;
    solids->dt = ctx->dt;
    solids->rate = ctx->dt > 0 ? 1 / ctx->dt : 0;
    solids->touches.count = 0;
    const bool was_read = tw2_solids_read(solids);
    bool whole = was_read && move_bodies(solids);
    if (was_read && tw2_contacts_find(ctx->world)) whole &= list_touches(solids);
    whole &= tw2_contacts_store(ctx->world, &solids->slotter, TKW_TYPE_OF(tw2_touches),
                                &solids->touches);
    if (was_read) tw2_solids_write(solids);
    if (!whole)
        tw2_say(ctx->world, NULL, TKW_ERROR_MEMORY,
                "out of memory for the solids, so some may overlap until the next run");
}

/* One that is disabled, or has no collider, may be put anywhere before it is solid again. */
static void lose_track(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)value;
    tkw_solid_body2d *solid = tkw_get(ctx->world, entity, tkw_solid_body2d);
    if (solid) tw2_lose_track(solid);
}

/* The system's own `removed` would need a list of members, which is hashed even while it is empty.
 */
static bool add_observers(tw2_solids *solids)
{
    tkw_world *world = solids->resource.world;
    const tkw_query query = {.all = TKW_TYPES(tkw_solid_body2d), .disabled_too = true};
    const tkw_observer_desc descs[] = {
        {TKW_TYPE_OF(tkw_collider2d), .removed = lose_track, .query = query},
        {tkw_type_find(world, "tkw.Disabled"), .added = lose_track, .query = query}};
    for (; solids->observers < TW_LENGTH(descs); solids->observers++)
        if (!tkw_observer_add(world, &descs[solids->observers]).id) return false;
    return true;
}

/* An earlier call may have added the system that this one must come before. */
static bool is_in_phase(const tw2_setup *setup, const char *name)
{
    const tkw_system system = tkw_system_find(setup->world, name);
    return system.id && !strcmp(tkw_system_get(setup->world, system).phase, setup->phase.name);
}

bool tw2_add_solids(tw2_setup *setup)
{
    tw2_solids *solids = tw2_resource_need(setup->world, &solids_kind, NULL);
    if (!solids || !add_observers(solids)) return false;
    solids->placer.world = setup->world;
    solids->collector.item_size = sizeof(tw2_pair);
    tkw_system_desc desc = {.name = TW2_SOLIDS_SYSTEM,
                            .query.all = TKW_TYPES(tkw_solid_body2d, tkw_collider2d),
                            .user = solids,
                            .update = run};
    if (is_in_phase(setup, TW2_OVERLAPS_SYSTEM)) desc.before[0] = TW2_OVERLAPS_SYSTEM;
    return tw2_add_system(setup, desc);
}
