/* A pick is always written, and kept by moving on. That has no branch to be guessed wrongly. */
#include "search/block.h"

#include "world/filter.h"

void tw_copy_rows(tw_block *to, const tw_block *from, const uint32_t *picks, uint32_t count)
{
    for (tw_variables left = from->bound; left; left &= left - 1) {
        const uint32_t *column = tw_column_of(from, tw_lowest(left));
        uint32_t *copy = tw_column_of(to, tw_lowest(left));
        for (uint32_t i = 0; i < count; i++)
            copy[i] = column[picks[i]];
    }
    to->count = count;
}

/* Of some picks, keeps those whose entities have a type, or with `lacks` do not. */
static uint32_t keep_holders(const tkw_world *world, const tw_store *store, bool lacks,
                             const uint32_t *entities, uint32_t *restrict picks, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = picks[i], place = tw_place_of(world, entities[row]);
        const tw_column *column = tw_column_at(store, place >> TW_ROW_BITS);
        picks[kept] = row;
        kept += (column ? tw_test(column->bits, place % TW_PAGE_ROWS) : false) != lacks;
    }
    return kept;
}

/* For a filter that reaches both sides and has no alternatives. */
static uint32_t pick_matches(const tkw_world *world, const tw_filter *filter,
                             const uint32_t *entities, uint32_t count, uint32_t *picks)
{
    for (uint32_t row = 0; row < count; row++)
        picks[row] = row;
    for (uint32_t term = 0; term < filter->none_end; term++)
        count = keep_holders(world, filter->terms[term], term >= filter->any_end, entities, picks,
                             count);
    return count;
}

/* The heads at one end of a table that is not local, as a loop can keep them in registers. */
typedef struct heads {
    tw_head_block *const *blocks;
    size_t count, end;
} heads;

static heads heads_of(const tw_pair_table *table, uint32_t end)
{
    return (heads){table->heads.at, table->heads.count, table->symmetric ? 0 : end};
}

TW_INLINE const tw_pair_list *head_of(heads all, size_t entity)
{
    static const tw_pair_list empty;
    const size_t block = entity / TW_HEADS_PER_BLOCK;
    return TW_LIKELY(block < all.count && all.blocks[block])
               ? &all.blocks[block]->lists[all.end][entity % TW_HEADS_PER_BLOCK]
               : &empty;
}

/* Looks only at the lists' heads. It gives up, with TW_NO_BIT, if a source has several pairs. */
static uint32_t pick_by_heads(const tw_pair_table *table, const uint32_t *sources,
                              const uint32_t *targets, uint32_t count, bool negated,
                              uint32_t *restrict picks)
{
    if (table->local) return TW_NO_BIT;
    const heads all = heads_of(table, TW_SOURCE);
    uint32_t kept = 0;
    for (uint32_t row = 0; row < count; row++) {
        const tw_pair_list list = *head_of(all, sources[row]);
        if (TW_UNLIKELY(list.count > 1)) return TW_NO_BIT;
        picks[kept] = row;
        kept += (list.count & (list.first_opposite == targets[row])) != negated;
    }
    return kept;
}

static uint32_t pick_by_index(const tw_pair_table *table, const uint32_t *sources,
                              const uint32_t *targets, uint32_t count, bool negated,
                              uint32_t *restrict picks)
{
    const uint32_t mask = table->index.count - 1;
    for (uint32_t row = 0; row < count; row++)
        TW_PREFETCH(
            &table->index.at[tw_key_hash(tw_pair_key(table, sources[row], targets[row])) & mask]);
    uint32_t kept = 0;
    for (uint32_t row = 0; row < count; row++) {
        picks[kept] = row;
        kept += (tw_find_pair(table, sources[row], targets[row]) != TW_NO_BIT) != negated;
    }
    return kept;
}

