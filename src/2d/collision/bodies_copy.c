/* Copying solids out of the world, and back. */
#include "2d/collision/bodies.h"

enum { TALLEST_CARRIED_STACK = 64, FARTHEST_OWNER = 16 /* generations */ };

static const float usual_flattest_wall = 0.6427876F; /* the cosine of 50 degrees */

/* One entity's components. The last three may be NULL. */
typedef struct source {
    tkw_entity entity;
    const tkw_solid_body2d *solid;
    const tkw_collider2d *collider;
    const tkw_transform2d *transform;
    const tkw_rigid_body2d *rigid;
    const tkw_gravity2d *gravity;
    bool has_motion; /* the world does */
} source;

static tkw_point or_zero(tkw_point point)
{
    return tw2_is_finite_point(point) ? point : (tkw_point){0, 0};
}

/* The matrix of the space that an entity's position and velocity are in. */
static tkw_matrix parent_matrix(tw2_solids *solids, tkw_entity entity)
{
    const tkw_entity parent = tkw_parent(solids->resource.world, entity);
    return parent.index ? tw2_place(&solids->placer, parent) : (tkw_matrix){.xx = 1, .yy = 1};
}

/* How far a solid has come since the last run. A new one has come as far as motion has brought it.
 */
static tkw_point move_of(const tw2_solids *solids, const source *from, tkw_point origin,
                         tkw_point velocity)
{
    if (tw2_same_entity(from->solid->last_of, from->entity))
        return or_zero(tw2_minus(origin, from->solid->last));
    return or_zero(tw2_times(velocity, from->has_motion ? solids->dt : 0));
}

static tkw_point velocity_of(const source *from, tkw_matrix space)
{
    if (!from->rigid) return (tkw_point){0, 0};
    return or_zero(tw2_apply_to_way(space, (tkw_point){from->rigid->vx, from->rigid->vy}));
}

static float clamp(float value, float least, float most)
{
    return value > least ? TW_MIN(value, most) : least;
}

/* The tolerance must exceed the rounding of the body's place, and the body the tolerance. */
static void set_size(tw2_body *body)
{
    tw2_shape *shape = &body->shape;
    const float side = TW_MIN(tw2_largest(shape->across), tw2_largest(shape->down));
    const float farthest = TW_MAX(tw2_largest(shape->centre), tw2_largest(body->start));
    body->half = tw2_is_circle(shape) ? shape->radius : side;
    body->tolerance = TW_MAX(body->half / 512, TW_MAX(farthest * 0x1p-20F, 1e-20F));
    if (tw2_is_circle(shape)) shape->radius = TW_MAX(shape->radius, 4 * body->tolerance);
    body->radius = shape->radius;
}

static void read_body(tw2_solids *solids, const source *from, tw2_body *body)
{
    const tkw_solid_body2d *solid = from->solid;
    const tkw_matrix space = parent_matrix(solids, from->entity);
    const tkw_point gravity =
        from->gravity
            ? or_zero(tw2_apply_to_way(space, (tkw_point){from->gravity->x, from->gravity->y}))
            : (tkw_point){0, 0};
    body->velocity = velocity_of(from, space);
    const tkw_point move = move_of(solids, from, body->origin, body->velocity);
    body->start = tw2_same_entity(solid->last_of, from->entity) && !tw2_is_zero(move)
                      ? tw2_plus(solid->last, tw2_minus(body->shape.centre, body->origin))
                      : tw2_minus(body->shape.centre, move);
    body->now = (tw2_progress){.centre = body->start, .velocity = body->velocity};
    body->lightness = solid->mass > 0 ? 1 / clamp(solid->mass, 1e-15F, 1e15F) : 1;
    body->bounce = clamp(solid->bounce, 0, 1);
    body->falls = !tw2_is_zero(gravity);
    body->up = body->falls ? tw2_times(tw2_unit(gravity), -1) : (tkw_point){0, -1};
    body->slowest_bounce = body->falls ? 2.5F * tw2_norm(gravity) * solids->dt : 0;
    body->flattest_wall = solid->max_slope > 0
                              ? tw2_heading(TW_MIN(solid->max_slope, 1.5F)).x - 1e-5F
                              : usual_flattest_wall;
    body->drops = solid->drops;
    body->blocked_by = ~solid->passes;
    body->was_on_ground =
        body->falls && solid->on_ground && tw2_same_entity(solid->last_of, from->entity);
    body->ground = body->was_on_ground ? solid->ground : (tkw_entity){0, 0};
    body->has_turned = false;
    body->carried = (tkw_point){0, 0};
    body->first_impact = INFINITY;
    set_size(body);
    solids->any_falls |= body->falls;
}

