#include "world/view.h"

#include "base/hash.h"
#include "fields/describe.h"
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
    const uint32_t id = tw_member_id(view->watcher, entity.index);
    if (!tw_tracker_reserve(&state->marks, &world->allocator, id / TW_RANKS_PER_GROUP + 1) ||
        !TW_EXTEND(&world->allocator, state->ranks, (size_t)id + 1) ||
        !TW_EXTEND(&world->allocator, state->stale, (size_t)id / 64 + 1))
        return false;
    tw_set_joined(state, id, ++state->joins);
    return true;
}

void tw_view_dismiss(const tw_view *view, tkw_entity entity)
{
    tw_set_joined(view->state, tw_member_id(view->watcher, entity.index), 0);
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
    if (field->growable) text = tkw_items_of(field, text, &items);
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

TW_INLINE void notice_key(tw_rank *ranks, uint32_t known, uint64_t *stale, uint32_t index,
                          uint64_t key)
{
    if (TW_LIKELY(index >= known || ranks[index].key == key)) return;
    ranks[index].key = key;
    tw_set(stale, index);
}

/* For a shared view, and a page whose rows all match and lie in an array. */
TW_INLINE void notice_in_array(const tw_view *view, const tw_page *page, const unsigned char *value,
                               tkw_kind kind)
{
    const tw_view_state state = *view->state;
    const size_t offset = view->field->offset, size = view->store->size;
    for (const uint32_t *index = page->entities, *end = index + page->count; index < end;
         value += size)
        notice_key(state.ranks.at, state.ranks.count, state.stale.at, *index++,
                   key_of(view, kind, offset, value));
}

/* In the order of storage, which costs far less than the list's. */
static void notice_new_keys(tkw_world *world, const tw_view *view)
{
    const tw_view_state state = *view->state;
    const tkw_kind kind = view->field ? view->field->kind : TKW_KIND_UNKNOWN;
    const size_t offset = view->field ? view->field->offset : 0, size = view->store->size;
    const tw_watcher watcher = *view->watcher; /* which the loop cannot then change */
    tw_filter filter = *watcher.filter;
    filter.hidden = NULL;
    uint64_t mask[TW_PAGE_WORDS];
    TW_FOR_PAGES (page, world, &filter) {
        const tw_column *column = view->store->columns.at[page->index];
        if ((kind == TKW_KIND_F32 || kind == TKW_KIND_I32) && column->array && !watcher.local &&
            tw_matches_whole_page(&filter, page)) {
            if (kind == TKW_KIND_F32)
                notice_in_array(view, page, column->array, TKW_KIND_F32);
            else
                notice_in_array(view, page, column->array, TKW_KIND_I32);
            continue;
        }
        tw_match_page(&filter, page, mask);
        for (uint32_t word = 0; word < TW_PAGE_WORDS; word++) {
            for (uint64_t left = mask[word]; left; left &= left - 1) {
                const uint32_t row = word * 64 + tw_lowest(left);
                notice_key(state.ranks.at, state.ranks.count, state.stale.at,
                           tw_member_id(&watcher, page->entities[row]),
                           key_of(view, kind, offset, tw_value_at(column, row, size)));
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

static TW_NOINLINE bool breaks_tie(const tkw_world *world, const tw_view *view, uint32_t a,
                                   uint32_t b)
{
    const tw_rank *first = &view->state->ranks.at[a], *second = &view->state->ranks.at[b];
    const int order = is_numeric(view)
                          ? (first->key > second->key) - (first->key < second->key)
                          : compare_values(world, view, tw_member(world, view->watcher, a),
                                           tw_member(world, view->watcher, b));
    return order ? (order < 0) != view->descending : first->joined < second->joined;
}

TW_INLINE bool comes_before(const tkw_world *world, const tw_view *view, tw_listed a, tw_listed b)
{
    return TW_LIKELY(a.rough_key != b.rough_key) ? a.rough_key < b.rough_key
                                                 : breaks_tie(world, view, a.index, b.index);
}

static tw_listed list_entry(const tw_view *view, uint32_t index)
{
    if (!is_numeric(view)) return (tw_listed){index, 0};
    const uint64_t key = view->state->ranks.at[index].key;
    const uint32_t rough_key = (uint32_t)(view->field->size > 4 ? key >> 32 : key);
    return (tw_listed){index, view->descending ? ~rough_key : rough_key};
}

/* A merge sort between two halves of a block. Returns the one that holds the result. */
static tw_listed *sort_members(const tkw_world *world, const tw_view *view, tw_listed *from,
                               size_t count)
{
    tw_listed *to = from + count;
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t start = 0; start < count; start += 2 * width) {
            const size_t middle = TW_MIN(start + width, count), end = TW_MIN(middle + width, count);
            size_t out = start, a = start, b = middle;
            while (a < middle && b < end) {
                const size_t takes_b = comes_before(world, view, from[b], from[a]);
                to[out++] = from[a + (b - a) * takes_b];
                a += 1 - takes_b;
                b += takes_b;
            }
            for (size_t rest = a < middle ? a : b; out < end;)
                to[out++] = from[rest++];
        }
        tw_listed *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

enum { SEARCHES = 8 };

/* Finds how many of the list's first `end` come before each of a few entries. The searches halve
 * their ranges in step, so that their cache misses overlap. */
static void find_places(const tkw_world *world, const tw_view *view, uint32_t end,
                        const tw_listed *entries, uint32_t count, uint32_t *places)
{
    const tw_listed *list = view->state->list.at;
    memset(places, 0, count * sizeof *places);
    for (uint32_t span = end + 1; span > 1; span -= span / 2) {
        const uint32_t half = span / 2;
        for (uint32_t i = 0; i < count; i++)
            places[i] += half * comes_before(world, view, list[places[i] + half - 1], entries[i]);
    }
}

/* Merges from the back. */
static void merge_in(const tkw_world *world, const tw_view *view, const tw_listed *sorted,
                     uint32_t count)
{
    tw_listed *list = view->state->list.at;
    uint32_t end = view->state->list.count, places[SEARCHES];
    view->state->list.count += count;
    while (count) {
        uint32_t some = TW_MIN(count, SEARCHES);
        find_places(world, view, end, sorted + count - some, some, places);
        for (; some--; count--) {
            const uint32_t place = TW_MIN(places[some], end); /* a `compare` may be faulty */
            memmove(list + place + count, list + place, (end - place) * sizeof *list);
            list[place + count - 1] = sorted[count - 1];
            end = place;
        }
    }
}

/* Closes the list up over its stale entries, a run at a time. */
static void drop_stale(tw_view_state *state)
{
    tw_listed *list = state->list.at;
    const uint64_t *stale = state->stale.at;
    const uint32_t count = state->list.count;
    uint32_t kept = 0;
    for (uint32_t at = 0; at < count; at++) {
        const uint32_t first = at;
        while (at < count && !tw_test(stale, list[at].index))
            at++;
        if (kept < first) memmove(list + kept, list + first, (at - first) * sizeof *list);
        kept += at - first;
    }
    state->list.count = kept;
}

static bool sort_stale(tkw_world *world, tw_view *view)
{
    tw_view_state *state = view->state;
    const uint32_t stale = tw_count_set(state->stale.at, state->stale.count);
    if (!stale) return true;
    if (!TW_RESERVE(&world->allocator, view->scratch, 2 * (size_t)stale) ||
        !TW_RESERVE(&world->allocator, state->list, view->watcher->members->count))
        return false;

    const uint32_t listed = state->list.count;
    drop_stale(state);
    const bool shrank = state->list.count < listed;
    uint32_t count = 0;
    TW_FOR_BITS (index, state->stale.at, state->stale.count)
        if (state->ranks.at[index].joined) view->scratch.at[count++] = list_entry(view, index);
    memset(state->stale.at, 0, state->stale.count * sizeof(uint64_t));

    const uint32_t was_frozen = tw_freeze(world);
    merge_in(world, view, sort_members(world, view, view->scratch.at, count), count);
    tw_thaw(world, was_frozen);
    view->sorts += shrank || count;
    return true;
}

static void fetch_block(const tw_store *store, const uint32_t *places, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (places[i] >> TW_ROW_BITS < store->whole.count)
            TW_PREFETCH(tw_whole_value(store, places[i]));
}

uint32_t tw_view_block(const tkw_world *world, const tw_view *view, uint32_t at,
                       tkw_entity entities[TW_VIEW_BLOCK])
{
    if (view->watcher->local) return 0;
    const tw_listed *list = view->state->list.at + at;
    const uint32_t left = view->state->list.count - at, most = TW_MIN(left, TW_VIEW_BLOCK);
    const uint64_t *stale = view->state->stale.at;
    const tw_words early = view->watcher->members->early;
    const tw_record *records = world->records.at;
    const bool some_disabled = world->disabled->columns.count;
    uint32_t places[TW_VIEW_BLOCK], count = 0;
    for (; count < most; count++) {
        const uint32_t id = list[count].index;
        if (tw_test(stale, id) || tw_has_id(&early, id)) break;
        entities[count] = (tkw_entity){id, records[id].generation};
        if (some_disabled && tw_has(world, entities[count], world->disabled)) break;
        places[count] = records[id].place;
    }
    const tw_filter *filter = view->watcher->filter;
    for (uint32_t term = 0; term < filter->all_end; term++)
        fetch_block(filter->terms[term], places, count);
    for (uint32_t i = most, end = TW_MIN(left, TW_VIEW_BLOCK + count); i < end; i++)
        TW_PREFETCH(&records[list[i].index]);
    return count;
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
    tw_fail_step(world, TKW_ERROR_MEMORY, "out of memory while sorting by %s, so the loop is empty",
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
