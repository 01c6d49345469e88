/* Going down the index's trees. No tree has more than TW2_MOST_LEVELS, which bounds the recursion.
 */
#include "2d/collision/index.h"

#if defined(__GNUC__) && defined(__x86_64__)
#include <immintrin.h>

#define HAS_256_BITS

__attribute__((target("avx2"))) static uint64_t leaves_meeting_256(const tw2_node *const *leaves,
                                                                   uint32_t count,
                                                                   const tkw_bounds *box,
                                                                   uint32_t layers)
{
    const __m256 low_x = _mm256_set1_ps(box->low.x), low_y = _mm256_set1_ps(box->low.y);
    const __m256 high_x = _mm256_set1_ps(box->high.x), high_y = _mm256_set1_ps(box->high.y);
    const __m256i sought = _mm256_set1_epi32((int)layers);
    uint64_t lanes = 0;
    while (count--) {
        const tw2_node *leaf = leaves[count];
        const __m256 x =
            _mm256_and_ps(_mm256_cmp_ps(high_x, _mm256_loadu_ps(leaf->low_x), _CMP_GE_OQ),
                          _mm256_cmp_ps(low_x, _mm256_loadu_ps(leaf->high_x), _CMP_LE_OQ));
        const __m256 y =
            _mm256_and_ps(_mm256_cmp_ps(high_y, _mm256_loadu_ps(leaf->low_y), _CMP_GE_OQ),
                          _mm256_cmp_ps(low_y, _mm256_loadu_ps(leaf->high_y), _CMP_LE_OQ));
        const __m256i shared =
            _mm256_and_si256(sought, _mm256_loadu_si256((const void *)leaf->layers));
        const __m256 unsought =
            _mm256_castsi256_ps(_mm256_cmpeq_epi32(shared, _mm256_setzero_si256()));
        lanes = lanes << TW2_LANES |
                (uint32_t)_mm256_movemask_ps(_mm256_andnot_ps(unsought, _mm256_and_ps(x, y)));
    }
    return lanes;
}
#endif

uint64_t tw2_leaves_meeting(const tw2_node *const *leaves, uint32_t count, const tkw_bounds *box,
                            uint32_t layers)
{
#ifdef HAS_256_BITS
    if (__builtin_cpu_supports("avx2")) return leaves_meeting_256(leaves, count, box, layers);
#endif
    uint64_t lanes = 0;
    while (count--)
        lanes = lanes << TW2_LANES | tw2_lanes_meeting(leaves[count], *box, layers);
    return lanes;
}

/* NOLINTBEGIN(misc-no-recursion) */

static tkw_bounds lane_bounds(const tw2_node *node, uint32_t lane)
{
    return (tkw_bounds){{node->low_x[lane], node->low_y[lane]},
                        {node->high_x[lane], node->high_y[lane]}};
}

static tkw_point into_tree(const tw2_tree *tree, tkw_point way)
{
    if (!tree->is_turned) return way;
    return (tkw_point){tw2_dot(way, tree->axis), tw2_dot(way, tw2_turned(tree->axis))};
}

typedef struct search {
    const tw2_node *nodes;
    const tw2_tree *tree;
    tkw_bounds box;
    uint32_t layers;
    tw2_visit *visit;
    void *data;
    const tw2_shape *shapes, *self;

    /* A long box that slants fills little of its bounds, so its own band is tested too. */
    bool slants;
    tkw_point centre, normal;
    float thickness;
} search;

static bool is_beside_band(const search *by, tkw_bounds box)
{
    const tkw_point low = tw2_minus(box.low, by->centre), high = tw2_minus(box.high, by->centre);
    const tkw_point n = by->normal;
    const tkw_point least = {n.x < 0 ? high.x : low.x, n.y < 0 ? high.y : low.y};
    const tkw_point most = {n.x < 0 ? low.x : high.x, n.y < 0 ? low.y : high.y};
    const float thickness = by->thickness + (tw2_largest(low) + tw2_largest(high)) * 0x1p-21F;
    return tw2_dot(least, n) > thickness || tw2_dot(most, n) < -thickness;
}

static bool search_node(const search *by, int level, uint32_t at)
{
    const tw2_node *node = &by->nodes[by->tree->levels[level] + at];
    for (uint32_t lanes = tw2_lanes_meeting(node, by->box, by->layers); lanes; lanes &= lanes - 1) {
        const uint32_t lane = tw_lowest(lanes), below = at * TW2_LANES + lane;
        if (by->slants && is_beside_band(by, lane_bounds(node, lane))) continue;
        if (!level && &by->shapes[by->tree->first + below] == by->self) continue;
        if (!(level ? search_node(by, level - 1, below)
                    : by->visit(by->tree->first + below, by->data)))
            return false;
    }
    return true;
}

