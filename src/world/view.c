#include "world/view.h"

#include "base/hash.h"
#include "world/describe.h"
#include "world/filter.h"
#include "world/report.h"

bool tw_is_sortable(const tkw_field *field)
{
    return field &&
           (field->kind == TKW_KIND_STRING || (field->kind <= TKW_KIND_F64 && !field->growable &&
                                               field->size == tw_element_size(field)));
}

bool tw_view_admit(tkw_world *world, tw_view *view, tkw_entity entity)
{
    tw_view_state *state = view->state;
    if (!TW_EXTEND(&world->allocator, state->ranks, (size_t)entity.index + 1) ||
        !TW_EXTEND(&world->allocator, state->stale, (size_t)entity.index / 64 + 1))
        return false;
    state->ranks.at[entity.index].joined = ++state->joins;
    tw_set(state->stale.at, entity.index);
    return true;
}

void tw_view_dismiss(const tw_view *view, tkw_entity entity)
{
    view->state->ranks.at[entity.index].joined = 0;
    tw_set(view->state->stale.at, entity.index);
}

TW_INLINE uint64_t float_key(uint64_t bits, uint64_t sign, uint64_t infinity)
{
    const uint64_t magnitude = bits & (sign - 1);
    if (magnitude > infinity) return UINT64_MAX;
    return bits & sign ? sign - magnitude : sign + magnitude;
}

static const char *text_of(const tkw_field *field, const unsigned char *value, size_t *length)
{
    tkw_field items = *field;
    const char *text = (const char *)value + field->offset;
    if (field->growable) text = tw_items_of(field, text, &items);
    *length = tw_text_length(text, items.size);
    return text;
}

static bool is_numeric(const tw_view *view)
{
    return view->field && view->field->kind != TKW_KIND_STRING;
}

static uint64_t other_key(const tw_view *view, const unsigned char *value)
{
    const tkw_field *field = view->field;
    if (!field) return tw_hash_value(0, view->store->type, value);
    size_t length;
    if (field->kind == TKW_KIND_STRING) {
        const char *text = text_of(field, value, &length);
        return tw_hash_bytes(length, text, length);
    }
    uint64_t bits = 0;
    memcpy(&bits, value + field->offset, field->size);
    if (field->kind == TKW_KIND_F64) return float_key(bits, tw_bit(63), 0x7ff0000000000000U);
    const bool is_signed = field->kind != TKW_KIND_BOOL && (field->kind - TKW_KIND_I8) % 2 == 0;
    return is_signed ? bits ^ tw_bit(8 * (uint32_t)field->size - 1) : bits;
}

TW_INLINE uint64_t key_of(const tw_view *view, tkw_kind kind, size_t offset,
                          const unsigned char *value)
{
    if (kind != TKW_KIND_F32 && kind != TKW_KIND_I32) return other_key(view, value);
    uint32_t bits;
    memcpy(&bits, value + offset, sizeof bits);
    return kind == TKW_KIND_F32 ? float_key(bits, tw_bit(31), 0x7f800000U) : bits ^ tw_bit(31);
}

/* In the order of storage, which costs far less than the list's. */
static void notice_new_keys(tkw_world *world, const tw_view *view)
{
    tw_rank *ranks = view->state->ranks.at;
    const uint32_t known = view->state->ranks.count;
    const tkw_kind kind = view->field ? view->field->kind : TKW_KIND_UNKNOWN;
    const size_t offset = view->field ? view->field->offset : 0, size = view->store->size;
    tw_filter filter = *view->watcher->filter;
    filter.hidden = NULL;
    uint64_t mask[TW_PAGE_WORDS];
    TW_FOR_PAGES (page, world, &filter) {
        const tw_column *column = view->store->columns.at[page->index];
        tw_match_page(&filter, page, mask);
        for (uint32_t word = 0; word < TW_PAGE_WORDS; word++) {
            for (uint64_t left = mask[word]; left; left &= left - 1) {
                const uint32_t row = word * 64 + tw_lowest(left), index = page->entities[row];
                const uint64_t key = key_of(view, kind, offset, tw_value_at(column, row, size));
                if (index >= known || ranks[index].key == key) continue;
                ranks[index].key = key;
                tw_set(view->state->stale.at, index);
            }
        }
    }
}

static int compare_values(const tkw_world *world, const tw_view *view, tkw_entity a, tkw_entity b)
{
    const void *first = tw_value_of(world, a, view->store),
               *second = tw_value_of(world, b, view->store);
    if (view->compare) return view->compare(first, second, view->user);
    size_t length, other_length;
    const char *text = text_of(view->field, first, &length),
               *other = text_of(view->field, second, &other_length);
    const int order =
        length && other_length ? memcmp(text, other, TW_MIN(length, other_length)) : 0;
    return order ? order : (length > other_length) - (length < other_length);
}

