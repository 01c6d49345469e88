/* Blocks of bindings, and the loops that put one question to every row of a block.
 *
 * No row's answer depends on another's, so their cache misses overlap. What is the same for all of
 * them is looked up once. */
#ifndef TW_SEARCH_BLOCK_H
#define TW_SEARCH_BLOCK_H

#include "search/solver.h"

enum { TW_BLOCK_ROWS = 1024 };

/* Each row is one binding of some variables. It has a column of entities' indices for each. */
typedef struct tw_block {
    uint32_t *cells; /* room for a column for every variable of the search */
    uint32_t count;
    tw_variables bound;
} tw_block;

static inline uint32_t *tw_column_of(const tw_block *block, uint32_t variable)
{
    return block->cells + (size_t)variable * TW_BLOCK_ROWS;
}

/* Gives the solver one row's bindings. */
static inline void tw_load_row(tw_solver *solver, const tw_block *block, uint32_t row)
{
    solver->bound = block->bound;
    for (tw_variables left = block->bound; left; left &= left - 1)
        solver->values[tw_lowest(left)] = tw_column_of(block, tw_lowest(left))[row];
}

/* Copies the picked rows of `from` to the start of `to`, which may be the same block if the picks
 * ascend. Other columns of `to` are left as they are. */
void tw_copy_rows(tw_block *to, const tw_block *from, const uint32_t *picks, uint32_t count);

/* Writes the rows in which a term holds to `picks`, in order, and returns how many there are. The
 * block must bind the term's variables. `given` are those that may stand for no entity. */
uint32_t tw_pick_holding(tw_solver *solver, uint8_t index, const tw_block *block,
                         tw_variables given, uint32_t *picks);

/* The same for a TW_COMPARES. */
uint32_t tw_pick_compared(tw_solver *solver, uint8_t index, const tw_block *block, uint32_t *picks);

/* The same for the rows in which a variable has an entity that it may be bound to. */
uint32_t tw_pick_bindable(const tw_solver *solver, const tw_block *block, uint8_t variable,
                          uint32_t *picks);

/* The lengths of some lists of pairs. */
typedef enum tw_degrees { TW_ALL_ONE, TW_AT_MOST_ONE, TW_SOME_MORE } tw_degrees;

/* Finds the one entity that is paired with each of some that are at `end`, or zero if there is
 * none. It gives up, with TW_SOME_MORE, if any has several or the table is local. */
tw_degrees tw_find_partners(const tw_pair_table *table, uint32_t end, const uint32_t *entities,
                            uint32_t count, uint32_t *partners);

/* A stretch of a list of pairs, whose entities go to the rows from `row` up to `stop`. */
typedef struct tw_stretch {
    tw_end next;
    uint32_t row, stop;
} tw_stretch;

/* Follows several stretches side by side, and uses them up. At most one may stop before its list
 * does, and it returns where that goes on, or zero. */
tw_end tw_walk_stretches(const tw_pair_table *table, tw_stretch *stretches, uint32_t count,
                         uint32_t *column);

#endif
