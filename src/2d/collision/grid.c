#include "2d/collision/grid.h"

#include <math.h>

#include "2d/space/place.h"

static tw2_grid_entry bound(const tw2_solid *solid, uint32_t index)
{
    const tkw_point reach = tw2_solid_reach(solid), at = solid->centre;
    return (tw2_grid_entry){.low = {at.x - reach.x, at.y - reach.y},
                            .high = {at.x + reach.x, at.y + reach.y},
                            .layers = solid->layers,
                            .solid = index};
}

/* The power of two that its bounds are narrower than. */
static int magnitude(const tw2_grid_entry *entry)
{
    const float width = entry->high.x - entry->low.x, height = entry->high.y - entry->low.y;
    const float size = TW_MAX(width, height);
    uint32_t bits;
    memcpy(&bits, &size, sizeof bits);
    return (int)(bits >> 23 & 255) - 126;
}

/* The finest cells are up to four times as wide as the median solid. Points do not count. */
static int finest_magnitude(const tw2_solid *solids, uint32_t count)
{
    uint32_t counts[256] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const tw2_grid_entry entry = bound(&solids[i], i);
        counts[magnitude(&entry) + 126]++;
    }
    const uint32_t half = (count - counts[0] + 1) / 2;
    int at = 0;
    for (uint32_t seen = 0; seen < half;)
        seen += counts[++at];
    return at ? at - 126 + 1 : 0;
}

/* The last level takes all that are too large for the others, in one cell. */
static int level_of(const tw2_grid_entry *entry, int finest)
{
    const int above = magnitude(entry) - finest;
    return above <= 0 ? 0 : TW_MIN((above + 1) / 2, TW2_GRID_LEVELS - 1);
}

/* Cells far from the origin are merged, and so is NaN. */
static int32_t cell_of(const tw2_grid_level *level, float at)
{
    const double farthest = 1 << 30, cell = at * level->cells_per_unit;
    return (int32_t)(cell < farthest ? cell > -farthest ? floor(cell) : -farthest : farthest);
}

static uint32_t bucket_of(const tw2_grid_level *level, int32_t column, int32_t row)
{
    const uint32_t start = (uint32_t)((uint32_t)row * 0x9e3779b97f4a7c15U >> 32);
    return level->first_bucket + ((start + (uint32_t)column) & level->mask);
}

/* Returns the number of buckets. */
static size_t plan_levels(tw2_grid *grid, const tw2_solid *solids, uint32_t count, int finest)
{
    for (uint32_t i = 0; i < count; i++) {
        const tw2_grid_entry entry = bound(&solids[i], i);
        tw2_grid_level *level = &grid->levels[level_of(&entry, finest)];
        level->count++;
        level->layers |= entry.layers;
    }
    size_t buckets = 0;
    for (int i = 0; i < TW2_GRID_LEVELS; i++) {
        tw2_grid_level *level = &grid->levels[i];
        level->cells_per_unit = i < TW2_GRID_LEVELS - 1 ? ldexp(1, -finest - 2 * i) : 0;
        level->first_bucket = (uint32_t)buckets;
        while (level->mask < level->count)
            level->mask = 2 * level->mask + 1;
        buckets += (size_t)level->mask + 1;
    }
    return buckets;
}

static uint32_t file_entry(const tw2_grid *grid, tw2_grid_entry *entry, int finest)
{
    const tw2_grid_level *level = &grid->levels[level_of(entry, finest)];
    entry->column = cell_of(level, entry->low.x);
    entry->row = cell_of(level, entry->low.y);
    return bucket_of(level, entry->column, entry->row);
}

bool tw2_grid_build(tw2_grid *grid, const tkw_allocator *allocator, const tw2_solid *solids,
                    uint32_t count)
{
    memset(grid->levels, 0, sizeof grid->levels);
    grid->starts.count = grid->entries.count = 0;
    if (!count) return true;
    const int finest = finest_magnitude(solids, count);
    const size_t buckets = plan_levels(grid, solids, count, finest);
    if (!TW_EXTEND(allocator, grid->starts, buckets + 1) ||
        !TW_RESERVE(allocator, grid->entries, count)) {
        memset(grid->levels, 0, sizeof grid->levels);
        return false;
    }

    /* A counting sort, from the back so that each bucket keeps the list's order. */
    uint32_t *starts = grid->starts.at;
    for (uint32_t i = 0; i < count; i++) {
        tw2_grid_entry entry = bound(&solids[i], i);
        starts[file_entry(grid, &entry, finest)]++;
    }
    for (size_t bucket = 1; bucket <= buckets; bucket++)
        starts[bucket] += starts[bucket - 1];
    for (uint32_t i = count; i--;) {
        tw2_grid_entry entry = bound(&solids[i], i);
        const uint32_t at = --starts[file_entry(grid, &entry, finest)];
        grid->entries.at[at] = entry;
    }
    grid->entries.count = count;
    return true;
}

void tw2_grid_release(tw2_grid *grid, const tkw_allocator *allocator)
{
    TW_RELEASE(allocator, grid->starts);
    TW_RELEASE(allocator, grid->entries);
}

typedef struct search {
    const tw2_grid *grid;
    tw2_grid_entry near;
    bool (*visit)(uint32_t solid, void *data);
    void *data;
} search;

/* False to stop. */
static bool consider(const search *by, const tw2_grid_entry *entry)
{
    const tw2_grid_entry *near = &by->near;
    const bool meets = entry->layers & near->layers && entry->low.x <= near->high.x &&
                       entry->high.x >= near->low.x && entry->low.y <= near->high.y &&
                       entry->high.y >= near->low.y;
    return !meets || by->visit(entry->solid, by->data);
}

/* A solid is filed by its low corner, so it can reach into the next cell. */
static bool search_level(const search *by, const tw2_grid_level *level)
{
    const uint32_t *starts = by->grid->starts.at;
    const tw2_grid_entry *entries = by->grid->entries.at;
    const int32_t left = cell_of(level, by->near.low.x) - 1,
                  right = cell_of(level, by->near.high.x);
    const int32_t top = cell_of(level, by->near.low.y) - 1,
                  bottom = cell_of(level, by->near.high.y);
    if (level->cells_per_unit == 0 ||
        ((int64_t)right - left + 1) * ((int64_t)bottom - top + 1) > level->count) {
        for (uint32_t i = 0; i < level->count; i++)
            if (!consider(by, &entries[starts[level->first_bucket] + i])) return false;
        return true;
    }
    for (int32_t row = top; row <= bottom; row++) {
        for (int32_t column = left; column <= right; column++) {
            const uint32_t bucket = bucket_of(level, column, row);
            for (uint32_t at = starts[bucket]; at < starts[bucket + 1]; at++)
                if (entries[at].column == column && entries[at].row == row &&
                    !consider(by, &entries[at]))
                    return false;
        }
    }
    return true;
}

void tw2_grid_search(const tw2_grid *grid, const tw2_solid *near, uint32_t layers,
                     bool (*visit)(uint32_t solid, void *data), void *data)
{
    search by = {grid, bound(near, 0), visit, data};
    by.near.layers = layers;
    for (int i = 0; i < TW2_GRID_LEVELS; i++)
        if (grid->levels[i].layers & layers && !search_level(&by, &grid->levels[i])) return;
}