static bool is_moving_solid(tkw_world *world, tkw_entity entity)
{
    const tkw_solid_body2d *solid = tkw_peek(world, entity, tkw_solid_body2d);
    return solid && solid->kind == TKW_SOLID_MOVING;
}

static tkw_entity owner_of(tw2_solids *solids, tkw_entity obstacle)
{
    tkw_world *world = solids->resource.world;
    tkw_entity above = tkw_parent(world, obstacle);
    if (tw2_same_entity(above, solids->last_parent)) return solids->last_owner;
    solids->last_parent = above;
    for (int i = 0; i < FARTHEST_OWNER && above.index; i++, above = tkw_parent(world, above))
        if (is_moving_solid(world, above)) return solids->last_owner = above;
    return solids->last_owner = (tkw_entity){0, 0};
}

/* The caller has made room for it. */
static void read_solid(tw2_solids *solids, const source *from)
{
    const tkw_matrix matrix = tw2_place_with(&solids->placer, from->entity, from->transform);
    const tkw_point origin = {matrix.x, matrix.y};
    tw2_shape shape;
    if (!tw2_shape_make(&shape, from->collider, matrix)) return;
    shape.entity = from->entity;
    if (from->solid->kind == TKW_SOLID_MOVING && from->transform) {
        solids->places.at[from->entity.index] = solids->bodies.count;
        tw2_body *body = &solids->bodies.at[solids->bodies.count++];
        body->shape = shape;
        body->origin = origin;
        read_body(solids, from, body);
        return;
    }
    tw2_obstacle obstacle = {.shape = shape,
                             .origin = origin,
                             .one_way = from->solid->one_way,
                             .is_kinematic = from->solid->kind == TKW_SOLID_KINEMATIC,
                             .was_tracked = from->solid->last_of.index != 0,
                             .owner = owner_of(solids, from->entity)};
    if (obstacle.is_kinematic)
        obstacle.move =
            move_of(solids, from, origin, velocity_of(from, parent_matrix(solids, from->entity)));
    solids->any_moves |= !tw2_is_zero(obstacle.move);
    solids->places.at[from->entity.index] = solids->obstacles.count;
    TW_PUSH(solids->obstacles, obstacle);
}

static bool make_room(tw2_solids *solids, const source *from)
{
    const tkw_allocator *allocator = solids->resource.allocator;
    return TW_MAKE_ROOM(allocator, solids->bodies) && TW_MAKE_ROOM(allocator, solids->obstacles) &&
           TW_EXTEND(allocator, solids->places, (size_t)from->entity.index + 1);
}

static bool read_batch(tw2_solids *solids, tkw_batch *batch, bool has_motion)
{
    const tkw_solid_body2d *bodies = tkw_read(batch, tkw_solid_body2d);
    const tkw_collider2d *colliders = tkw_read(batch, tkw_collider2d);
    const tkw_transform2d *transforms = tkw_read(batch, tkw_transform2d);
    const tkw_rigid_body2d *rigids = tkw_read(batch, tkw_rigid_body2d);
    const tkw_gravity2d *gravities = tkw_read(batch, tkw_gravity2d);
    for (int i = 0; i < batch->count; i++) {
        const source from = {tkw_batch_entity(batch, i),
                             &bodies[i],
                             &colliders[i],
                             transforms ? &transforms[i] : NULL,
                             rigids ? &rigids[i] : NULL,
                             gravities ? &gravities[i] : NULL,
                             has_motion};
        if (!make_room(solids, &from)) return false;
        read_solid(solids, &from);
    }
    return true;
}

