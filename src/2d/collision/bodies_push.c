/* Pushing moving bodies apart. Each pair is parted in turn, which is far cheaper than solving them
 * all at once. Stacks and queues still stand firm, since a body that has something fixed behind it
 * does not give way, and passes that on to the one that pushes it. */
#include "2d/collision/bodies.h"

/* Circles at one spot part in a direction that is the pair's own, so a heap spreads every way. */
static tkw_point any_way(const tw2_pair *pair)
{
    const uint32_t bits = (pair->a * 0x9e3779b9U + pair->b) * 0x85ebca6bU;
    return tw2_unit((tkw_point){(float)(bits >> 24) - 127.5F, (float)(bits >> 16 & 255) - 127.5F});
}

/* How deep they are in each other, along the pair's normal, which it may set. */
TW_INLINE float depth_of(const tw2_body *a, const tw2_body *b, tw2_pair *pair)
{
    const tkw_point apart = tw2_minus(a->now.centre, b->now.centre);
    if (pair->is_swept) return pair->reach - tw2_dot(apart, pair->normal);
    tw2_parting parting;
    if (a->radius >= 0 && b->radius >= 0) {
        const float radii = a->radius + b->radius;
        if (tw2_dot(apart, apart) >= radii * radii) return 0;
        tw2_circles_overlap(apart, radii, 1, &parting);
        if (tw2_is_zero(apart)) parting.normal = any_way(pair);
    } else {
        const tw2_shape one = tw2_body_at(a, a->now.centre), other = tw2_body_at(b, b->now.centre);
        if (!tw2_shapes_overlap(&one, &other, &parting) ||
            parting.depth <= TW_MAX(a->tolerance, b->tolerance))
            return 0;
    }
    pair->normal = parting.normal;
    return parting.depth;
}

/* `normal` leads from the lower to the upper. */
static bool holds_up(const tw2_body *lower, const tw2_body *upper, tkw_point normal)
{
    return lower->now.is_supported && upper->falls && tw2_is_ground_for(upper, normal);
}

/* The first's share of a push along the normal. */
TW_INLINE float share_of(tw2_body *a, tw2_body *b, tkw_point normal)
{
    const tkw_point back = tw2_times(normal, -1);
    if (a->now.wall_count | b->now.wall_count) {
        const bool a_bears = holds_up(a, b, back), b_bears = holds_up(b, a, normal);
        const bool a_is_fixed = a_bears || tw2_is_walled(a, normal);
        const bool b_is_fixed = b_bears || tw2_is_walled(b, back);
        a->now.is_supported |= b_bears;
        b->now.is_supported |= a_bears;
        if (a_is_fixed != b_is_fixed) {
            tw2_add_wall(a_is_fixed ? b : a, a_is_fixed ? back : normal);
            return a_is_fixed ? 0 : 1;
        }
    }
    return a->lightness / (a->lightness + b->lightness);
}

/* As ground does, the lower stops the upper's fall and gives it no speed sideways. Circles also rub
 * on each other, or a pile of them would never stop shifting. */
static void rest_on(tw2_body *upper, const tw2_body *lower)
{
    const float fall = tw2_dot(tw2_minus(lower->now.velocity, upper->now.velocity), upper->up);
    if (fall <= 0) return;
    upper->now.velocity = tw2_along(upper->now.velocity, upper->up, fall);
    if (upper->radius >= 0 && lower->radius >= 0)
        upper->now.velocity = tw2_times(upper->now.velocity, 0.9F);
}

