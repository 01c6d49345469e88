/* Comparing fields in a search. */
#include "fields/describe.h"
#include "search/solver.h"

bool tw_locate_fields(tw_solver *solver)
{
    const tkw_search *search = solver->search;
    if (!search->compares) return true;
    if (!TW_EXTEND(&solver->world->stage_allocator, solver->fields,
                   2 * (size_t)search->terms.count))
        return false;
    for (uint32_t i = 0; i < solver->fields.count; i++) {
        const tw_comparand *side = &search->terms.at[i / 2].sides[i % 2];
        tkw_path_end end;
        if (side->store && !tkw_follow_path(side->store->type, NULL, side->path, &end))
            solver->fields.at[i] = (tw_located){end.field, end.offset};
    }
    return true;
}

/* What one side of a comparison is just now. */
typedef struct reading {
    tkw_kind family; /* as a comparand's .kind; TKW_KIND_UNKNOWN if there is no such value */
    tkw_number number;
    const char *text;
    size_t length;
    tkw_entity entity;
} reading;

static const unsigned char *value_of(const tw_solver *solver, const tw_comparand *side)
{
    const uint32_t source = solver->values[side->ends[0]];
    const tw_pairs *pairs = side->store->pairs;
    if (!pairs)
        return source ? tw_value_of(solver->world, tw_handle(solver->world, source), side->store)
                      : NULL;
    const tw_slots *slots = &pairs->table->slots;
    const uint32_t slot = tw_find_pair(pairs->table, source, solver->values[side->ends[1]]);
    return slot == TW_NO_BIT ? NULL : tw_pair_value(slots, tw_pair_at(slots, slot));
}

static reading read_field(const tkw_field *field, const unsigned char *at)
{
    reading read = {.family = field->kind};
    if (field->kind == TKW_KIND_STRING) {
        tkw_field items = *field;
        read.text = field->growable ? tkw_items_of(field, at, &items) : (const char *)at;
        read.length = tw_text_length(read.text, items.size);
    } else if (field->growable || field->kind > TKW_KIND_ENTITY || !field->kind) {
        read.family = TKW_KIND_UNKNOWN;
    } else if (field->kind == TKW_KIND_ENTITY) {
        memcpy(&read.entity, at, sizeof read.entity);
    } else {
        read = (reading){.family = TKW_KIND_F64, .number = tkw_number_read(field->kind, at)};
    }
    return read;
}

static reading read_side(const tw_solver *solver, const tw_comparand *side, const tw_located *field)
{
    if (side->store) {
        const unsigned char *value = value_of(solver, side);
        return value ? read_field(&field->field, value + field->offset) : (reading){0};
    }
    reading read = {
        side->kind, side->number, side->text, side->text ? strlen(side->text) : 0, {0, 0}};
    if (side->kind != TKW_KIND_ENTITY || side->ends[0] == TW_ANYTHING) return read;
    const uint32_t entity = solver->values[side->ends[0]];
    if (!entity) return (reading){0};
    read.entity = tw_handle(solver->world, entity);
    return read;
}

static uint8_t order_of(int sign)
{
    if (!sign) return TW_SAME;
    return sign < 0 ? TW_LESS : TW_GREATER;
}

/* Two whole numbers are compared exactly, however large. */
static uint8_t order_numbers(tkw_number a, tkw_number b)
{
    if (a.is_real || b.is_real) {
        const double x = tkw_number_to_double(a), y = tkw_number_to_double(b);
        return x <= y || x > y ? order_of((x > y) - (x < y)) : TW_UNORDERED;
    }
    if (a.negative != b.negative) return a.negative ? TW_LESS : TW_GREATER;
    const int sign = (a.magnitude > b.magnitude) - (a.magnitude < b.magnitude);
    return order_of(a.negative ? -sign : sign);
}

static uint8_t order_texts(const reading *a, const reading *b)
{
    const size_t shared = TW_MIN(a->length, b->length);
    const int sign = shared ? memcmp(a->text, b->text, shared) : 0;
    return order_of(sign ? sign : (a->length > b->length) - (a->length < b->length));
}

bool tw_comparison_holds(const tw_solver *solver, uint8_t term)
{
    const tw_term *own = &solver->search->terms.at[term];
    const tw_located *fields = &solver->fields.at[2 * (size_t)term];
    const reading a = read_side(solver, &own->sides[0], &fields[0]),
                  b = read_side(solver, &own->sides[1], &fields[1]);
    if (!a.family || a.family != b.family) return false;
    if (a.family == TKW_KIND_ENTITY)
        return own->accepts & (tw_same(a.entity, b.entity) ? TW_SAME : TW_UNORDERED);
    return own->accepts &
           (a.family == TKW_KIND_STRING ? order_texts(&a, &b) : order_numbers(a.number, b.number));
}
