/* Reading the table of actions. A save has only the slots and the shape of the trees. The links
 * back, the lanes that are held up and the filing of what waits are made anew, so they cannot be
 * forged. */
#include "action/label.h"
#include "action/rank.h"
#include "action/stored.h"
#include "action/wait.h"
#include "base/sort.h"
#include "state/slots.h"
#include "state/stored.h"

enum { VERSION_1_SLOT_BYTES = 9 }; /* at least */

static bool is_used(const tw_table *table, uint32_t index)
{
    return index < table->acts.count && tw_at(table, index)->life;
}

static bool count_free_slots(tw_table *table)
{
    for (uint32_t at = table->free_index; at; at = tw_at(table, at)->next)
        if (at >= table->acts.count || tw_at(table, at)->life ||
            tw_at(table, at)->generation == UINT32_MAX || ++table->free_count >= table->acts.count)
            return false;
    return true;
}

/* A repeat begins with a pattern, which nothing else has and which is not empty. */
static bool link_contents(const tw_table *table, uint32_t index)
{
    tw_act *list = tw_at(table, index);
    const unsigned kind = list->spec.kind;
    if (!list->first) return kind != TKW_ACTION_REPEAT && kind != TW_PATTERN;
    for (uint32_t at = list->first; at; at = tw_at(table, at)->next) {
        if (!is_used(table, at) || tw_at(table, at)->list ||
            (tw_at(table, at)->spec.kind == TW_PATTERN) !=
                (kind == TKW_ACTION_REPEAT && !list->last))
            return false;
        tw_at(table, at)->list = index;
        tw_at(table, at)->previous = list->last;
        tw_at(table, at)->rank = tw_see(table, list->last)->rank + TW_RANK_STEP;
        list->last = at;
    }
    return tw_is_list(kind) || kind == TW_PATTERN;
}

/* Counts what is under an owner's list, and hands down what each has from above. */
static bool walk_tree(const tw_table *table, uint32_t top, uint32_t *reached)
{
    const tw_act *own = tw_at(table, top);
    if (own->spec.kind != TKW_ACTION_PARALLEL || own->next ||
        tw_is_none(own->owner) != (table->world_list == top))
        return false;
    for (uint32_t at = top; at; at = tw_walk_on(table, at, top), ++*reached) {
        tw_act *act = tw_at(table, at);
        if (at != top) tw_inherit(table, at);
        if (!tw_same(act->owner, own->owner) ||
            (act->dormant && (act->life != TW_UNSTARTED || act->wait)))
            return false;
    }
    return true;
}

/* Every action is in one list, so one that no owner's list reaches is in a circle. */
static bool link_trees(const tw_table *table)
{
    uint32_t used = 0, reached = 0;
    for (uint32_t at = 1; at < table->acts.count; used += is_used(table, at++))
        if (is_used(table, at) && !link_contents(table, at)) return false;
    for (uint32_t at = 1; at < table->acts.count; at++)
        if (is_used(table, at) && !tw_at(table, at)->list && !walk_tree(table, at, &reached))
            return false;
    return reached == used && (!table->world_list || (is_used(table, table->world_list) &&
                                                      !tw_at(table, table->world_list)->list));
}

static tkw_status file_waits(tw_table *table, const tkw_allocator *allocator)
{
    TW_ARRAY(tw_ranked) waits = {0};
    bool room = TW_RESERVE(allocator, waits, table->acts.count), sound = true;
    for (uint32_t at = 1; room && at < table->acts.count; at++)
        if (tw_at(table, at)->wait)
            TW_PUSH(waits, ((tw_ranked){tw_at(table, at)->order, tw_at(table, at)}));
    if (waits.count) tw_sort(waits.at, waits.count);

    for (uint32_t i = 0; room && sound && i < waits.count; i++) {
        const uint32_t index = (uint32_t)((tw_act *)waits.at[i].item - table->acts.at);
        sound = waits.at[i].rank < (i + 1 < waits.count ? waits.at[i + 1].rank : table->orders);
        if ((room = tw_reserve_wait(table, allocator, index))) tw_file(table, index);
    }
    TW_RELEASE(allocator, waits);
    if (!room) return TKW_ERROR_MEMORY;
    return sound ? TKW_OK : TKW_ERROR_DATA;
}

