/* Moving one body among obstacles and terrain.
 *
 * A surface stops a body only if the body would sink in by more than its tolerance, and then holds
 * it just clear. So a body that slides along one tile is never deep enough to meet the side of the
 * next, and no seam needs to be known. */
#include "2d/collision/bodies.h"

enum { MOST_SLIDES = 5, MOST_PARTINGS = 4, ESCAPE_RINGS = 6 };

/* A search for the first thing on a body's way, or for the deepest that it overlaps. */
typedef struct probe {
    const tw2_solids *solids;
    const tw2_body *body;
    tw2_hull hull;
    tkw_point way;
    float time_left; /* the share of their moves that kinematic obstacles have yet to make */
    bool seeks_overlap, statics_only;

    float margin; /* round the body, within which shapes are looked at */

    bool found, began_inside, saw_any;
    float limit;
    tw2_impact impact; /* of an overlap, only the normal and the depth */
    tkw_point move;    /* of what it has found, in the whole run */
    bool is_kinematic;
    tw2_touch touch;
} probe;

/* The gap at which a body comes to rest. */
static float skin_of(const tw2_body *body)
{
    return body->tolerance / 4;
}

static bool is_deeper(probe *by, const tw2_hull *other)
{
    tw2_parting parting;
    if (!tw2_hulls_overlap(&by->hull, other, 1, &parting) ||
        parting.depth <= (by->found ? by->impact.depth : by->body->tolerance))
        return false;
    by->impact = (tw2_impact){.normal = parting.normal, .depth = parting.depth};
    return true;
}

static bool is_sooner(probe *by, const tw2_hull *other, tkw_point move, bool one_way)
{
    tw2_impact impact;
    const tkw_point way = tw2_along(by->way, move, -by->time_left);
    const tw2_outcome outcome = tw2_hull_cast(&by->hull, way, other, by->body->tolerance, &impact);
    by->began_inside |= outcome == TW2_BEGINS_INSIDE && !one_way;
    if (outcome != TW2_HITS || (one_way && !tw2_is_from_above(&impact))) return false;

    /* The ground that a body rests on comes before the wall that it leans on. */
    if (by->body->falls && !impact.at_corner && tw2_is_ground_for(by->body, impact.normal) &&
        impact.time * -tw2_dot(way, impact.normal) <= 2 * skin_of(by->body))
        impact.rank = 0;
    if (by->found && impact.rank >= by->impact.rank) return false;
    by->impact = impact;
    by->limit = TW_MIN(impact.rank, 1);
    return true;
}

static bool consider(probe *by, const tw2_hull *other, tkw_point move, bool one_way)
{
    by->saw_any = true;
    if (one_way && (by->seeks_overlap || by->body->drops)) return false;
    if (!(by->seeks_overlap ? is_deeper(by, other) : is_sooner(by, other, move, one_way)))
        return false;
    by->found = true;
    by->move = move;
    return true;
}

static void try_obstacle(uint32_t at, void *data)
{
    probe *by = data;
    const tw2_obstacle *obstacle =
        &by->solids->obstacles.at[by->solids->obstacle_index.entries.at[at].source];
    if ((by->statics_only && obstacle->is_kinematic) ||
        tw2_same_entity(obstacle->owner, by->body->shape.entity))
        return;
    tw2_hull hull;
    tw2_shape_hull(&obstacle->shape, &hull);
    hull.centre = tw2_along(hull.centre, obstacle->move, -by->time_left);
    if (!consider(by, &hull, obstacle->move, obstacle->one_way)) return;
    const tw2_shape *shape = &obstacle->shape;
    by->touch = (tw2_touch){shape->entity, by->impact.normal, shape->layers, shape->seeks, 0, 0};
    by->is_kinematic = obstacle->is_kinematic;
}

static void try_tile(tkw_entity terrain, const tkw_terrain_shape *shape, const tw2_hull *hull,
                     void *data)
{
    probe *by = data;
    if (tw2_same_entity(terrain, by->body->shape.entity) ||
        !consider(by, hull, (tkw_point){0, 0}, shape->one_way))
        return;
    by->touch =
        (tw2_touch){terrain, by->impact.normal, shape->layers, 0, shape->column, shape->row};
    by->is_kinematic = false;
}

static bool search(probe *by, tkw_point from, tkw_point way)
{
    const tw2_solids *solids = by->solids;
    const tkw_point margin = {by->margin, by->margin};
    const tkw_bounds box = tw2_round(from, tw2_plus(tw2_shape_reach(&by->body->shape), margin));
    const tw2_shape shape = tw2_box_round(box, 0, 0);
    by->hull.centre = from;
    by->way = way;
    by->found = by->began_inside = by->saw_any = false;
    by->limit = 1;
    if (solids->obstacles.count)
        tw2_index_walk(
            &solids->obstacle_index,
            &(tw2_walk){&shape, way, false, by->body->blocked_by, &by->limit, try_obstacle, by});
    const tw2_terrain_walk walk = {
        solids->resource.world, box, way, by->body->blocked_by, &by->limit, try_tile, by};
    tw2_walk_terrains(&solids->terrains, &walk);
    return by->found;
}

