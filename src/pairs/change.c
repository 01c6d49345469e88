/* Adding, setting and removing a pair, with its callbacks. Each of those may change anything, so
 * the pair is looked for again after it. */
#include "world/change.h"
#include "fields/own.h"
#include "pairs/pairs.h"
#include "world/entity.h"
#include "world/hook.h"
#include "world/listen.h"
#include "world/report.h"
#include "world/side.h"
#include "world/store.h"
#include "world/watch.h"

static void *value_of(const tw_pairs *pairs, uint32_t slot)
{
    const tw_slots *slots = &pairs->table->slots;
    return pairs->store->size ? tw_pair_value(slots, tw_pair_at(slots, slot)) : NULL;
}

static void note_change(tkw_world *world)
{
    world->front.changes++;
    world->idle_changes++;
}

static void tell(const tw_pair_ref *ref, const tw_listener *listener)
{
    tkw_world *world = ref->pairs->world;
    world->told_pair = (tw_told_pair){ref->ends[TW_TARGET], value_of(ref->pairs, ref->slot)};
    tw_enter_hook(world);
    listener->heard(listener->data, ref->ends[TW_SOURCE]);
    tw_leave_hook(world);
}

static void tell_listeners(const tw_pair_ref *ref, uint32_t events)
{
    const tw_store *store = ref->pairs->store;
    for (uint32_t i = 0; i < store->listeners.count && tw_pair_lasts(ref); i++)
        if (tw_hears(store->listeners.at[i], events, ref->ends[TW_SOURCE]))
            tell(ref, store->listeners.at[i]);
}

static void run_hook(const tw_pair_ref *ref, tkw_hook *hook)
{
    tkw_world *world = ref->pairs->world;
    world->told_pair = (tw_told_pair){.target = ref->ends[TW_TARGET]};
    tw_run_hook(world, ref->pairs->store, hook, ref->ends[TW_SOURCE],
                tw_lend_pair(ref->pairs, ref->slot));
}

static bool is_leaving(const tkw_world *world, tkw_entity entity, const tw_store *tag)
{
    return world->teardown &&
           (tw_in_teardown(world, entity, NULL) || tw_in_teardown(world, entity, tag));
}

/* Systems with .changed listen to the source's tag. */
static void tell_sources(const tw_pair_ref *ref)
{
    tkw_world *world = ref->pairs->world;
    const tw_store *tag = ref->pairs->sides[TW_SOURCE].tag;
    for (int end = 0; tag->hears_changes && end <= ref->pairs->table->symmetric; end++)
        if (tw_has(world, ref->ends[end], tag) && !is_leaving(world, ref->ends[end], tag))
            tw_tell_listeners(world, ref->ends[end], tag, TW_WAS_CHANGED);
}

static tw_pair_teardown *teardown_of(const tw_pair_ref *ref)
{
    tw_pair_teardown *frame = ref->pairs->world->pairing->teardown;
    while (frame && (frame->pairs != ref->pairs || frame->serial != ref->serial))
        frame = frame->outer;
    return frame;
}

static void begin_teardown(const tw_pair_ref *ref, tw_pair_teardown *frame)
{
    tw_pairing *pairing = ref->pairs->world->pairing;
    *frame = (tw_pair_teardown){pairing->teardown, ref->pairs, ref->serial, 0, false};
    pairing->teardown = frame;
}

static void run_removal_callbacks(const tw_pair_ref *ref, tw_pair_teardown *frame)
{
    const tw_store *store = ref->pairs->store;
    while (frame->told < store->listeners.count && tw_pair_lasts(ref)) {
        const tw_listener *listener = store->listeners.at[frame->told++];
        if (tw_hears(listener, TW_IS_GOING, ref->ends[TW_SOURCE])) tell(ref, listener);
    }
    if (frame->disposed || !store->type->dispose || !tw_pair_lasts(ref)) return;
    frame->disposed = true;
    run_hook(ref, store->type->dispose);
}