bool tw2_index_search(const tw2_index *index, uint32_t first_tree, const tw2_shape *near,
                      uint32_t layers, tw2_visit *visit, void *data)
{
    const tkw_point length =
        tw2_largest(near->across) > tw2_largest(near->down) ? near->across : near->down;
    const tkw_point normal = tw2_unit(tw2_turned(length));
    for (uint32_t i = first_tree; i < index->trees.count; i++) {
        const tw2_tree *tree = &index->trees.at[i];
        search by = {index->nodes.at, tree,         .layers = layers,
                     .visit = visit,  .data = data, .shapes = index->shapes.at,
                     .self = near};
        tkw_point reach;
        tw2_tree_fit(tree, near, &by.centre, &reach);
        by.box = tw2_round(by.centre, reach);
        by.normal = into_tree(tree, normal);
        by.thickness = tw2_shape_shadow(near, normal) +
                       (tw2_largest(by.centre) + tw2_largest(reach)) * 0x1p-20F;
        by.slants = !tw2_is_zero(normal) && 4 * by.thickness < TW_MIN(reach.x, reach.y);
        if (!search_node(&by, tree->top, 0)) return false;
    }
    return true;
}

/* False if there are too many. */
static bool list_leaves(const search *by, int level, uint32_t at, tw2_vicinity *near)
{
    const tw2_tree *tree = by->tree;
    const tw2_node *node = &by->nodes[tree->levels[level] + at];
    uint32_t lanes = tw2_lanes_meeting(node, by->box, by->layers);
    if (!level) lanes = lanes != 0; /* a tree that is one leaf */
    for (; lanes; lanes &= lanes - 1) {
        const uint32_t below = at * TW2_LANES + tw_lowest(lanes);
        if (level > 1) {
            if (!list_leaves(by, level - 1, below, near)) return false;
            continue;
        }
        if (near->count == TW2_MOST_NEAR_LEAVES) return false;
        near->leaves[near->count] = &by->nodes[tree->levels[0] + below];
        near->firsts[near->count++] = tree->first + below * TW2_LANES;
    }
    return true;
}

bool tw2_index_vicinity(const tw2_index *index, uint32_t first, uint32_t end, tw2_vicinity *near)
{
    search by = {index->nodes.at, .box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}}};
    for (const tw2_shape *shape = index->shapes.at + first; shape < index->shapes.at + end;
         shape++) {
        if (!shape->seeks) continue;
        by.box = tw2_join(by.box, tw2_round(shape->centre, tw2_shape_reach(shape)));
        by.layers |= shape->seeks;
    }
    near->count = 0;
    for (near->first_tree = 0; by.layers && near->first_tree < index->trees.count;
         near->first_tree++) {
        const uint32_t before = near->count;
        by.tree = &index->trees.at[near->first_tree];
        if (!by.tree->is_turned && list_leaves(&by, by.tree->top, 0, near)) continue;
        near->count = before;
        break;
    }
    return by.layers != 0;
}

/* A walk in one tree's space. */
typedef struct tree_walk {
    const tw2_walk *walk;
    const tw2_node *nodes;
    const tw2_tree *tree;
    tkw_bounds start, whole;
    tkw_point way;
} tree_walk;

/* The least time or distance at which the walk could meet something in the box. */
static float measure(const tree_walk *by, tkw_bounds box)
{
    float enter, leave;
    if (!by->walk->is_radial)
        return tw2_sweep_bounds(by->start, by->way, box, &enter, &leave) ? enter : NAN;
    const float x = TW_MAX(box.low.x - by->start.high.x, by->start.low.x - box.high.x);
    const float y = TW_MAX(box.low.y - by->start.high.y, by->start.low.y - box.high.y);
    return tw2_norm((tkw_point){TW_MAX(x, 0), TW_MAX(y, 0)});
}

static void walk_node(const tree_walk *by, int level, uint32_t at)
{
    const tw2_walk *walk = by->walk;
    const tw2_node *node = &by->nodes[by->tree->levels[level] + at];
    float measures[TW2_LANES];
    uint32_t order[TW2_LANES], count = 0;
    for (uint32_t lanes = tw2_lanes_meeting(node, by->whole, walk->layers); lanes;
         lanes &= lanes - 1) {
        const uint32_t lane = tw_lowest(lanes);
        measures[lane] = measure(by, lane_bounds(node, lane)) * (1 - 0x1p-20F);
        if (!(measures[lane] <= *walk->limit)) continue;
        uint32_t place = count++;
        for (; place && measures[order[place - 1]] > measures[lane]; place--)
            order[place] = order[place - 1];
        order[place] = lane;
    }
    for (uint32_t i = 0; i < count && measures[order[i]] <= *walk->limit; i++) {
        if (level)
            walk_node(by, level - 1, at * TW2_LANES + order[i]);
        else
            walk->visit(by->tree->first + at * TW2_LANES + order[i], walk->data);
    }
}

/* NOLINTEND(misc-no-recursion) */

void tw2_index_walk(const tw2_index *index, const tw2_walk *walk)
{
    for (uint32_t i = 0; i < index->trees.count; i++) {
        const tw2_tree *tree = &index->trees.at[i];
        tree_walk by = {walk, index->nodes.at, tree, .way = into_tree(tree, walk->way)};
        tkw_point centre, reach;
        tw2_tree_fit(tree, walk->shape, &centre, &reach);
        const float rounding = (tw2_largest(centre) + tw2_largest(reach)) * 0x1p-20F;
        reach = tw2_plus(reach, (tkw_point){rounding, rounding});
        by.start = tw2_round(centre, reach);
        by.whole = walk->is_radial ? tw2_round(centre, (tkw_point){INFINITY, INFINITY})
                                   : tw2_join(by.start, tw2_round(tw2_plus(centre, by.way), reach));
        walk_node(&by, tree->top, 0);
    }
}