static void begin_probe(probe *by, const tw2_solids *solids, const tw2_body *body, float time_left)
{
    by->solids = solids;
    by->body = body;
    by->time_left = time_left;
    by->margin = body->tolerance;
    by->seeks_overlap = by->statics_only = false;
    tw2_shape_hull(&body->shape, &by->hull);
}

static void note_touch(tw2_body *body, const tw2_touch *touch)
{
    tw2_body_meets(body, &touch->other, touch->normal);
    tw2_add_wall(body, touch->normal);
    body->now.is_supported |= body->falls && tw2_is_ground_for(body, touch->normal);
    for (int i = 0; i < body->now.touch_count; i++)
        if (tw2_same_entity(body->touches[i].other, touch->other) &&
            body->touches[i].layers == touch->layers)
            return;
    if (body->now.touch_count < TW2_MOST_TOUCHES) body->touches[body->now.touch_count++] = *touch;
}

/* Looks ever farther in eight directions, upwards first, for a place that is clear. */
static void escape(probe *by, tw2_body *body, tkw_point from)
{
    static const tkw_point ways[] = {{1, 0}, {0, 1},  {0, -1}, {-1, 0},
                                     {1, 1}, {1, -1}, {-1, 1}, {-1, -1}};
    float distance = TW_MAX(body->half, 4 * body->tolerance) / 2;
    by->statics_only = true;
    body->now.centre = from;
    for (int ring = 0; ring < ESCAPE_RINGS; ring++) {
        for (size_t i = 0; i < TW_LENGTH(ways); i++) {
            const tkw_point way =
                tw2_along(tw2_times(body->up, ways[i].x), tw2_turned(body->up), ways[i].y);
            const tkw_point place = tw2_along(from, way, distance);
            if (search(by, place, (tkw_point){0, 0})) continue;

            /* It then goes back as far as it can. */
            const tkw_point back = tw2_minus(from, place);
            by->seeks_overlap = false;
            body->now.centre =
                tw2_along(place, back, search(by, place, back) ? by->impact.time : 0);
            return;
        }
        distance *= 2;
    }
}

/* Takes a body out of what it overlaps. The deepest goes first, as a shallow overlap may be with
 * the hidden side of the next tile. Returns the push of a kinematic obstacle, which is left to be
 * swept, so that it drives nothing through a wall. */
static tkw_point break_free(const tw2_solids *solids, tw2_body *body)
{
    probe by;
    begin_probe(&by, solids, body, 1);
    by.seeks_overlap = by.statics_only = true;
    const tkw_point from = body->now.centre, still = {0, 0};
    int partings = 0;
    for (; partings < MOST_PARTINGS && search(&by, body->now.centre, still); partings++)
        body->now.centre =
            tw2_along(body->now.centre, by.impact.normal, by.impact.depth + skin_of(body));
    if (partings == MOST_PARTINGS && search(&by, body->now.centre, still)) escape(&by, body, from);
    by.seeks_overlap = true;
    by.statics_only = false;
    if (!search(&by, body->now.centre, still) || !by.is_kinematic) return still;
    note_touch(body, &by.touch);
    return tw2_times(by.impact.normal, by.impact.depth + skin_of(body));
}

/* Goes as far as the impact, and returns the share of the way that that is. */
static float approach(tw2_body *body, const probe *by, tkw_point way)
{
    const tw2_impact *impact = &by->impact;
    const float skin = skin_of(body);
    const float speed = -tw2_dot(tw2_along(way, by->move, -by->time_left), impact->normal);

    /* One that is at rest already stays exactly where it is. */
    const float time = impact->time * speed > 2 * skin ? impact->time - skin / speed : 0;
    body->now.centre = tw2_along(body->now.centre, way, time);
    if (impact->depth > 0)
        body->now.centre = tw2_along(body->now.centre, impact->normal, impact->depth + skin);
    return time;
}

/* The direction in which a surface pushes back. Ground pushes straight up, so that a body neither
 * slips down a slope nor slows on it. A steeper slope does not lift one that walks into it. */
static tkw_point reaction_to(const tw2_body *body, tkw_point normal, tkw_point way)
{
    const float rise = tw2_dot(normal, body->up);
    if (!body->falls) return normal;
    if (rise > body->flattest_wall) return body->up;
    const tkw_point level = tw2_along(normal, body->up, -rise);
    return rise > 0 && tw2_dot(way, level) < 0 ? level : normal;
}