static uint32_t count_at(const tw_pair_ref *ref, uint32_t end)
{
    return tw_list_at(ref->pairs->table, ref->ends[end].index, end).count;
}

/* Takes the tag from each end that has no pair left. `warned` has a bit for each end whose watchers
 * have been told that it would go. An entity that is on its way out keeps its tags. */
static void fit_tags(const tw_pair_ref *ref, unsigned ends, unsigned warned)
{
    tkw_world *world = ref->pairs->world;
    unsigned removed = 0;
    for (uint32_t end = 0; end < 2; end++) {
        const tw_store *tag = ref->pairs->sides[end].tag;
        if (!(ends >> end & 1) || count_at(ref, end) || !tw_has(world, ref->ends[end], tag) ||
            is_leaving(world, ref->ends[end], tag))
            continue;
        tw_remove_quietly(world, ref->ends[end], tag);
        removed |= 1U << end;
    }
    for (uint32_t end = 0; end < 2; end++) {
        const tw_store *tag = ref->pairs->sides[end].tag;
        if (!((removed | warned) >> end & 1) || !tw_is_alive(world, ref->ends[end]) ||
            is_leaving(world, ref->ends[end], tag))
            continue;
        tw_watch_changed(world, ref->ends[end], tag);
        if (removed >> end & 1) tw_tell_listeners(world, ref->ends[end], tag, TW_WAS_REMOVED);
    }
}

/* A system's `removed` runs while the last pair can still be read. Returns the ends that it warned.
 */
static unsigned warn_watchers(const tw_pair_ref *ref, unsigned ends)
{
    unsigned warned = 0;
    for (uint32_t end = 0; end < 2; end++) {
        const tw_store *tag = ref->pairs->sides[end].tag;
        if (!tag->watchers.count || !(ends >> end & 1) || !tw_pair_lasts(ref) ||
            count_at(ref, end) > 1)
            continue;
        tw_watch_removing(ref->pairs->world, ref->ends[end], tag);
        warned |= 1U << end;
    }
    return warned;
}

/* `ends` has a bit for each end whose tag is to go with its last pair. If the pair's callbacks are
 * running already, it does nothing unless it is `forced`, and then it runs the rest of them. */
static void remove_pair(const tw_pair_ref *ref, bool forced, unsigned ends)
{
    tkw_world *world = ref->pairs->world;
    tw_pair_table *table = ref->pairs->table;
    tw_pair_teardown own, *frame = teardown_of(ref);
    if (frame && !forced) return;
    begin_teardown(ref, &own);
    if (frame) own.serial = 0;
    const unsigned warned = warn_watchers(ref, ends);
    run_removal_callbacks(ref, frame ? frame : &own);
    world->pairing->teardown = own.outer;
    if (tw_pair_lasts(ref)) {
        if (table->slots.held)
            tw_drop_held(&world->stage_allocator,
                         *tw_held_by(tw_pair_at(&table->slots, ref->slot)));
        tw_erase_pair(table, ref->slot);
        note_change(world);
    }
    fit_tags(ref, ends, warned);
    tell_sources(ref);
}

void tw_remove_pair(tw_pairs *pairs, uint32_t slot)
{
    const tw_pair_ref ref = tw_refer_to_pair(pairs, slot);
    remove_pair(&ref, false, 3);
}

bool tw_reserve_dependents(tkw_world *world, size_t more)
{
    tw_pairing *pairing = world->pairing;
    size_t most = pairing->dependents.count + more;
    for (uint32_t i = 0; i < pairing->all.count; i++)
        if (pairing->all.at[i]->store->type->destroys_source)
            most += pairing->all.at[i]->table->count;
    return TW_RESERVE(&world->allocator, pairing->dependents, most);
}

