/* Choosing each shape's tree, and building the trees. */
#include "2d/collision/index.h"

enum {
    BAND_BITS = 4, /* widths, or heights, within a factor of 16 share a band */
    BANDS = 5,
    UPRIGHT_TREES = BANDS * BANDS,
    TURNED_TREES = 8,
    TREES = UPRIGHT_TREES + TURNED_TREES,
    LEAST_FAMILY = 16, /* of slanting shapes, that is worth a tree */
    SLENDER = 16       /* how much thinner than its upright box such a shape is */
};

void tw2_tree_fit(const tw2_tree *tree, const tw2_shape *shape, tkw_point *centre, tkw_point *reach)
{
    *centre = shape->centre;
    *reach = tw2_shape_reach(shape);
    if (!tree->is_turned) return;
    const tkw_point x = tree->axis, y = tw2_turned(x);
    const float rounding = (tw2_largest(*centre) + tw2_largest(*reach)) * 0x1p-21F;
    *centre = (tkw_point){tw2_dot(shape->centre, x), tw2_dot(shape->centre, y)};
    *reach =
        (tkw_point){tw2_shape_shadow(shape, x) + rounding, tw2_shape_shadow(shape, y) + rounding};
}

static int magnitude(float size)
{
    uint32_t bits;
    memcpy(&bits, &size, sizeof bits);
    return (int)(bits >> 23);
}

/* A side that is far shorter than the other counts as no shorter than this, so that lines do not
 * drag the mean down. */
static int side_magnitude(float side, float other)
{
    return TW_MAX(magnitude(side), magnitude(other) - 20);
}

static uint32_t band_of(int size, int mean)
{
    const int band = (size - mean + BAND_BITS / 2 + BANDS / 2 * BAND_BITS) / BAND_BITS;
    return (uint32_t)TW_MIN(TW_MAX(band, 0), BANDS - 1);
}

static tkw_point length_of(const tw2_shape *box)
{
    return tw2_unit(tw2_largest(box->across) > tw2_largest(box->down) ? box->across : box->down);
}

/* Half its thickness across an axis, if that is far less than its upright box's. */
static float slender_across(const tw2_shape *shape, const tw2_entry *entry, tkw_point axis)
{
    const float shadow = tw2_shape_shadow(shape, tw2_turned(axis));
    return shadow * SLENDER < TW_MIN(entry->reach.x, entry->reach.y) ? shadow : INFINITY;
}

static bool slants(const tw2_shape *shape, const tw2_entry *entry)
{
    if (shape->across.y == 0 && shape->down.x == 0) return false;
    const float area = fabsf(tw2_dot(shape->across, tw2_turned(shape->down)));
    return area * (SLENDER / 2.0F) < entry->reach.x * entry->reach.y &&
           slender_across(shape, entry, length_of(shape)) < INFINITY;
}

/* Tries the directions of a few of the slanting shapes, whose places are the keys in .spare. Each
 * shape takes the one that fits it best, if enough others do. */
static void find_families(tw2_index *index, const tw2_shape *shapes, uint32_t count,
                          tw2_tree trees[TREES])
{
    tw2_tree *turned = trees + UPRIGHT_TREES;
    tw2_entry *slanting = index->spare.at;
    uint32_t sizes[TURNED_TREES + 1] = {0};
    for (uint32_t i = 0; i < TURNED_TREES; i++) {
        const uint32_t sample = (uint32_t)((uint64_t)(i * 0x9e3779b9U) * count >> 32);
        turned[i].is_turned = true;
        turned[i].axis = length_of(&shapes[index->entries.at[slanting[sample].key].source]);
    }
    for (uint32_t i = 0; i < count; i++) {
        const tw2_entry *entry = &index->entries.at[slanting[i].key];
        uint32_t family = TURNED_TREES;
        float least = INFINITY;
        for (uint32_t other = 0; other < TURNED_TREES; other++) {
            const float shadow = slender_across(&shapes[entry->source], entry, turned[other].axis);
            if (shadow >= least) continue;
            least = shadow;
            family = other;
        }
        sizes[slanting[i].source = family]++;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t family = slanting[i].source;
        tw2_entry *entry = &index->entries.at[slanting[i].key];
        if (family == TURNED_TREES || sizes[family] < LEAST_FAMILY) continue;
        tkw_point centre, reach;
        tw2_tree_fit(&turned[family], &shapes[entry->source], &centre, &reach);
        if (tw2_is_finite_point(centre) && tw2_is_finite_point(reach))
            *entry = (tw2_entry){centre, reach, entry->source, UPRIGHT_TREES + family};
    }
}

