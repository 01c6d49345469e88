/* Finding the moving bodies that may meet, and the side on which they do. */
#include "2d/collision/bodies.h"

/* A body looks at no more of about its own size, so a heap at one spot costs no more than a crowd.
 * It then comes apart over several runs. */
enum { MOST_NEIGHBOURS = 48 };

/* All that a body passes over, with a margin for being pushed. */
static tw2_shape bounds_of(const tw2_body *body)
{
    const tkw_point margin = {body->half / 8, body->half / 8};
    const tkw_point reach = tw2_plus(tw2_shape_reach(&body->shape), margin);
    tkw_bounds box = tw2_join(tw2_round(body->start, reach), tw2_round(body->now.centre, reach));
    if (body->has_turned) box = tw2_join(box, tw2_round(body->turn.centre, reach));
    return tw2_box_round(box, body->shape.layers, body->blocked_by);
}

static bool cast_pair(const tw2_body *a, const tw2_body *b, const tkw_point from[2],
                      const tkw_point to[2], tw2_pair *pair)
{
    const tkw_point way = tw2_minus(tw2_minus(to[0], from[0]), tw2_minus(to[1], from[1]));
    tw2_hull one, other;
    tw2_shape_hull(&a->shape, &one);
    tw2_shape_hull(&b->shape, &other);
    one.centre = from[0];
    other.centre = from[1];
    tw2_impact impact;
    if (tw2_hull_cast(&one, way, &other, TW_MAX(a->tolerance, b->tolerance), &impact) != TW2_HITS)
        return false;
    pair->is_swept = true;
    pair->normal = impact.normal;
    pair->impact = impact.time;
    return true;
}

static tkw_point turn_of(const tw2_body *body)
{
    return body->has_turned ? body->turn.centre : body->now.centre;
}

/* A fast body's way has two legs if it has met an obstacle. */
static void cast_fast_pair(const tw2_body *a, const tw2_body *b, tw2_pair *pair)
{
    const tkw_point starts[] = {a->start, b->start}, turns[] = {turn_of(a), turn_of(b)};
    const tkw_point ends[] = {a->now.centre, b->now.centre};
    pair->is_before_turn = cast_pair(a, b, starts, turns, pair);
    if (!pair->is_swept && (a->has_turned || b->has_turned) && cast_pair(a, b, turns, ends, pair))
        pair->impact += 1;
    pair->is_fast = pair->is_swept;
}

static float reach_along(const tw2_body *a, const tw2_body *b, tkw_point normal)
{
    return tw2_shape_shadow(&a->shape, normal) + tw2_shape_shadow(&b->shape, normal);
}

/* Whether a body stood no lower than the top of a box. Gravity has dipped it since, which must not
 * make it catch on that box's side. */
static bool walks_onto(const tw2_body *body, const tw2_body *box)
{
    const float height = tw2_dot(tw2_minus(body->start, box->start), body->up);
    return body->was_on_ground && box->radius < 0 && body->radius < 0 &&
           height >= reach_along(body, box, body->up) - 4 * body->tolerance;
}

static float travel_of(const tw2_body *a, const tw2_body *b)
{
    const tkw_point start = tw2_minus(a->start, b->start);
    const float whole = tw2_largest(tw2_minus(tw2_minus(a->now.centre, b->now.centre), start));
    if (!a->has_turned && !b->has_turned) return whole;
    return TW_MAX(whole, tw2_largest(tw2_minus(tw2_minus(turn_of(a), turn_of(b)), start)));
}

/* Slow circles need no sweep: the line between their centres is as good. */
static void sweep_pair(const tw2_body *a, const tw2_body *b, tw2_pair *pair)
{
    if (travel_of(a, b) > (a->half + b->half) / 2)
        cast_fast_pair(a, b, pair);
    else if (a->radius < 0 || b->radius < 0)
        cast_pair(a, b, (tkw_point[]){a->start, b->start},
                  (tkw_point[]){a->now.centre, b->now.centre}, pair);
    if (!pair->is_swept) return;
    if (walks_onto(a, b))
        pair->normal = a->up;
    else if (walks_onto(b, a))
        pair->normal = tw2_times(b->up, -1);
    pair->reach = reach_along(a, b, pair->normal);
}