/* Only the outermost destroy does this, so a long chain needs no stack. */
static void destroy_dependents(tkw_world *world)
{
    tw_pairing *pairing = world->pairing;
    if (pairing->destroying) return;
    const bool was_cut_off = world->guards & TW_TOO_LONG;
    const tw_rounds rounds = {.spawn_limit = tw_spawn_limit(world)};
    pairing->destroying = true;
    for (uint32_t i = 0; i < pairing->dependents.count; i++) {
        const tkw_entity entity = pairing->dependents.at[i];
        if (tw_is_alive(world, entity) && !tw_in_teardown(world, entity, NULL))
            tw_destroy(world, entity);
        tw_round_check(world, &rounds);
    }
    pairing->dependents.count = 0;
    pairing->destroying = false;
    if (!was_cut_off) tw_rounds_end(world);
}

/* A target's tag goes only when its entity ends. A source's goes with tkw_remove too. */
void tw_remove_pairs_at(void *side, tkw_entity entity)
{
    const tw_pair_side *own = side;
    tw_pairs *pairs = own->pairs;
    tkw_world *world = pairs->world;
    const bool fatal = pairs->store->type->destroys_source && own->end == TW_TARGET;

    /* If a callback destroys the entity in the middle of a tkw_remove, that destroy must come here
     * again for the pairs that are left. So this listener's turn counts only once it is over. */
    tw_teardown *removal = tw_in_teardown(world, entity, own->tag);
    if (removal) removal->told--;
    for (tw_end first; (first = tw_list_at(pairs->table, entity.index, own->end).first);) {
        const tw_pair_ref ref = tw_refer_to_pair(pairs, tw_slot_of(first));
        remove_pair(&ref, true, 3);
        if (fatal && TW_MAKE_ROOM(&world->allocator, world->pairing->dependents))
            TW_PUSH(world->pairing->dependents, ref.ends[TW_SOURCE]);
        if (!tw_is_alive(world, entity)) break;
    }
    if (removal) removal->told++;
    if (fatal) destroy_dependents(world);
}

static tkw_status check_ends(const tw_pairs *pairs, const char *call, const tkw_entity ends[2])
{
    tkw_world *world = pairs->world;
    const tkw_type *type = pairs->store->type;
    for (int end = 0; end < 2; end++)
        if (!tw_is_alive(world, ends[end])) return tw_fail_handle(world, call, type, ends[end]);
    if (world->guards & TW_REFUSING) return tw_fail_runaway(world, call, type);
    for (int end = 0; world->teardown && end < 2; end++) {
        if (tw_in_teardown(world, ends[end], NULL)) return TKW_ERROR_HANDLE;
        if (tw_in_teardown(world, ends[end], pairs->sides[end].tag))
            return tw_fail(world, TKW_ERROR_BUSY,
                           "%s(%s): refused while all that entity's pairs are being removed; do it "
                           "afterwards",
                           call, type->name);
    }
    if (pairs->store->local)
        return type->destroys_source && !tw_is_local(ends[TW_SOURCE])
                   ? tw_fail(world, TKW_ERROR_ACCESS,
                             "%s(%s): a local pair cannot destroy a shared entity; make its source "
                             "a local one",
                             call, type->name)
                   : TKW_OK;
    if (tw_is_local(ends[TW_SOURCE]) || tw_is_local(ends[TW_TARGET]))
        return tw_fail(world, TKW_ERROR_ACCESS,
                       "%s(%s): a shared pair cannot hold a local entity; use a relation that has "
                       ".local",
                       call, type->name);
    return tw_check_write(world, call, type, false);
}

static tkw_status check_cycle(const tw_pairs *pairs, const char *call, const tkw_entity ends[2])
{
    bool closes = false;
    if (pairs->store->type->acyclic &&
        tw_leads_to(pairs, ends[TW_TARGET].index, ends[TW_SOURCE].index, &closes))
        return tw_fail_memory(pairs->world, call, pairs->store->type);
    return closes ? tw_fail(pairs->world, TKW_ERROR_ARGUMENT,
                            "%s(%s): a pair from entity %uv%u to %uv%u would make a cycle, and the "
                            "relation is .acyclic; remove the way back first",
                            call, pairs->store->type->name, (unsigned)ends[0].index,
                            (unsigned)ends[0].generation, (unsigned)ends[1].index,
                            (unsigned)ends[1].generation)
                  : TKW_OK;
}

