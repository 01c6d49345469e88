/* One run of "tkw.Solids2D". It copies the solids out of the world, slides each moving *body* along
 * its way among the *obstacles* and the terrain, pushes the bodies apart, and writes them back.
 * Nothing here lasts from one run to the next but memory. */
#ifndef TW_2D_BODIES_H
#define TW_2D_BODIES_H

#include "2d/collision/contacts.h"

enum { TW2_MOST_WALLS = 3, TW2_MOST_TOUCHES = 6 };

/* Something that a body has run into. */
typedef struct tw2_touch {
    tkw_entity other;
    tkw_point normal;
    uint32_t layers, seeks; /* the other's */
    int32_t column, row;
} tw2_touch;

/* What changes as a body meets things. Vectors are in the world's space. */
typedef struct tw2_progress {
    tkw_point centre, velocity;
    uint8_t wall_count, touch_count;
    bool on_ground, on_wall, on_ceiling;
    bool is_supported; /* it stands on an obstacle, or on bodies that do */
} tw2_progress;

/* What pushing reads of every body comes first. */
typedef struct tw2_body {
    tw2_progress now;
    float radius;    /* negative for a box */
    float lightness; /* one over its mass */
    float bounce;
    float tolerance; /* how far it may sink into something unnoticed */
    bool falls;      /* it has gravity */
    bool drops, was_on_ground, has_turned;
    tkw_point up;
    float flattest_wall; /* a normal with more than this along .up is that of ground */
    tkw_point carried;   /* how far its ground takes it in this run */
    tkw_point start;     /* its centre when the run began */
    tkw_point checked;   /* the last centre that it is known to be able to reach */
    float leeway;        /* how far from there it can go on each axis, and meet no obstacle */
    float half;          /* of its narrower side */
    float slowest_bounce;
    float first_impact; /* on another body, as a share of its way, if it is fast */
    uint32_t blocked_by;
    tw2_shape shape;    /* where the program has put it */
    tw2_progress turn;  /* just before it first met anything but ground, if it .has_turned */
    tkw_point origin;   /* its entity's, where the program has put it */
    tkw_point velocity; /* as the program has set it */
    tkw_entity ground;
    tkw_point ground_normal, wall_normal;
    tkw_point walls[TW2_MOST_WALLS]; /* normals against which it cannot be pushed */
    tw2_touch *touches; /* room for TW2_MOST_TOUCHES. Few are used, so they lie elsewhere */
} tw2_body;

/* A static or a kinematic solid. */
typedef struct tw2_obstacle {
    tw2_shape shape; /* where it ends the run */
    tkw_point move, origin;
    bool one_way, is_kinematic;
    bool was_tracked; /* the last run knew it as a solid that moves */
    tkw_entity owner; /* the nearest moving body above it in its tree, which it does not stop */
} tw2_obstacle;

/* Two bodies that may meet. The normal leads from the second to the first. */
typedef struct tw2_pair {
    uint32_t a, b;
    tkw_point normal;
    float reach;  /* with .is_swept: how far apart their centres must be along the normal */
    float impact; /* with .is_fast: when they meet, as a share of their way */
    uint32_t key;
    bool is_swept, is_fast, is_before_turn, has_touched, was_deep;
} tw2_pair;

typedef struct tw2_solids {
    tw2_resource resource;
    size_t observers;          /* how many have been added */
    float dt, rate;            /* the rate is one over dt, or zero */
    bool any_falls, any_moves; /* of the bodies, and of the obstacles */
    TW_ARRAY(tw2_body) bodies;
    TW_ARRAY(tw2_touch) body_touches;
    TW_ARRAY(tw2_obstacle) obstacles;
    TW_ARRAY(uint32_t) places; /* by an entity's index: in one of those two, if it is there */
    tw2_terrains terrains;
    tw2_index obstacle_index, body_index;
    TW_ARRAY(tw2_shape) obstacle_bounds, indexed_bounds, body_bounds;
    tw2_list pairs, spare_pairs, touches;
    tw2_collector collector; /* of pairs */
    tw2_slotter slotter;
    tw2_placer placer;
    tkw_entity last_parent, last_owner; /* of the last obstacle, as siblings tend to lie together */
} tw2_solids;

/* Copies the solids out of the world, and indexes the obstacles. False if memory runs out. */
bool tw2_solids_read(tw2_solids *solids);

/* Writes the bodies back, and notes where each solid now is. */
void tw2_solids_write(tw2_solids *solids);

/* Takes a body from its start towards where the program has put it. Any thread may call these. */
void tw2_body_move(const tw2_solids *solids, tw2_body *body);

/* Takes a body from .checked towards where it has been pushed. */
void tw2_body_check(const tw2_solids *solids, tw2_body *body);

/* Lists the bodies that may meet. False if memory runs out. */
bool tw2_find_pairs(tw2_solids *solids);

/* Stops each fast body at the first other that it meets. */
void tw2_meet_fast_pairs(tw2_solids *solids);

/* Pushes each pair apart, a few times over. When it is done again, and there is no gravity, it
 * takes only the pairs that were deep, or are against something fixed. */
void tw2_push_pairs(tw2_solids *solids, bool is_again);

/* Makes a solid start afresh, from wherever the next run finds it. */
static inline void tw2_lose_track(tkw_solid_body2d *solid)
{
    const tkw_point none = {0, 0};
    solid->on_ground = solid->on_wall = solid->on_ceiling = false;
    solid->ground = solid->last_of = (tkw_entity){0, 0};
    solid->ground_normal = solid->wall_normal = solid->last = none;
}

static inline bool tw2_is_ground_for(const tw2_body *body, tkw_point normal)
{
    return tw2_dot(normal, body->up) > body->flattest_wall;
}

/* Sets a body's flags for something that it has met. */
static inline void tw2_body_meets(tw2_body *body, const tkw_entity *other, tkw_point normal)
{
    if (tw2_is_ground_for(body, normal)) {
        body->now.on_ground = true;
        body->ground = *other;
        body->ground_normal = normal;
    } else if (tw2_dot(normal, body->up) < -body->flattest_wall) {
        body->now.on_ceiling = true;
    } else {
        body->now.on_wall = true;
        body->wall_normal = normal;
    }
}

/* Whether a push that way would drive a body straight into something that cannot give way. */
static inline bool tw2_is_walled(const tw2_body *body, tkw_point push)
{
    for (int i = 0; i < body->now.wall_count; i++)
        if (tw2_dot(body->walls[i], push) < -0.95F) return true;
    return false;
}

static inline void tw2_add_wall(tw2_body *body, tkw_point normal)
{
    if (body->now.wall_count < TW2_MOST_WALLS && !tw2_is_walled(body, tw2_times(normal, -1)))
        body->walls[body->now.wall_count++] = normal;
}

static inline tw2_shape tw2_body_at(const tw2_body *body, tkw_point centre)
{
    tw2_shape shape = body->shape;
    shape.centre = centre;
    return shape;
}

#endif