static uint32_t pick_paired(const tw_term *term, const tw_block *block, bool negated,
                            uint32_t *picks)
{
    const tw_pair_table *table = term->edges.pairs->table;
    const uint32_t *sources = tw_column_of(block, term->ends[TW_SOURCE]),
                   *targets = tw_column_of(block, term->ends[TW_TARGET]);
    const uint32_t kept = pick_by_heads(table, sources, targets, block->count, negated, picks);
    return kept == TW_NO_BIT ? pick_by_index(table, sources, targets, block->count, negated, picks)
                             : kept;
}

static uint32_t pick_equal(const tw_term *term, const tw_block *block, bool negated,
                           uint32_t *restrict picks)
{
    const uint32_t *left = tw_column_of(block, term->ends[0]),
                   *right = tw_column_of(block, term->ends[1]);
    uint32_t kept = 0;
    for (uint32_t row = 0; row < block->count; row++) {
        picks[kept] = row;
        kept += (left[row] && left[row] == right[row]) != negated;
    }
    return kept;
}

static uint32_t pick_by_solving(tw_solver *solver, uint8_t index, const tw_block *block,
                                uint32_t *picks)
{

    uint32_t kept = 0;
    for (uint32_t row = 0; row < block->count && !solver->failed; row++) {
        tw_load_row(solver, block, row);
        picks[kept] = row;
        kept += tw_term_holds(solver, index);
    }
    return kept;
}

uint32_t tw_pick_holding(tw_solver *solver, uint8_t index, const tw_block *block,
                         tw_variables given, uint32_t *picks)
{
    const tkw_search *search = solver->search;
    const tw_term *term = &search->terms.at[index];
    if (term->kind == TW_MATCHES && !(term->binds & given)) {
        const tw_filter *filter = &search->filters.at[term->filter];
        if (filter->all_end == filter->any_end && !filter->local_only &&
            (filter->local_too || !solver->local_too))
            return pick_matches(solver->world, filter, tw_column_of(block, term->ends[0]),
                                block->count, picks);
    }
    if (term->kind == TW_COMPARES) return tw_pick_compared(solver, index, block, picks);
    const bool negated = term->kind == TW_NOT;
    if (negated) term = &search->terms.at[term->first];
    if (!(term->binds & ~block->bound)) {
        if (term->kind == TW_EQUALS) return pick_equal(term, block, negated, picks);
        if (tw_is_one_edge(term) && term->edges.pairs)
            return pick_paired(term, block, negated, picks);
    }
    return pick_by_solving(solver, index, block, picks);
}

uint32_t tw_pick_bindable(const tw_solver *solver, const tw_block *block, uint8_t variable,
                          uint32_t *picks)
{
    const uint32_t *entities = tw_column_of(block, variable);
    uint32_t kept = 0;
    for (uint32_t row = 0; row < block->count; row++) {
        picks[kept] = row;
        kept += entities[row] && tw_may_bind(solver, entities[row]);
    }
    return kept;
}

tw_degrees tw_find_partners(const tw_pair_table *table, uint32_t end, const uint32_t *entities,
                            uint32_t count, uint32_t *restrict partners)
{
    if (table->local) return TW_SOME_MORE;
    const heads all = heads_of(table, end);
    uint32_t found = 0;
    for (uint32_t row = 0; row < count; row++) {
        const tw_pair_list list = *head_of(all, entities[row]);
        if (TW_UNLIKELY(list.count > 1)) return TW_SOME_MORE;
        partners[row] = list.first_opposite;
        found += list.count;
    }
    return found == count ? TW_ALL_ONE : TW_AT_MOST_ONE;
}

tw_end tw_walk_stretches(const tw_pair_table *table, tw_stretch *stretches, uint32_t count,
                         uint32_t *restrict column)
{
    tw_end goes_on = 0;
    while (count) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < count; i++) {
            tw_stretch stretch = stretches[i];
            column[stretch.row++] = tw_opposite(table, stretch.next);
            stretch.next = tw_end_after(table, stretch.next);
            stretches[kept] = stretch;
            kept += stretch.row < stretch.stop;
            goes_on |= stretch.row < stretch.stop ? 0 : stretch.next;
        }
        count = kept;
    }
    return goes_on;
}