/* The move of the kinematic solid at the bottom of the stack that a body stands on. */
static tkw_point carriage_of(const tw2_solids *solids, const tw2_body *rider)
{
    tkw_entity ground = rider->ground;
    for (int i = 0; i < TALLEST_CARRIED_STACK && ground.index; i++) {
        const uint32_t place =
            ground.index < solids->places.count ? solids->places.at[ground.index] : UINT32_MAX;
        if (place < solids->obstacles.count &&
            tw2_same_entity(solids->obstacles.at[place].shape.entity, ground)) {
            const tkw_entity parent = tkw_parent(solids->resource.world, rider->shape.entity);
            return tw2_same_entity(parent, ground) ? (tkw_point){0, 0}
                                                   : solids->obstacles.at[place].move;
        }
        if (place >= solids->bodies.count ||
            !tw2_same_entity(solids->bodies.at[place].shape.entity, ground))
            break;
        ground = solids->bodies.at[place].ground;
    }
    return (tkw_point){0, 0};
}

/* An obstacle is filed by all that it passes over. Unless one has changed, the index still holds.
 */
static bool index_obstacles(tw2_solids *solids)
{
    const tkw_allocator *allocator = solids->resource.allocator;
    const uint32_t count = solids->obstacles.count;
    solids->obstacle_bounds.count = 0;
    if (!TW_RESERVE(allocator, solids->obstacle_bounds, count)) return false;
    for (uint32_t i = 0; i < count; i++) {
        const tw2_obstacle *obstacle = &solids->obstacles.at[i];
        tw2_shape shape = obstacle->shape;
        if (!tw2_is_zero(obstacle->move)) {
            const tkw_point reach = tw2_shape_reach(&shape);
            shape =
                tw2_box_round(tw2_join(tw2_round(shape.centre, reach),
                                       tw2_round(tw2_minus(shape.centre, obstacle->move), reach)),
                              shape.layers, 0);
        }
        TW_PUSH(solids->obstacle_bounds, shape);
    }
    const tw2_shape *bounds = solids->obstacle_bounds.at;
    if (count && count == solids->indexed_bounds.count &&
        !memcmp((const void *)bounds, (const void *)solids->indexed_bounds.at,
                count * sizeof *bounds))
        return true;
    solids->indexed_bounds.count = 0;
    return tw2_index_build(&solids->obstacle_index, allocator, bounds, count) &&
           TW_ASSIGN(allocator, solids->indexed_bounds, solids->obstacle_bounds);
}

bool tw2_solids_read(tw2_solids *solids)
{
    tkw_world *world = solids->resource.world;
    const tkw_query query = {
        .all = TKW_TYPES(tkw_solid_body2d, tkw_collider2d),
        .any = TKW_TYPES(tkw_collider2d, tkw_transform2d, tkw_rigid_body2d, tkw_gravity2d)};
    const bool has_motion = tkw_system_find(world, "tkw.Motion2D").id != 0;
    solids->bodies.count = solids->obstacles.count = 0;
    solids->any_falls = solids->any_moves = false;
    solids->last_parent = solids->last_owner = (tkw_entity){0, 0};
    tw2_placer_begin(&solids->placer);
    for (tkw_batch_iter it = tkw_batches(world, &query); tkw_next_batch(&it);)
        if (!read_batch(solids, &it.batch, has_motion)) return false;
    if (!TW_RESERVE(solids->resource.allocator, solids->body_touches,
                    (size_t)solids->bodies.count * TW2_MOST_TOUCHES))
        return false;
    for (size_t i = 0; i < solids->bodies.count; i++)
        solids->bodies.at[i].touches = &solids->body_touches.at[i * TW2_MOST_TOUCHES];
    for (uint32_t i = 0; solids->any_falls && i < solids->bodies.count; i++)
        solids->bodies.at[i].carried = carriage_of(solids, &solids->bodies.at[i]);
    if (!tw2_terrains_gather(&solids->placer, &solids->terrains)) return false;
    tw2_terrains_index(world, &solids->terrains);
    return index_obstacles(solids);
}

