/* Listing the overlaps between colliders. Pairs whose bounds meet are noted first, and then tested
 * several at a time, where no wrong guess of a branch holds up the square roots. */
#include "2d/collision/survey.h"

enum { MOST_WAITING = 384, ONE_SCAN = 64 };

typedef struct job {
    const tw2_survey *survey;
    tw2_extras extras;
} job;

/* The pairs that wait to be tested. */
typedef struct seeker {
    const job *all;
    const tw2_shape *shapes;
    tw2_list *list;
    bool failed;
    uint32_t self;
    size_t count;
    uint32_t selves[MOST_WAITING], others[MOST_WAITING];

    /* At first, the way between the centres and the sum of the radii, which is negative with a box.
     * After the test, the normal and the depth. */
    float x[MOST_WAITING], y[MOST_WAITING], depth[MOST_WAITING];
} seeker;

static void test_one(seeker *by, size_t i)
{
    tw2_parting parting;
    tw2_shapes_overlap(&by->shapes[by->selves[i]], &by->shapes[by->others[i]], &parting);
    by->x[i] = parting.normal.x;
    by->y[i] = parting.normal.y;
    by->depth[i] = parting.depth;
}

/* Ordinary circles get the same bits as from tw2_shapes_overlap. */
static void test_all(seeker *by, size_t count)
{
    size_t i = 0;
#if defined(__SSE2__)
    for (; i + 4 <= count; i += 4) {
        const __m128 x = _mm_loadu_ps(by->x + i), y = _mm_loadu_ps(by->y + i);
        const __m128 radii = _mm_loadu_ps(by->depth + i);
        const __m128 square = _mm_add_ps(_mm_mul_ps(x, x), _mm_mul_ps(y, y));
        const __m128 in_range = _mm_and_ps(_mm_cmpgt_ps(square, _mm_set1_ps(1e-30F)),
                                           _mm_cmplt_ps(square, _mm_set1_ps(1e30F)));
        const __m128 length = _mm_sqrt_ps(_mm_max_ps(square, _mm_set1_ps(1e-30F)));
        _mm_storeu_ps(by->x + i, _mm_div_ps(x, length));
        _mm_storeu_ps(by->y + i, _mm_div_ps(y, length));
        _mm_storeu_ps(by->depth + i, _mm_sub_ps(radii, length));
        const __m128 ordinary = _mm_and_ps(in_range, _mm_cmpgt_ps(radii, _mm_setzero_ps()));
        for (uint32_t rest = (uint32_t)_mm_movemask_ps(ordinary) ^ 15; rest; rest &= rest - 1)
            test_one(by, i + tw_lowest(rest));
    }
#endif
    for (; i < count; i++)
        test_one(by, i);
}

/* A contact is written whether or not it counts, as that is faster than a branch. */
static bool test_waiting(seeker *by)
{
    const tw2_shape *shapes = by->shapes;
    uint32_t *counts = by->all->extras.counts;
    const size_t count = by->count;
    by->count = 0;
    by->failed |= !tw2_list_reserve(by->all->survey->resource.allocator, by->list, count,
                                    sizeof(tkw_contact2d));
    if (by->failed || !count) return !by->failed;
    test_all(by, count);
    tkw_contact2d *const first = by->list->at, *next = first + by->list->count;
    for (size_t i = 0; i < count; i++) {
        const uint32_t self = by->selves[i];
        const tw2_shape *other = &shapes[by->others[i]];
        const float depth = by->depth[i];
        *next = (tkw_contact2d){
            shapes[self].entity, other->entity, by->x[i], by->y[i], depth, other->layers, 0, 0};
        next += depth > 0;
        if (counts) counts[self] += depth > 0;
    }
    by->list->count = (uint32_t)(next - first);
    return true;
}

/* Returns how many then wait. */
TW_INLINE size_t note_pair(seeker *by, size_t count, const tw2_shape *self, uint32_t own,
                           uint32_t at)
{
    const tw2_shape *other = &by->shapes[at];
    const float x = self->centre.x - other->centre.x, y = self->centre.y - other->centre.y;
    const float least = TW_MIN(self->radius, other->radius), radii = self->radius + other->radius;
    by->selves[count] = own;
    by->others[count] = at;
    by->x[count] = x;
    by->y[count] = y;
    by->depth[count] = least < 0 ? least : radii;
    return count + (at != own);
}

static bool note_shape(uint32_t at, void *data)
{
    seeker *by = data;
    if (by->count == MOST_WAITING && !test_waiting(by)) return false;
    by->count = note_pair(by, by->count, &by->shapes[by->self], by->self, at);
    return true;
}

/* It is tw2_vicinity_search, with the count in a register. */
static void note_neighbours(seeker *by, const tw2_vicinity *near, uint32_t own)
{
    const tw2_index *index = &by->all->survey->index;
    const tw2_shape self = by->shapes[own];
    const tkw_bounds box = tw2_round(self.centre, tw2_shape_reach(&self));
    for (uint32_t first = 0; first < near->count; first += 8) {
        if (by->count + ONE_SCAN > MOST_WAITING) test_waiting(by);
        size_t count = by->count;
        for (uint64_t lanes = tw2_leaves_meeting(near->leaves + first,
                                                 TW_MIN(near->count - first, 8), &box, self.seeks);
             lanes; lanes &= lanes - 1) {
            const uint32_t lane = tw_lowest(lanes);
            count = note_pair(by, count, &self, own,
                              near->firsts[first + lane / TW2_LANES] + lane % TW2_LANES);
        }
        by->count = count;
    }
    by->self = own;
    if (near->first_tree < index->trees.count)
        tw2_index_search(index, near->first_tree, &by->shapes[own], self.seeks, note_shape, by);
}

static bool produce(uint32_t first, uint32_t end, tw2_list *list, void *data)
{
    const job *all = data;
    const tw2_index *index = &all->survey->index;
    const tw2_extras *extras = &all->extras;
    seeker by = {.all = all, .shapes = index->shapes.at, .list = list};
    for (uint32_t group = first; group < end; group += TW2_LANES) {
        const uint32_t group_end = TW_MIN(group + TW2_LANES, end);
        tw2_vicinity near;
        if (!tw2_index_vicinity(index, group, group_end, &near)) continue;
        for (uint32_t at = group; at < group_end; at++) {
            if (!by.shapes[at].seeks) continue;
            note_neighbours(&by, &near, at);
            if (extras->add && !(test_waiting(&by) && extras->add(at, list, extras->data)))
                return false;
        }
    }
    return test_waiting(&by);
}

bool tw2_find_overlaps(tw2_survey *survey, uint32_t first, uint32_t end, tw2_list *list,
                       const tw2_extras *extras)
{
    job all = {survey, extras ? *extras : (tw2_extras){0}};
    return tw2_collect(survey->resource.world, &survey->collector, list, first, end, produce, &all);
}