TW_INLINE bool comes_before(const tkw_world *world, const tw_view *view, tkw_entity a, tkw_entity b)
{
    const tw_rank *first = &view->state->ranks.at[a.index],
                  *second = &view->state->ranks.at[b.index];
    const int order = is_numeric(view) ? (first->key > second->key) - (first->key < second->key)
                                       : compare_values(world, view, a, b);
    return order ? (order < 0) != view->descending : first->joined < second->joined;
}

/* A merge sort between two halves of a block. Returns the one that holds the result. */
static tkw_entity *sort_members(const tkw_world *world, const tw_view *view, tkw_entity *from,
                                size_t count)
{
    tkw_entity *to = from + count;
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t start = 0; start < count; start += 2 * width) {
            const size_t middle = TW_MIN(start + width, count), end = TW_MIN(middle + width, count);
            for (size_t out = start, a = start, b = middle; out < end; out++) {
                const bool takes_b =
                    a == middle || (b < end && comes_before(world, view, from[b], from[a]));
                to[out] = from[takes_b ? b++ : a++];
            }
        }
        tkw_entity *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

/* Merges from the back, finding each one's place by doubling steps and then halving them. */
static void merge_in(const tkw_world *world, const tw_view *view, const tkw_entity *sorted,
                     uint32_t count)
{
    tkw_entity *list = view->state->list.at;
    uint32_t end = view->state->list.count;
    view->state->list.count += count;
    for (; count; count--) {
        const tkw_entity entity = sorted[count - 1];
        uint32_t high = end, step = end / count + 1;
        for (; high >= step && comes_before(world, view, entity, list[high - step]); step *= 2)
            high -= step;
        for (uint32_t low = high >= step ? high - step + 1 : 0; low < high;) {
            const uint32_t middle = low + (high - low) / 2;
            if (comes_before(world, view, entity, list[middle]))
                high = middle;
            else
                low = middle + 1;
        }
        memmove(list + high + count, list + high, (end - high) * sizeof *list);
        list[high + count - 1] = entity;
        end = high;
    }
}

static bool sort_stale(tkw_world *world, tw_view *view)
{
    tw_view_state *state = view->state;
    const uint32_t stale = tw_count_set(state->stale.at, state->stale.count);
    if (!stale) return true;
    if (!TW_RESERVE(&world->allocator, view->scratch, 2 * (size_t)stale) ||
        !TW_RESERVE(&world->allocator, state->list, view->watcher->members->count))
        return false;

    uint32_t kept = 0, count = 0;
    for (uint32_t i = 0; i < state->list.count; i++) {
        const tkw_entity entity = state->list.at[i];
        state->list.at[kept] = entity;
        kept += !tw_test(state->stale.at, entity.index);
    }
    const bool shrank = kept < state->list.count;
    state->list.count = kept;
    TW_FOR_BITS (index, state->stale.at, state->stale.count)
        if (state->ranks.at[index].joined) view->scratch.at[count++] = tw_handle(world, index);
    memset(state->stale.at, 0, state->stale.count * sizeof(uint64_t));

    const uint32_t was_frozen = tw_freeze(world);
    merge_in(world, view, sort_members(world, view, view->scratch.at, count), count);
    tw_thaw(world, was_frozen);
    view->sorts += shrank || count;
    return true;
}

void tw_view_fetch(const tkw_world *world, const tw_view *view, uint32_t first)
{
    const tw_view_state *state = view->state;
    const uint32_t end = TW_MIN(first + TW_VIEW_FETCH, state->list.count);
    uint32_t indices[TW_VIEW_FETCH], count = 0;
    for (uint32_t at = first; at < end; at++) {
        indices[count] = state->list.at[at].index;
        count += !tw_test(state->stale.at, indices[count]);
    }
    tw_fetch_entities(world, view->watcher->filter, indices, count);
}

static bool next_in_view(tkw_iter *iter)
{
    tkw_world *world = iter->private_.world;
    const tw_view *view = iter->private_.source;
    if (iter->private_.serial != world->views_ended || iter->private_.spawns != view->sorts) {
        tw_fail(world, TKW_ERROR_ARGUMENT,
                "tkw_next: an ordered view was sorted again or removed in the middle of a loop, so "
                "that has ended; finish one loop first");
        return false;
    }
    return tw_view_next(world, view, &iter->private_.word, &iter->entity);
}

bool tw_view_sort(tkw_world *world, tw_view *view)
{
    const bool admitted = tw_admit_pending(world, view->watcher);
    if (admitted) notice_new_keys(world, view);
    if (admitted && sort_stale(world, view)) return true;
    tw_trouble(world, TKW_ERROR_MEMORY, "out of memory while sorting by %s, so the loop is empty",
               view->store->type->name);
    return false;
}

tkw_iter tw_view_iterate(tkw_world *world, tw_view *view)
{
    if (!view->held && !tw_view_sort(world, view)) return (tkw_iter){0};
    tkw_iter iter = tw_custom_iterate(world, next_in_view, view);
    iter.private_.serial = world->views_ended;
    iter.private_.spawns = view->sorts;
    return iter;
}
