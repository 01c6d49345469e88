/* The longest recent step, of the world and of each system. A mean would hide a rare long one. */
#include <stdlib.h>

#include "inspect/inspector.h"

#define WINDOW UINT64_C(5000000000) /* in nanoseconds */

typedef struct record {
    uint32_t system;     /* zero for the whole step */
    uint64_t total;      /* its time so far */
    uint64_t longest[2]; /* in this window, and in the one before */
} record;

/* The records are in order of id. */
typedef struct twi_peaks {
    uint64_t window_start;
    size_t count;
    record records[];
} twi_peaks;

static int by_system(const void *a, const void *b)
{
    const uint32_t x = ((const record *)a)->system, y = ((const record *)b)->system;
    return (x > y) - (x < y);
}

static const record *record_of(const twi_peaks *peaks, uint32_t system)
{
    return peaks ? bsearch(&(record){.system = system}, peaks->records, peaks->count,
                           sizeof(record), by_system)
                 : NULL;
}

static record advance(const record *old, uint32_t system, uint64_t total, bool new_window)
{
    if (!old) return (record){system, total, {0, 0}};
    const uint64_t spent = total - TW_MIN(total, old->total);
    return new_window ? (record){system, total, {spent, old->longest[0]}}
                      : (record){system, total, {TW_MAX(spent, old->longest[0]), old->longest[1]}};
}

/* The list is made anew each time, as systems come and go. */
void twi_note_peaks(twi_inspector *inspector, uint64_t nanoseconds)
{
    tkw_world *world = inspector->world;
    const twi_peaks *old = inspector->peaks;
    const size_t count = tkw_world_systems(world, NULL, 0) + 1;
    tkw_system *systems = twi_all_systems(world);
    twi_peaks *peaks = systems ? malloc(sizeof *peaks + count * sizeof(record)) : NULL;
    inspector->timed_nanoseconds += nanoseconds;
    if (peaks) {
        const uint64_t now = tw_nanoseconds();
        const bool new_window = !old || now - old->window_start > WINDOW;
        peaks->window_start = new_window ? now : old->window_start;
        peaks->count = count;
        for (size_t i = 0; i < count; i++) {
            const uint32_t id = systems[i].id;
            const uint64_t total = id ? tkw_system_profile(world, systems[i]).nanoseconds
                                      : inspector->timed_nanoseconds;
            peaks->records[i] = advance(record_of(old, id), id, total, new_window);
        }
        qsort(peaks->records, count, sizeof(record), by_system);
        twi_release_peaks(inspector);
        inspector->peaks = peaks;
    }
    free(systems);
}

uint64_t twi_peak_of(const twi_inspector *inspector, tkw_system system)
{
    const record *found = record_of(inspector->peaks, system.id);
    return found ? TW_MAX(found->longest[0], found->longest[1]) : 0;
}

void twi_release_peaks(twi_inspector *inspector)
{
    free(inspector->peaks);
    inspector->peaks = NULL;
}