static bool reserve(tw_pairs *pairs, const tkw_entity ends[2])
{
    tkw_world *world = pairs->world;
    return tw_reserve_pair(pairs->table, &world->allocator, ends[0].index, ends[1].index) &&
           tw_reserve_quietly(world, ends[0], pairs->sides[0].tag) &&
           tw_reserve_quietly(world, ends[1], pairs->sides[1].tag) &&
           (!pairs->store->type->destroys_source || tw_reserve_dependents(world, 1));
}

/* The end of a pair that an exclusive relation must lose before it has this one, or zero. */
static tw_end rival_of(const tw_pairs *pairs, const tkw_entity ends[2])
{
    if (!pairs->store->type->exclusive) return 0;
    const tw_end own = tw_list_at(pairs->table, ends[TW_SOURCE].index, TW_SOURCE).first;
    return own || !pairs->table->symmetric
               ? own
               : tw_list_at(pairs->table, ends[TW_TARGET].index, TW_SOURCE).first;
}

/* What a value will be, with memory of its own. Small plain ones are only copied aside. */
typedef struct draft {
    tw_held_value held;
    _Alignas(16) unsigned char bytes[96];
} draft;

static tkw_status make_draft(const tw_pairs *pairs, const char *call, const void *value,
                             draft *made)
{
    tkw_world *world = pairs->world;
    const tw_store *store = pairs->store;
    made->held = (tw_held_value){0};
    if (!store->local && store->holds_entities && tw_check_handles_in(world, call, store, value))
        return TKW_ERROR_ACCESS;
    if (!pairs->table->slots.held) {
        if (value) tw_copy(made->bytes, value, store->size);
        if (!value && store->size) tw_fill_defaults(made->bytes, store->type);
        return TKW_OK;
    }
    const tkw_status status =
        tw_hold_copy(&world->stage_allocator, store->definition, value, &made->held);
    if (status == TKW_ERROR_MEMORY) return tw_fail_memory(world, call, store->type);
    return status ? tw_fail(world, status, "%s(%s): its copy hook failed; nothing was changed",
                            call, store->type->name)
                  : TKW_OK;
}

/* A pointer to the old value is good for the new one too. The draft is left with the old. */
static void place_draft(const tw_pairs *pairs, uint32_t slot, draft *made)
{
    tw_pair *pair = tw_pair_at(&pairs->table->slots, slot);
    tw_held_value *held = tw_held_by(pair);
    tw_mark_pair(pairs->table, slot);
    if (!pairs->table->slots.held) {
        if (pairs->store->size) tw_copy(held, made->bytes, pairs->store->size);
    } else if (held->definition) {
        tw_swap_bytes(held->value, made->held.value, pairs->store->size);
    } else {
        *held = made->held;
        made->held = (tw_held_value){0};
    }
}

static void announce(const tw_pair_ref *ref, uint32_t events)
{
    const tw_store *store = ref->pairs->store;
    if (store->type->init && tw_pair_lasts(ref)) run_hook(ref, store->type->init);
    if (store->listeners.count && events & TW_WAS_ADDED) tell_listeners(ref, TW_WAS_ADDED);
    if (store->listeners.count && events & TW_WAS_CHANGED) tell_listeners(ref, TW_WAS_CHANGED);
    tell_sources(ref);
}

void tw_announce_pair(const tw_pair_ref *ref)
{
    announce(ref, TW_WAS_ADDED | (ref->pairs->store->size ? TW_WAS_CHANGED : 0));
}

static tkw_status replace_value(tw_pairs *pairs, const char *call, uint32_t slot, draft *made)
{
    const tw_pair_ref ref = tw_refer_to_pair(pairs, slot);
    if (teardown_of(&ref))
        return tw_fail(pairs->world, TKW_ERROR_BUSY,
                       "%s(%s): refused while that pair is being disposed; do it afterwards", call,
                       pairs->store->type->name);
    if (pairs->store->type->dispose) {
        tw_pair_teardown frame;
        begin_teardown(&ref, &frame);
        frame.disposed = true;
        run_hook(&ref, pairs->store->type->dispose);
        pairs->world->pairing->teardown = frame.outer;
        if (!tw_pair_lasts(&ref)) return TKW_ERROR_HANDLE;
    }
    place_draft(pairs, slot, made);
    announce(&ref, TW_WAS_CHANGED);
    return TKW_OK;
}