static bool list_labels_under(tw_table *table, const tkw_allocator *allocator, uint32_t top)
{
    for (uint32_t at = top; at; at = tw_walk_on(table, at, top)) {
        if (!tw_answers_to_label(tw_see(table, at))) continue;
        if (!tw_map_reserve(&table->labels, allocator, 1)) return false;
        tw_list_label_last(table, at);
    }
    return true;
}

static bool list_labels(tw_table *table, const tkw_allocator *allocator)
{
    for (uint32_t at = 1; at < table->acts.count; at++)
        if (is_used(table, at) && !tw_see(table, at)->list &&
            !list_labels_under(table, allocator, at))
            return false;
    return true;
}

static void read_marks(tw_table *table, tkw_reader *in)
{
    for (uint32_t index; (index = tw_take_u32(in)) && tw_expect(in, is_used(table, index));)
        tw_mark(table, index);
    for (uint32_t at = 1; at < table->acts.count; at++)
        if (tw_at(table, at)->fate && tw_at(table, at)->life == TW_GOING) tw_mark(table, at);
}

/* A save counts each wait for steps from the present one. The hash counts from where its track
 * does. Version 1 does not say where that is. */
static void read_steps(tw_table *table, tkw_reader *in)
{
    while (in->left && !in->failed) {
        const uint64_t clock = tkw_take_u64(in), steps = tkw_take_u64(in);
        uint32_t track;
        if (tw_expect(in, steps < UINT64_C(1) << 62) && tw_find_track(table, clock, &track))
            table->tracks.at[track].steps = (int64_t)steps;
    }
    for (uint32_t at = 1; at < table->acts.count; at++) {
        tw_act *act = tw_at(table, at);
        if (act->wait == TW_BY_KEY && act->spec.kind == TKW_ACTION_WAIT_STEPS)
            act->moment += tw_track_of(table, act)->steps;
    }
}

static void read_version_1_slots(tw_table *table, tkw_reader *in, const tkw_allocator *allocator)
{
    for (uint32_t at = 1; at < table->acts.count && !in->failed; at++) {
        tw_act *act = tw_at(table, at);
        act->generation = tw_take_u32(in);
        act->next = tw_take_u32(in);
        const unsigned has = tw_take_u8(in);
        tw_expect(in, act->next != at && act->next < table->acts.count);
        if (has && tw_expect(in, act->generation)) tw_read_act(table, act, has, in, allocator);
    }
}

static void read_slots(tw_table *table, tkw_reader *in, const tkw_allocator *allocator)
{
    for (tw_slot_block block = {0}; tw_take_slots(in, &block, TW_MAX(table->acts.count, 1) - 1);)
        for (uint32_t at = block.first; at < block.end && !in->failed; at++) {
            tw_act *act = tw_at(table, at);
            act->generation = block.generations[at % TW_SLOTS_PER_BLOCK];
            act->next = block.next_free[at % TW_SLOTS_PER_BLOCK];
            if (act->next != at) continue;
            act->next = tw_take_u32(in);
            const unsigned has = tw_take_u8(in);
            if (tw_expect(in, has && act->generation)) tw_read_act(table, act, has, in, allocator);
        }
}

tkw_status tw_read_table(void *state, tkw_reader *in, const tkw_allocator *allocator)
{
    tw_table *table = state;
    if (!in->loading) return TKW_ERROR_DATA;
    const bool old = in->loading->version == 1;
    const size_t last = old ? tw_take_count32(in, VERSION_1_SLOT_BYTES) : tw_take_last_slot(in);
    table->orders = tkw_take_u64(in);
    table->free_index = tw_take_u32(in);
    table->world_list = tw_take_u32(in);
    if (!tw_expect(in, table->orders < UINT64_C(1) << 62)) return TKW_ERROR_DATA;
    if (last && !TW_EXTEND(allocator, table->acts, last + 1)) return TKW_ERROR_MEMORY;

    (old ? read_version_1_slots : read_slots)(table, in, allocator);
    if (in->failed || !count_free_slots(table) || !link_trees(table)) return TKW_ERROR_DATA;
    read_marks(table, in);
    read_steps(table, in);
    return list_labels(table, allocator) ? file_waits(table, allocator) : TKW_ERROR_MEMORY;
}