/* A key that rises with the height of the lower of the two. */
static uint32_t key_of(const tw2_body *a, const tw2_body *b)
{
    if (!a->falls && !b->falls) return 0;
    const tkw_point up = a->falls ? a->up : b->up;
    const float height = TW_MIN(tw2_dot(a->start, up), tw2_dot(b->start, up));
    uint32_t bits;
    memcpy(&bits, &height, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

typedef struct seeker {
    const tw2_solids *solids;
    uint32_t at, neighbours;
    float size;
    tw2_list *list;
    bool failed;
} seeker;

static float size_at(const tw2_solids *solids, uint32_t at)
{
    const tkw_point reach = solids->body_index.entries.at[at].reach;
    return reach.x + reach.y;
}

/* Of two of about one size, the later in the index lists the pair. Otherwise the smaller does, so
 * that a large body can meet any number. */
TW_INLINE bool try_body(uint32_t at, void *data)
{
    seeker *by = data;
    const tw2_index *index = &by->solids->body_index;
    const float size = size_at(by->solids, at);
    const bool lists = (by->size <= 2 * size) & ((size > 2 * by->size) | (at < by->at)) &
                       ((index->shapes.at[at].seeks & index->shapes.at[by->at].layers) != 0);
    if (!tw2_list_reserve(by->solids->resource.allocator, by->list, 1, sizeof(tw2_pair)))
        return !(by->failed = true);
    ((tw2_pair *)by->list->at)[by->list->count] =
        (tw2_pair){.a = index->entries.at[by->at].source, .b = index->entries.at[at].source};
    by->list->count += lists;
    by->neighbours += lists;
    return by->neighbours < MOST_NEIGHBOURS;
}

static bool list_pairs(uint32_t first, uint32_t end, tw2_list *list, void *data)
{
    seeker by = {.solids = data, .list = list};
    const tw2_index *index = &by.solids->body_index;
    const uint32_t first_pair = list->count;
    for (uint32_t group = first; group < end; group += TW2_LANES) {
        const uint32_t group_end = TW_MIN(group + TW2_LANES, end);
        tw2_vicinity near;
        if (!tw2_index_vicinity(index, group, group_end, &near)) continue;
        for (by.at = group; by.at < group_end; by.at++) {
            by.neighbours = 0;
            by.size = size_at(by.solids, by.at);
            tw2_vicinity_search(index, &near, by.at, try_body, &by);
        }
    }
    for (uint32_t i = first_pair; i < list->count; i++) {
        tw2_pair *pair = (tw2_pair *)list->at + i;
        const tw2_body *a = &by.solids->bodies.at[pair->a], *b = &by.solids->bodies.at[pair->b];
        if (i + 16 < list->count)
            tw_prefetch_bytes(&by.solids->bodies.at[pair[16].a], 3 * (size_t)TW_CACHE_LINE);
        sweep_pair(a, b, pair);
        pair->key = key_of(a, b);
    }
    return !by.failed;
}

/* From the ground up, so that one pass settles a whole stack. It is a radix sort. */
static bool sort_pairs(tw2_solids *solids)
{
    const uint32_t count = solids->pairs.count;
    solids->spare_pairs.count = 0;
    if (!tw2_list_reserve(solids->resource.allocator, &solids->spare_pairs, count,
                          sizeof(tw2_pair)))
        return false;
    tw2_pair *from = solids->pairs.at, *to = solids->spare_pairs.at;
    for (int shift = 0; shift < 32; shift += 8) {
        uint32_t starts[257] = {0};
        for (uint32_t i = 0; i < count; i++)
            starts[(from[i].key >> shift & 255) + 1]++;
        for (int digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (uint32_t i = 0; i < count; i++)
            to[starts[from[i].key >> shift & 255]++] = from[i];
        tw2_pair *const sorted = to;
        to = from;
        from = sorted;
    }
    return true;
}

bool tw2_find_pairs(tw2_solids *solids)
{
    const tkw_allocator *allocator = solids->resource.allocator;
    const uint32_t count = solids->bodies.count;
    solids->pairs.count = solids->body_bounds.count = 0;
    if (count < 2) return true;
    if (!TW_RESERVE(allocator, solids->body_bounds, count)) return false;
    for (uint32_t i = 0; i < count; i++)
        TW_PUSH(solids->body_bounds, bounds_of(&solids->bodies.at[i]));
    return tw2_index_build(&solids->body_index, allocator, solids->body_bounds.at, count) &&
           tw2_collect(solids->resource.world, &solids->collector, &solids->pairs, 0,
                       solids->body_index.shapes.count, list_pairs, solids) &&
           (!solids->any_falls || sort_pairs(solids));
}