/* Makes the entries, with their trees as their keys. */
static void classify(tw2_index *index, const tw2_shape *shapes, uint32_t count,
                     tw2_tree trees[TREES])
{
    tw2_entry *entries = index->entries.at;
    uint32_t kept = 0, slanting = 0, sized = 0;
    uint64_t widths = 0, heights = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!shapes[i].layers || !tw2_shape_is_finite(&shapes[i])) continue;
        const tkw_point reach = tw2_shape_reach(&shapes[i]);
        entries[kept] = (tw2_entry){shapes[i].centre, reach, i, 0};
        if (slants(&shapes[i], &entries[kept])) index->spare.at[slanting++].key = kept;
        widths += (uint64_t)side_magnitude(reach.x, reach.y);
        heights += (uint64_t)side_magnitude(reach.y, reach.x);
        sized += !tw2_is_zero(reach);
        kept++;
    }
    index->entries.count = kept;
    const int width = sized ? (int)((widths + sized / 2) / sized) : 0;
    const int height = sized ? (int)((heights + sized / 2) / sized) : 0;
    for (uint32_t i = 0; i < kept; i++)
        entries[i].key = band_of(magnitude(entries[i].reach.x), width) * BANDS +
                         band_of(magnitude(entries[i].reach.y), height);
    if (slanting >= LEAST_FAMILY) find_families(index, shapes, slanting, trees);
}

TW_INLINE void set_lane(tw2_node *nodes, uint32_t at, tkw_bounds box, uint32_t layers)
{
    tw2_node *node = &nodes[at / TW2_LANES];
    const uint32_t lane = at % TW2_LANES;
    node->low_x[lane] = box.low.x;
    node->low_y[lane] = box.low.y;
    node->high_x[lane] = box.high.x;
    node->high_y[lane] = box.high.y;
    node->layers[lane] = layers;
}

/* Clears the lanes after the last, and returns how many nodes the level has. */
static uint32_t end_level(tw2_node *nodes, uint32_t lanes)
{
    for (; lanes % TW2_LANES; lanes++)
        set_lane(nodes, lanes, (tkw_bounds){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}}, 0);
    return lanes / TW2_LANES;
}

static void enclose(tw2_node *parents, uint32_t at, const tw2_node *node)
{
    tkw_bounds box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    uint32_t layers = 0;
    for (int i = 0; i < TW2_LANES; i++) {
        box = tw2_join(box, (tkw_bounds){{node->low_x[i], node->low_y[i]},
                                         {node->high_x[i], node->high_y[i]}});
        layers |= node->layers[i];
    }
    set_lane(parents, at, box, layers);
}

static void build_tree(tw2_index *index, const tw2_shape *shapes, tw2_tree *tree)
{
    tw2_index_order(index, tree->first, tree->count);
    tw2_node *level = index->nodes.at + index->nodes.count;
    for (uint32_t i = 0; i < tree->count; i++) {
        const tw2_entry *entry = &index->entries.at[tree->first + i];
        index->shapes.at[tree->first + i] = shapes[entry->source];
        set_lane(level, i, tw2_round(entry->centre, entry->reach), shapes[entry->source].layers);
    }
    for (uint32_t count = end_level(level, tree->count);; tree->top++) {
        tree->levels[tree->top] = index->nodes.count;
        index->nodes.count += count;
        if (count == 1) return;
        for (uint32_t i = 0; i < count; i++)
            enclose(level + count, i, &level[i]);
        level += count;
        count = end_level(level, count);
    }
}

bool tw2_index_build(tw2_index *index, const tkw_allocator *allocator, const tw2_shape *shapes,
                     uint32_t count)
{
    index->shapes.count = index->entries.count = index->nodes.count = index->trees.count = 0;
    if (!count) return true;
    const size_t nodes = count / (TW2_LANES - 1) + TW_MIN(count, TREES) * TW2_MOST_LEVELS;
    if (!tw2_index_need_curve(index, allocator) || !TW_RESERVE(allocator, index->shapes, count) ||
        !TW_RESERVE(allocator, index->entries, count) ||
        !TW_RESERVE(allocator, index->spare, count) ||
        !TW_RESERVE(allocator, index->nodes, nodes) || !TW_RESERVE(allocator, index->trees, TREES))
        return false;

    tw2_tree trees[TREES] = {0};
    classify(index, shapes, count, trees);
    const tw2_entry *entries = index->entries.at;
    const uint32_t kept = index->shapes.count = index->entries.count;
    for (uint32_t i = 1; i < kept; i++)
        if (entries[i].key < entries[i - 1].key) tw2_index_sort(index, 0, kept, TREES);
    for (uint32_t first = 0, end = 0; first < kept; first = end) {
        tw2_tree *tree = &trees[entries[first].key];
        while (end < kept && entries[end].key == entries[first].key)
            end++;
        tree->first = first;
        tree->count = end - first;
        build_tree(index, shapes, tree);
        TW_PUSH(index->trees, *tree);
    }
    return true;
}

void tw2_index_release(tw2_index *index, const tkw_allocator *allocator)
{
    TW_RELEASE(allocator, index->shapes);
    TW_RELEASE(allocator, index->entries);
    TW_RELEASE(allocator, index->spare);
    TW_RELEASE(allocator, index->nodes);
    TW_RELEASE(allocator, index->trees);
    TW_RELEASE(allocator, index->curve);
}
