/* The broadphase: finds the shapes near a place. It depends on nothing but the list that it is
 * built from, so it is only a cache.
 *
 * It is a few trees of bounding boxes, in which each node has eight children. Shapes of very
 * different sizes go in different trees, so that a large one does not widen the boxes round small
 * ones. So does a family of long shapes that slant the same way, and its tree is turned to fit
 * them. Each box knows the layers within it, so a pile that nobody seeks is never entered. */
#ifndef TW_2D_INDEX_H
#define TW_2D_INDEX_H

#include "2d/collision/shape.h"
#include "base/bits.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

enum { TW2_LANES = 8, TW2_MOST_LEVELS = 11, TW2_CURVE_BITS = 6 };

/* A leaf's lanes are shapes, and any other node's are nodes. An unused lane has no layers. */
typedef struct tw2_node {
    float low_x[TW2_LANES], low_y[TW2_LANES], high_x[TW2_LANES], high_y[TW2_LANES];
    uint32_t layers[TW2_LANES];
} tw2_node;

/* Node i of a level has nodes 8i to 8i + 7 of the level below, and level zero has the leaves. */
typedef struct tw2_tree {
    bool is_turned;
    tkw_point axis;                   /* its own x axis, in the world */
    uint32_t first, count;            /* of its shapes */
    int top;                          /* the root's level */
    uint32_t levels[TW2_MOST_LEVELS]; /* the first node of each */
} tw2_tree;

/* A shape on its way into a tree, in that tree's space. */
typedef struct tw2_entry {
    tkw_point centre, reach;
    uint32_t source, key;
} tw2_entry;

/* All zero is an empty one. */
typedef struct tw2_index {
    TW_ARRAY(tw2_shape) shapes;  /* copies, in an order that keeps neighbours together */
    TW_ARRAY(tw2_entry) entries; /* for each of those; .source is its place in the list */
    TW_ARRAY(tw2_entry) spare;
    TW_ARRAY(tw2_node) nodes;
    TW_ARRAY(tw2_tree) trees; /* the turned ones come last */
    TW_ARRAY(uint16_t) curve; /* each cell's place along a Hilbert curve */
} tw2_index;

/* It leaves out shapes with no layers. If memory runs out, it is left empty. */
bool tw2_index_build(tw2_index *index, const tkw_allocator *allocator, const tw2_shape *shapes,
                     uint32_t count);
void tw2_index_release(tw2_index *index, const tkw_allocator *allocator);

/* For the build. The first makes the curve. The second orders some entries along it. The third is a
 * stable sort by .key, which is below `keys`, of at most as many as the curve has cells. */
bool tw2_index_need_curve(tw2_index *index, const tkw_allocator *allocator);
void tw2_index_order(tw2_index *index, uint32_t first, uint32_t count);
void tw2_index_sort(tw2_index *index, uint32_t first, uint32_t count, uint32_t keys);

/* A shape's centre and reach in a tree's space. */
void tw2_tree_fit(const tw2_tree *tree, const tw2_shape *shape, tkw_point *centre,
                  tkw_point *reach);

/* Is given a place in .shapes, and returns false to end the search. */
typedef bool tw2_visit(uint32_t at, void *data);

/* Visits each shape that is in one of `layers` and may overlap `near`, in the trees from
 * `first_tree` on. `near` may be one of the index's own, which is then left out. False if a visit
 * ended it. */
bool tw2_index_search(const tw2_index *index, uint32_t first_tree, const tw2_shape *near,
                      uint32_t layers, tw2_visit *visit, void *data);

/* A search that goes outwards, and passes over what lies beyond a limit which visits may lower. */
typedef struct tw2_walk {
    const tw2_shape *shape;
    tkw_point way;
    bool is_radial; /* the limit is a distance from the shape's centre, not a share of the way */
    uint32_t layers;
    const float *limit;
    void (*visit)(uint32_t at, void *data);
    void *data;
} tw2_walk;