TW_INLINE void push(tw2_solids *solids, tw2_pair *pair)
{
    tw2_body *a = &solids->bodies.at[pair->a], *b = &solids->bodies.at[pair->b];
    const float depth = depth_of(a, b, pair);
    if (!(depth > 0)) return;
    const tkw_point normal = pair->normal;
    const float share = share_of(a, b, normal);
    a->now.centre = tw2_along(a->now.centre, normal, depth * share);
    b->now.centre = tw2_along(b->now.centre, normal, depth * (share - 1));

    const float speed = tw2_dot(tw2_minus(b->now.velocity, a->now.velocity), normal);
    float bounce = TW_MAX(a->bounce, b->bounce);
    if (bounce > 0 && speed * bounce <= TW_MAX(a->slowest_bounce, b->slowest_bounce)) bounce = 0;
    pair->has_touched = true;
    pair->was_deep = 16 * depth > a->radius;
    if (share == 1 && bounce == 0 && holds_up(b, a, normal)) {
        rest_on(a, b);
    } else if (share == 0 && bounce == 0 && holds_up(a, b, tw2_times(normal, -1))) {
        rest_on(b, a);
    } else {
        const float change = TW_MAX(speed, 0) * (1 + bounce);
        a->now.velocity = tw2_along(a->now.velocity, normal, change * share);
        b->now.velocity = tw2_along(b->now.velocity, normal, change * (share - 1));
    }
}

/* Passes go each way in turn. With gravity, the last must go from the ground up. */
void tw2_push_pairs(tw2_solids *solids, bool is_again)
{
    tw2_pair *pairs = solids->pairs.at;
    const tw2_body *bodies = solids->bodies.at;
    const uint32_t count = solids->pairs.count;
    const bool takes_all = !is_again || solids->any_falls;
    for (int pass = 0; pass < (solids->any_falls ? 3 : 2); pass++) {
        for (uint32_t i = 0; i < count; i++) {
            tw2_pair *pair = &pairs[pass % 2 ? count - 1 - i : i];
            if (i + 16 < count) TW_PREFETCH(&bodies[pair[pass % 2 ? -16 : 16].a]);
            if (takes_all || pair->was_deep ||
                bodies[pair->a].now.wall_count | bodies[pair->b].now.wall_count)
                push(solids, pair);
        }
    }
}

static bool is_fast(const tw2_body *body)
{
    const tkw_point end = body->has_turned ? body->turn.centre : body->now.centre;
    return TW_MAX(tw2_largest(tw2_minus(end, body->start)),
                  tw2_largest(tw2_minus(body->now.centre, body->start))) > body->half;
}

/* It never reaches the obstacle that turned it. */
static void undo_turn(tw2_body *body)
{
    if (!body->has_turned || body->first_impact == INFINITY) return;
    body->now = body->turn;
    body->checked = body->now.centre;
    body->has_turned = false;
}

/* Two that are pressed together do not hide what else they meet. */
static bool is_collision(const tw2_body *a, const tw2_body *b, const tw2_pair *pair)
{
    const tkw_point way = tw2_minus(a->velocity, b->velocity);
    return pair->is_fast && (pair->impact > 0 || -tw2_dot(way, pair->normal) >= tw2_norm(way) / 2);
}

void tw2_meet_fast_pairs(tw2_solids *solids)
{
    tw2_pair *pairs = solids->pairs.at;
    bool any = false;
    for (uint32_t i = 0; i < solids->pairs.count; i++) {
        tw2_body *a = &solids->bodies.at[pairs[i].a], *b = &solids->bodies.at[pairs[i].b];
        if (!pairs[i].is_fast || !is_collision(a, b, &pairs[i])) continue;
        if (is_fast(a)) a->first_impact = TW_MIN(a->first_impact, pairs[i].impact);
        if (is_fast(b)) b->first_impact = TW_MIN(b->first_impact, pairs[i].impact);
        any = true;
    }
    for (uint32_t i = 0; any && i < solids->pairs.count; i++) {
        tw2_pair *pair = &pairs[i];
        tw2_body *a = &solids->bodies.at[pair->a], *b = &solids->bodies.at[pair->b];
        if (!pair->is_fast) continue;
        pair->is_swept = pair->impact <= TW_MIN(a->first_impact, b->first_impact);
        if (!pair->is_swept) continue;
        if (pair->is_before_turn && is_collision(a, b, pair)) {
            undo_turn(a);
            undo_turn(b);
        }
        push(solids, pair);
    }
}
