/* Comparing fields for a block of bindings. Numbers are read a column at a time, as doubles. */
#include "search/block.h"

/* From here up, two whole numbers can be the same double. */
#define INEXACT 9007199254740992.0

enum { SHARE = 128 }; /* the rows that are read at once */

/* What one side of a comparison is in some rows. */
typedef struct numbers {
    double values[SHARE];
    bool present[SHARE];
} numbers;

static bool is_number(const tw_comparand *side, const tkw_field *field)
{
    if (!side->store) return side->kind == TKW_KIND_F64;
    return field->kind && field->kind <= TKW_KIND_F64 && !field->growable;
}

TW_INLINE double read_number(tkw_kind kind, const unsigned char *at)
{
    float single;
    int32_t whole;
    if (kind == TKW_KIND_F32) return (double)*(float *)memcpy(&single, at, sizeof single);
    if (kind == TKW_KIND_I32) return *(int32_t *)memcpy(&whole, at, sizeof whole);
    return tkw_number_to_double(tkw_number_read(kind, at));
}

TW_INLINE const unsigned char *value_in_row(const tkw_world *world, const tw_comparand *side,
                                            const tw_block *block, uint32_t row)
{
    const uint32_t entity = tw_column_of(block, side->ends[0])[row];
    const tw_pairs *pairs = side->store->pairs;
    if (pairs)
        return tw_value_in_slot(
            pairs, tw_find_pair(pairs->table, entity, tw_column_of(block, side->ends[1])[row]));
    if (!entity) return NULL;
    const uint32_t place = tw_place_of(world, entity);
    const tw_column *column = tw_holding(side->store, place);
    return column ? tw_value_at(column, place % TW_PAGE_ROWS, side->store->size) : NULL;
}

static void read_field(const tkw_world *world, const tw_comparand *side, const tw_located *field,
                       const tw_block *block, uint32_t first, numbers *restrict read)
{
    const uint32_t count = TW_MIN(block->count - first, SHARE);
    for (uint32_t i = 0; i < count; i++) {
        const unsigned char *value = value_in_row(world, side, block, first + i);
        read->present[i] = value != NULL;
        read->values[i] = value ? read_number(field->field.kind, value + field->offset) : 0;
    }
}

static void read_constant(const tw_comparand *side, uint32_t count, numbers *read)
{
    const double value = tkw_number_to_double(side->number);
    for (uint32_t i = 0; i < count; i++) {
        read->values[i] = value;
        read->present[i] = true;
    }
}

static bool holds_in_row(tw_solver *solver, uint8_t index, const tw_block *block, uint32_t row)
{
    tw_load_row(solver, block, row);
    return tw_comparison_holds(solver, index);
}

static uint32_t pick_numbers(tw_solver *solver, uint8_t index, const tw_block *block,
                             uint32_t *picks)
{
    const tw_term *term = &solver->search->terms.at[index];
    const tw_located *fields = &solver->fields.at[2 * (size_t)index];
    numbers sides[2] = {0};
    uint32_t kept = 0;
    if (!term->sides[1].store)
        read_constant(&term->sides[1], TW_MIN(block->count, SHARE), &sides[1]);
    for (uint32_t first = 0; first < block->count; first += SHARE) {
        for (int side = 0; side < 2 && term->sides[side].store; side++)
            read_field(solver->world, &term->sides[side], &fields[side], block, first,
                       &sides[side]);
        for (uint32_t i = 0; i < TW_MIN(block->count - first, SHARE); i++) {
            const double x = sides[0].values[i], y = sides[1].values[i];
            const int order =
                (x < y) * TW_LESS | (x > y) * TW_GREATER | ((x <= y) & (x >= y)) * TW_SAME;
            bool holds = term->accepts & (order ? order : TW_UNORDERED);
            if (TW_UNLIKELY(x >= INEXACT || x <= -INEXACT))
                holds = holds_in_row(solver, index, block, first + i);
            picks[kept] = first + i;
            kept += holds & sides[0].present[i] & sides[1].present[i];
        }
    }
    return kept;
}

uint32_t tw_pick_compared(tw_solver *solver, uint8_t index, const tw_block *block, uint32_t *picks)
{
    const tw_comparand *sides = solver->search->terms.at[index].sides;
    const tw_located *fields = &solver->fields.at[2 * (size_t)index];
    if (is_number(&sides[0], &fields[0].field) && is_number(&sides[1], &fields[1].field))
        return pick_numbers(solver, index, block, picks);
    uint32_t kept = 0;
    for (uint32_t row = 0; row < block->count; row++) {
        picks[kept] = row;
        kept += holds_in_row(solver, index, block, row);
    }
    return kept;
}