void tw2_index_walk(const tw2_index *index, const tw2_walk *walk);

/* A bit for each lane that meets the box, and is in one of the layers. */
TW_INLINE uint32_t tw2_lanes_meeting(const tw2_node *node, tkw_bounds box, uint32_t layers)
{
    uint32_t lanes = 0;
#if defined(__SSE2__)
    for (int i = 0; i < TW2_LANES; i += 4) {
        const __m128 x =
            _mm_and_ps(_mm_cmple_ps(_mm_load_ps(node->low_x + i), _mm_set1_ps(box.high.x)),
                       _mm_cmple_ps(_mm_set1_ps(box.low.x), _mm_load_ps(node->high_x + i)));
        const __m128 y =
            _mm_and_ps(_mm_cmple_ps(_mm_load_ps(node->low_y + i), _mm_set1_ps(box.high.y)),
                       _mm_cmple_ps(_mm_set1_ps(box.low.y), _mm_load_ps(node->high_y + i)));
        const __m128i shared = _mm_and_si128(_mm_load_si128((const void *)(node->layers + i)),
                                             _mm_set1_epi32((int)layers));
        const __m128 unsought = _mm_castsi128_ps(_mm_cmpeq_epi32(shared, _mm_setzero_si128()));
        lanes |= (uint32_t)_mm_movemask_ps(_mm_andnot_ps(unsought, _mm_and_ps(x, y))) << i;
    }
#else
    for (int i = 0; i < TW2_LANES; i++)
        lanes |= (uint32_t)((node->low_x[i] <= box.high.x) & (box.low.x <= node->high_x[i]) &
                            (node->low_y[i] <= box.high.y) & (box.low.y <= node->high_y[i]) &
                            ((node->layers[i] & layers) != 0))
                 << i;
#endif
    return lanes;
}

enum { TW2_MOST_NEAR_LEAVES = 32 };

/* The leaves of upright trees that lie near a few neighbouring shapes, which so share one descent.
 */
typedef struct tw2_vicinity {
    uint32_t count;
    uint32_t first_tree; /* that each shape must still search by itself */
    const tw2_node *leaves[TW2_MOST_NEAR_LEAVES];
    uint32_t firsts[TW2_MOST_NEAR_LEAVES]; /* of each one's shapes */
} tw2_vicinity;

/* For the shapes from `first` to `end`, in the layers that they seek. False if they seek none. */
bool tw2_index_vicinity(const tw2_index *index, uint32_t first, uint32_t end, tw2_vicinity *near);

/* A bit for each lane of up to eight leaves, as tw2_lanes_meeting gives them. */
uint64_t tw2_leaves_meeting(const tw2_node *const *leaves, uint32_t count, const tkw_bounds *box,
                            uint32_t layers);

/* As tw2_index_search, for the one of a vicinity's shapes that is at `self`, and the layers that it
 * seeks. That shape may be visited too. */
TW_INLINE void tw2_vicinity_search(const tw2_index *index, const tw2_vicinity *near, uint32_t self,
                                   tw2_visit *visit, void *data)
{
    const tw2_shape *shape = &index->shapes.at[self];
    const tkw_bounds box = tw2_round(shape->centre, tw2_shape_reach(shape));
    for (uint32_t first = 0; first < near->count; first += 8) {
        for (uint64_t lanes = tw2_leaves_meeting(
                 near->leaves + first, TW_MIN(near->count - first, 8), &box, shape->seeks);
             lanes; lanes &= lanes - 1) {
            const uint32_t lane = tw_lowest(lanes);
            if (!visit(near->firsts[first + lane / TW2_LANES] + lane % TW2_LANES, data)) return;
        }
    }
    if (TW_UNLIKELY(near->first_tree < index->trees.count))
        tw2_index_search(index, near->first_tree, shape, shape->seeks, visit, data);
}

#endif