static void insert(tw_pairs *pairs, const tkw_entity ends[2], draft *made, bool is_set)
{
    tkw_world *world = pairs->world;
    unsigned tagged = 0;
    for (uint32_t end = 0; end < 2; end++)
        if (!tw_has(world, ends[end], pairs->sides[end].tag))
            tagged |= (unsigned)tw_add_quietly(world, ends[end], pairs->sides[end].tag) << end;
    const tw_pair_ref ref =
        tw_refer_to_pair(pairs, tw_append_pair(pairs->table, ends[0].index, ends[1].index));
    place_draft(pairs, ref.slot, made);
    note_change(world);
    announce(&ref, TW_WAS_ADDED | (is_set ? TW_WAS_CHANGED : 0));
    for (uint32_t end = 0; end < 2; end++)
        if (tagged >> end & 1 && tw_has(world, ends[end], pairs->sides[end].tag) &&
            !is_leaving(world, ends[end], pairs->sides[end].tag))
            tw_tell_of_put(world, ends[end], pairs->sides[end].tag, true, false);
}

/* The entity that is getting another target keeps its tag, so its systems keep it as a member. */
static tkw_status remove_rival(tw_pairs *pairs, const char *call, tw_end rival, int turn)
{
    const tw_pair_ref ref = tw_refer_to_pair(pairs, tw_slot_of(rival));
    if (turn > 2 || teardown_of(&ref))
        return tw_fail(
            pairs->world, TKW_ERROR_BUSY,
            "%s(%s): the relation is .exclusive, and a callback holds on to the entity's "
            "other pair; do it afterwards",
            call, pairs->store->type->name);
    remove_pair(&ref, false, 2U >> tw_which_end(rival));
    return TKW_OK;
}

static tkw_status put_draft(tw_pairs *pairs, const char *call, const tkw_entity ends[2],
                            draft *made, bool is_set)
{
    for (int turn = 0;; turn++) {
        tkw_status status = turn ? check_ends(pairs, call, ends) : TKW_OK;
        if (status) return status;
        const uint32_t slot = tw_find_pair(pairs->table, ends[0].index, ends[1].index);
        if (slot != TW_NO_BIT) return is_set ? replace_value(pairs, call, slot, made) : TKW_OK;
        if ((status = check_cycle(pairs, call, ends))) return status;
        if (!reserve(pairs, ends)) return tw_fail_memory(pairs->world, call, pairs->store->type);
        const tw_end rival = rival_of(pairs, ends);
        if (!rival) return insert(pairs, ends, made, is_set), TKW_OK;
        if ((status = remove_rival(pairs, call, rival, turn))) return status;
    }
}

tkw_status tw_put_pair(tw_pairs *pairs, const char *call, tkw_entity source, tkw_entity target,
                       const void *value)
{
    const tkw_entity ends[2] = {source, target};
    draft made;
    if (!pairs->store->size) value = NULL;
    tkw_status status = check_ends(pairs, call, ends);
    if (status || (status = make_draft(pairs, call, value, &made))) return status;
    status = put_draft(pairs, call, ends, &made, value != NULL);
    tw_drop_held(&pairs->world->stage_allocator, made.held);
    if (status) fit_tags(&(tw_pair_ref){.pairs = pairs, .ends = {source, target}}, 3, 0);
    return status;
}

void tw_touch_pair(tw_pairs *pairs, uint32_t slot)
{
    const tw_pair_ref ref = tw_refer_to_pair(pairs, slot);
    if (teardown_of(&ref)) return;
    tell_listeners(&ref, TW_WAS_CHANGED);
    tell_sources(&ref);
}
