/* Overlaps by a grid that knows the circles' one size, and the field's. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "subjects/plain/arrays.h"
#include "workloads/circles.h"

enum { CELL = 2 * CIRCLE_RADIUS, SIDE = FIELD_SIDE / CELL + 1, CELLS = SIDE * SIDE };

static int cell_of(Position place)
{
    return (int)(place.y / CELL) * SIDE + (int)(place.x / CELL);
}

static uint64_t meet(Position own, const Position *others, int first, int end, int self)
{
    uint64_t sum = 0;
    for (int i = first; i < end; i++) {
        const float x = own.x - others[i].x, y = own.y - others[i].y, square = x * x + y * y;
        if (square >= CELL * CELL || i == self) continue;
        const float length = sqrtf(square);
        sum += length > 0 ? kernel_contact(x / length, y / length, CELL - length)
                          : kernel_contact(i < self ? 1 : -1, 0, CELL);
    }
    return sum;
}

static void contacts(bench_run *run)
{
    static int starts[CELLS + 2];
    const int count = run->job.entities;
    Position *homes = circle_homes(count), *places = run->handles, *sorted = run->shuffled;
    while (run_step(run)) {
        memset(starts, 0, sizeof starts);
        for (int i = 0; i < count; i++) {
            places[i] = circle_place(homes, i, run->step);
            starts[cell_of(places[i]) + 2]++;
        }
        for (int cell = 2; cell < CELLS + 2; cell++)
            starts[cell] += starts[cell - 1];
        for (int i = 0; i < count; i++)
            sorted[starts[cell_of(places[i]) + 1]++] = places[i];
        uint64_t sum = 0;
        for (int i = 0; i < count; i++)
            for (int cell = cell_of(sorted[i]), row = cell - SIDE; row <= cell + SIDE; row += SIDE)
                sum += meet(sorted[i], sorted, starts[row - 1], starts[row + 2], i);
        run->checksum += sum;
    }
    free(homes);
}

const bench_way plain_circle_ways[] = {
    {WORK_CONTACTS, "a grid, by a counting sort", contacts, 0, 0},
    {WORK_CONTACT_EVENTS, "a grid, by a counting sort", contacts, 0, 0},
    {0},
};
