/* Putting a tree's entries in an order that keeps neighbours together. */
#include "2d/collision/index.h"

enum { SIDE = 1 << TW2_CURVE_BITS, CELLS = SIDE * SIDE, MOST_UNORDERED = 12 };

static uint16_t place_on_curve(uint32_t x, uint32_t y)
{
    uint32_t place = 0;
    for (uint32_t half = SIDE / 2; half; half /= 2) {
        const bool right = x & half, lower = y & half;
        place = place << 2 | (right ? 3U - lower : lower);
        if (lower) continue;
        const uint32_t old_x = right ? ~x : x;
        x = right ? ~y : y;
        y = old_x;
    }
    return (uint16_t)place;
}

bool tw2_index_need_curve(tw2_index *index, const tkw_allocator *allocator)
{
    if (index->curve.count) return true;
    if (!TW_EXTEND(allocator, index->curve, CELLS)) return false;
    for (uint32_t cell = 0; cell < CELLS; cell++)
        index->curve.at[cell] = place_on_curve(cell % SIDE, cell / SIDE);
    return true;
}

TW_NOINLINE void tw2_index_sort(tw2_index *index, uint32_t first, uint32_t count, uint32_t keys)
{
    tw2_entry *entries = index->entries.at + first, *spare = index->spare.at;
    uint32_t starts[CELLS];
    memset(starts, 0, keys * sizeof *starts);
    memcpy(spare, entries, count * sizeof *entries);
    for (uint32_t i = 0; i < count; i++)
        starts[spare[i].key]++;
    for (uint32_t key = 0, sum = 0; key < keys; key++) {
        sum += starts[key];
        starts[key] = sum - starts[key];
    }
    for (uint32_t i = 0; i < count; i++)
        entries[starts[spare[i].key]++] = spare[i];
}

/* A grid over some entries' centres. */
typedef struct grid {
    tkw_point low;
    double columns_per_unit, rows_per_unit;
} grid;

/* Its cells have the proportions of the mean entry, so a stack of long shapes is cut between them
 * and not across them. False if the entries are all at one spot. */
static bool plan_grid(const tw2_entry *entries, uint32_t count, grid *plan)
{
    tkw_bounds centres = {entries->centre, entries->centre};
    double widths = 0, heights = 0;
    for (uint32_t i = 0; i < count; i++) {
        centres = tw2_join(centres, (tkw_bounds){entries[i].centre, entries[i].centre});
        widths += (double)entries[i].reach.x;
        heights += (double)entries[i].reach.y;
    }
    const double wide = (double)centres.high.x - (double)centres.low.x;
    const double high = (double)centres.high.y - (double)centres.low.y;
    const double spread = TW_MAX(wide, high);
    if (!(spread > 0)) return false;
    widths += spread;
    heights += spread;
    const double cells = (SIDE - 0.01) / TW_MAX(wide / widths, high / heights);
    *plan = (grid){centres.low, cells / widths, cells / heights};
    return true;
}

/* Entries that crowd into one cell get a grid of their own, so a far one spoils nothing. */
void tw2_index_order(tw2_index *index, uint32_t first,
                     uint32_t count) /* NOLINT(misc-no-recursion) */
{
    tw2_entry *entries = index->entries.at + first;
    grid plan;
    if (count <= MOST_UNORDERED || !plan_grid(entries, count, &plan)) return;
    uint32_t shift = 0;
    while ((uint64_t)CELLS >> shift > TW_MAX(4 * (uint64_t)count, 64))
        shift += 2;
    for (uint32_t i = 0; i < count; i++) {
        const tkw_point at = entries[i].centre;
        const int column = (int)(((double)at.x - (double)plan.low.x) * plan.columns_per_unit);
        const int row = (int)(((double)at.y - (double)plan.low.y) * plan.rows_per_unit);
        entries[i].key = (uint32_t)index->curve.at[row * SIDE + column] >> shift;
    }
    tw2_index_sort(index, first, count, CELLS >> shift);
    for (uint32_t start = 0; start + MOST_UNORDERED < count; start++) {
        uint32_t end = start + MOST_UNORDERED;
        if (entries[end].key != entries[start].key) continue;
        while (end < count && entries[end].key == entries[start].key)
            end++;
        tw2_index_order(index, first + start, end - start);
        start = end - 1;
    }
}