static void write_findings(const tw2_body *body, tkw_solid_body2d *solid)
{
    const tkw_point none = {0, 0};
    solid->on_ground = body->now.on_ground;
    solid->on_wall = body->now.on_wall;
    solid->on_ceiling = body->now.on_ceiling;
    solid->ground = body->now.on_ground ? body->ground : (tkw_entity){0, 0};
    solid->ground_normal = body->now.on_ground ? body->ground_normal : none;
    solid->wall_normal = body->now.on_wall ? body->wall_normal : none;
    solid->last_of = body->shape.entity;
}

static tkw_point after_friction(const tw2_solids *solids, const tw2_body *body, float friction)
{
    const tkw_point velocity = body->now.velocity, level = tw2_turned(body->up);
    if (!body->now.on_ground || !body->falls || !(friction > 0)) return velocity;
    const float speed = tw2_dot(velocity, level);
    const bool stops = fabsf(speed) * solids->dt < body->tolerance / 16;
    return tw2_along(velocity, level, -speed * (stops ? 1 : clamp(friction * solids->dt, 0, 1)));
}

static bool is_same_point(tkw_point a, tkw_point b)
{
    return a.x == b.x && a.y == b.y;
}

static void write_body(tw2_solids *solids, const tw2_body *body)
{
    tkw_world *world = solids->resource.world;
    const tkw_entity entity = body->shape.entity;
    tkw_solid_body2d *solid = tkw_get(world, entity, tkw_solid_body2d);
    const bool has_parent = tkw_parent(world, entity).index != 0;
    const tkw_matrix inverse = has_parent ? tkw_matrix_invert(parent_matrix(solids, entity))
                                          : (tkw_matrix){.xx = 1, .yy = 1};
    write_findings(body, solid);
    solid->last = body->origin;
    if (!is_same_point(body->now.centre, body->shape.centre) &&
        tw2_is_finite_point(body->now.centre)) {
        tkw_transform2d *transform = tkw_get(world, entity, tkw_transform2d);
        solid->last = tw2_minus(body->now.centre, tw2_minus(body->shape.centre, body->origin));
        const tkw_point shift = tw2_apply_to_way(inverse, tw2_minus(solid->last, body->origin));
        transform->x = has_parent ? transform->x + shift.x : solid->last.x;
        transform->y = has_parent ? transform->y + shift.y : solid->last.y;
    }
    const tkw_point velocity = after_friction(solids, body, solid->friction);
    tkw_rigid_body2d *rigid =
        is_same_point(velocity, body->velocity) ? NULL : tkw_get(world, entity, tkw_rigid_body2d);
    if (!rigid || !tw2_is_finite_point(velocity)) return;
    const tkw_point own = tw2_apply_to_way(inverse, velocity);
    rigid->vx = own.x;
    rigid->vy = own.y;
}

static void write_obstacle(tkw_world *world, const tw2_obstacle *obstacle)
{
    if (!obstacle->is_kinematic && !obstacle->was_tracked) return;
    tkw_solid_body2d *solid = tkw_get(world, obstacle->shape.entity, tkw_solid_body2d);
    tw2_lose_track(solid);
    if (!obstacle->is_kinematic) return;
    solid->last = obstacle->origin;
    solid->last_of = obstacle->shape.entity;
}

/* Observers may change the world, so they are told once all has been written. */
void tw2_solids_write(tw2_solids *solids)
{
    tkw_world *world = solids->resource.world;
    for (uint32_t i = 0; i < solids->obstacles.count; i++)
        write_obstacle(world, &solids->obstacles.at[i]);
    for (uint32_t i = 0; i < solids->bodies.count; i++)
        write_body(solids, &solids->bodies.at[i]);
    for (uint32_t i = 0; i < solids->bodies.count; i++) {
        const tw2_body *body = &solids->bodies.at[i];
        if (!is_same_point(body->now.centre, body->shape.centre) &&
            tkw_alive(world, body->shape.entity))
            tkw_touch(world, body->shape.entity, tkw_transform2d);
    }
}