/* Changes the velocity, and returns what is left of the way. */
static tkw_point deflect(const tw2_solids *solids, tw2_body *body, const probe *by, tkw_point way)
{
    const tkw_point normal = by->impact.normal;
    const tkw_point drift = tw2_times(tw2_minus(body->carried, by->move), solids->rate);
    const float speed = -tw2_dot(tw2_plus(body->now.velocity, drift), normal);
    const float excess = -tw2_dot(tw2_along(way, by->move, -by->time_left), normal);
    if (body->bounce > 0 && speed * body->bounce > body->slowest_bounce) {
        body->now.velocity = tw2_along(body->now.velocity, normal, speed * (1 + body->bounce));
        return tw2_along(way, normal, TW_MAX(excess, 0) * (1 + body->bounce));
    }
    const tkw_point reaction = reaction_to(body, normal, way);
    const float share = tw2_dot(reaction, normal);
    if (body->falls && tw2_is_ground_for(body, normal)) {
        /* From now on it is carried, and its velocity is that over the ground. */
        const float rise = tw2_dot(body->now.velocity, body->up);
        if (rise < 0 || !tw2_is_zero(by->move))
            body->now.velocity = tw2_along(body->now.velocity, body->up, -rise);
    } else if (speed > 0) {
        /* A kinematic obstacle shoves it, but does not fling it. */
        const float own = -tw2_dot(body->now.velocity, normal);
        body->now.velocity =
            tw2_along(body->now.velocity, reaction, TW_MIN(TW_MAX(own, 0), speed) / share);
    }
    return tw2_along(way, reaction, TW_MAX(excess, 0) / share);
}

/* In a corner, what one wall deflects goes into the other. Both then stop it. */
static tkw_point stop_in_corner(tw2_body *body, tkw_point earlier, tkw_point way)
{
    if (body->bounce > 0 || tw2_dot(way, earlier) >= -1e-4F * tw2_largest(way)) return way;
    if (tw2_dot(body->now.velocity, earlier) < 0) body->now.velocity = (tkw_point){0, 0};
    return (tkw_point){0, 0};
}

/* `by` has made the first search along `way`. */
static void slide(probe *by, tw2_body *body, tkw_point way, bool may_turn)
{
    tkw_point earlier = {0, 0}; /* the normal of the last still surface that is not its ground */
    for (int slides = 1; by->found; slides++) {
        const tkw_point normal = by->impact.normal;
        const bool is_ground = body->falls && tw2_is_ground_for(body, normal);
        const float time = approach(body, by, way);
        if (may_turn && !body->has_turned && !is_ground) {
            body->has_turned = true;
            body->turn = body->now;
        }
        by->time_left *= 1 - time;
        way = deflect(by->solids, body, by, tw2_times(way, 1 - time));
        note_touch(body, &by->touch);
        const bool is_still = tw2_is_zero(by->move);
        if (is_still) way = stop_in_corner(body, earlier, way);
        earlier = is_still && !is_ground ? normal : (tkw_point){0, 0};
        if (slides == MOST_SLIDES || (tw2_is_zero(way) && !by->solids->any_moves)) return;
        search(by, body->now.centre, way);
    }
    body->now.centre = tw2_plus(body->now.centre, way);
}

/* A body that was on the ground follows it down a slope, unless it has jumped. */
static void keep_to_ground(probe *by, tw2_body *body, tkw_point own_move)
{
    if (!body->was_on_ground || body->now.on_ground ||
        tw2_dot(own_move, body->up) > body->tolerance || tw2_dot(body->now.velocity, body->up) > 0)
        return;
    const float cosine = body->flattest_wall, run = fabsf(tw2_dot(own_move, tw2_turned(body->up)));
    const float drop = TW_MIN(run * sqrtf(1 - cosine * cosine) / cosine, 4 * body->half);
    const tkw_point way = tw2_times(body->up, -(drop + 4 * body->tolerance));
    by->time_left = 0;
    if (!search(by, body->now.centre, way) || !tw2_is_ground_for(body, by->impact.normal)) return;
    approach(body, by, way);
    body->now.velocity =
        tw2_along(body->now.velocity, body->up, -tw2_dot(body->now.velocity, body->up));
    note_touch(body, &by->touch);
}

void tw2_body_move(const tw2_solids *solids, tw2_body *body)
{
    const tkw_point own_move = tw2_minus(body->shape.centre, body->start);
    tkw_point way = tw2_plus(own_move, body->carried);
    probe by;
    begin_probe(&by, solids, body, 1);
    by.margin += body->half / 2;
    search(&by, body->start, way);
    by.margin = body->tolerance;
    body->leeway = by.saw_any || body->was_on_ground ? 0 : body->half / 2;
    if (!by.found && !by.began_inside) {
        body->now.centre = tw2_plus(body->shape.centre, body->carried);
    } else {
        if (by.began_inside) {
            way = tw2_plus(way, break_free(solids, body));
            body->start = body->now.centre;
            search(&by, body->start, way);
        }
        slide(&by, body, way, true);
    }
    keep_to_ground(&by, body, own_move);
    body->checked = body->now.centre;
}

void tw2_body_check(const tw2_solids *solids, tw2_body *body)
{
    const tkw_point way = tw2_minus(body->now.centre, body->checked);
    if (tw2_largest(way) <= body->leeway) return;
    body->leeway = 0;
    probe by;
    begin_probe(&by, solids, body, 0);
    if (search(&by, body->checked, way)) {
        body->now.centre = body->checked;
        slide(&by, body, way, false);
    }
    body->checked = body->now.centre;
}
