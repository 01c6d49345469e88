/* Bringing an image's parts up to date. */
#include "fields/own.h"
#include "persist/capture.h"
#include "state/refill.h"
#include "world/store.h"

/* For an image with an archive of its own. */
static tkw_status copy_part(const tw_capturing *work, tw_part *part)
{
    const tkw_allocator *allocator = &work->archive->allocator;
    tw_part *copy = work->borrows ? tw_part_shell(part, part->state, allocator)
                                  : tw_part_clone(part, allocator);
    if (!tw_image_list_part(work->head, copy)) return TKW_ERROR_MEMORY;
    if (work->borrows) return TKW_OK;
    return part->sharing
               ? tw_refill_now(copy, (tw_refill_source){.state = part->state},
                               (tw_restoring){.image = work->head, .allocator = allocator})
               : tw_part_fill(copy, part->state, allocator);
}

static bool lists_the_worlds(const tw_image_parts *parts, const tw_state *state)
{
    if (parts->all.count != state->parts.count) return false;
    for (uint32_t i = 0; i < parts->all.count; i++)
        if (!tw_parts_alike(parts->all.at[i], state->parts.at[i])) return false;
    return true;
}

/* Moves the states of the parts that are still there into `states`, or with NULL retires the rest.
 */
static bool move_states(const tw_capturing *work, const tw_image *old, tw_tree *states)
{
    for (uint32_t i = 0; i < old->parts->all.count; i++) {
        void *kept = tw_tree_get(&old->states, i);
        const uint32_t index = tw_image_part_like(work->head, old->parts->all.at[i]);
        if (!states && index == TW_NO_BIT) tw_kept_part_retire(work->archive, kept);
        if (!states || !kept || index == TW_NO_BIT) continue;
        void **slot = tw_tree_slot(work->archive, states, index);
        if (!slot) return false;
        *slot = kept;
    }
    return true;
}

static void leave_alone(tw_archive *archive, void *item)
{
    (void)archive, (void)item;
}

/* Has the head list the world's parts, with the states that it had for any of them. */
static bool relist_parts(const tw_capturing *work)
{
    tw_image *head = work->head, old = *head;
    tw_archive *archive = work->archive;
    const tw_state *state = work->world->state;
    head->parts = NULL;
    head->states = (tw_tree){0};
    bool room = tw_image_furnish(head);
    for (uint32_t i = 0; room && i < state->parts.count; i++)
        room =
            tw_image_list_part(head, tw_part_shell(state->parts.at[i], NULL, &archive->allocator));
    if (room) tw_piece_weigh(archive, head->parts);
    room = room && move_states(work, &old, &head->states);
    if (room) move_states(work, &old, NULL);

    tw_image *loser = room ? &old : head;
    tw_tree_retire(archive, &loser->states, leave_alone);
    tw_piece_retire(archive, loser->parts);
    if (!room) *head = old;
    return room;
}

static void drop_whole(tw_owner *owner, const tkw_allocator *allocator)
{
    const tw_kept_part *kept = (tw_kept_part *)owner;
    tw_part_destroy(kept->whole, allocator);
    if (kept->definition) tw_definition_drop(kept->definition);
}

static bool is_unchanged(const tw_capturing *work, const tw_part *part, const tw_kept_part *kept)
{
    if (!kept || !part->type) return kept && work->trusts && part->is_kept;
    return !tw_has_copy_hook(part->type) &&
           tw_same_value(part->type, kept->whole->state, part->state);
}

static tkw_status keep_whole(const tw_capturing *work, tw_part *part, uint32_t index)
{
    tw_archive *archive = work->archive;
    if (is_unchanged(work, part, tw_tree_get(&work->head->states, index))) return TKW_OK;
    const uint64_t hash = part->desc.touched ? tw_part_rehash(part) : 0;
    void **slot = tw_tree_slot(archive, &work->head->states, index);
    if (!slot) return TKW_ERROR_MEMORY;
    tw_kept_part *kept = *slot;
    tw_begin_weighing(archive);
    if (!kept || !tw_is_heads_own(archive, kept)) {
        tw_piece_retire(archive, kept);
        *slot = kept = tw_owner_make(archive, sizeof *kept, drop_whole);
        if (kept && part->type)
            kept->definition =
                tw_definition_hold(tw_store_named(work->world, part->type->name)->definition);
        if (kept) kept->whole = tw_part_clone(part, &archive->allocator);
    }
    const tkw_status status = kept && kept->whole
                                  ? tw_part_fill(kept->whole, part->state, &archive->allocator)
                                  : TKW_ERROR_MEMORY;
    if (status) {
        tw_piece_retire(archive, kept);
        *slot = NULL;
        return status;
    }
    tw_piece_weigh(archive, kept);
    kept->hash = hash;
    return TKW_OK;
}

/* A part of the head's own, which has taken over the pieces of any that was in `slot`. */
static tw_kept_part *own_sharing_part(const tw_capturing *work, const tw_part *part,
                                      tw_definition *definition, void **slot)
{
    tw_archive *archive = work->archive;
    tw_kept_part *old = *slot;
    if (old && tw_is_heads_own(archive, old)) return old;
    tw_kept_part *kept = tw_owner_make(archive, sizeof *kept, drop_whole);
    if (!kept || !(kept->whole = tw_part_clone(part, &archive->allocator)))
        return tw_piece_retire(archive, kept), NULL;
    tw_piece_weigh(archive, kept);
    kept->definition = tw_definition_hold(definition);
    kept->shares = true;
    if (old) memcpy(kept->whole->state, old->whole->state, part->desc.size);
    tw_piece_retire(archive, old);
    return *slot = kept;
}

/* For a part that has no sections. */
static tkw_status keep_unsectioned(const tw_capturing *work, tw_part *part, uint32_t index)
{
    tw_definition *definition =
        part->type ? tw_store_named(work->world, part->type->name)->definition : NULL;
    if (!definition || !tw_shares_items(definition)) return keep_whole(work, part, index);
    tw_kept_part *kept = tw_tree_get(&work->head->states, index);
    if (kept && tw_kept_part_matches(kept, part->state)) return TKW_OK;
    tw_growables list;
    tw_list_growables(&list, part->type);
    void **slot = tw_tree_slot(work->archive, &work->head->states, index);
    kept = slot ? own_sharing_part(work, part, definition, slot) : NULL;
    return kept && tw_items_keep(work->archive, &list, kept->whole->state, part->state)
               ? TKW_OK
               : TKW_ERROR_MEMORY;
}

static tw_kept_part *own_kept_part(const tw_capturing *work, uint32_t index)
{
    void **slot = tw_tree_slot(work->archive, &work->head->states, index);
    if (!slot) return NULL;
    tw_kept_part *kept = *slot ? tw_piece_to_write(work->archive, *slot, sizeof *kept)
                               : tw_piece_make(work->archive, sizeof *kept);
    if (kept && !*slot) *kept = (tw_kept_part){.owner.piece = kept->owner.piece};
    if (kept) *slot = kept;
    return kept;
}

static tkw_status keep_sections(const tw_capturing *work, tw_part *part, uint32_t index,
                                const tw_section *sections, uint32_t count)
{
    const tkw_allocator *allocator = &work->world->allocator;
    const tw_kept_part *old = tw_tree_get(&work->head->states, index);
    const bool trusts = old && work->trusts;
    bool same = old != NULL;
    for (uint32_t i = 0; same && i < count; i++)
        same = tw_section_is_kept(&old->sections[i], tw_section_of(part, &sections[i]), trusts);
    if (same) return TKW_OK;

    tw_kept_part *kept = own_kept_part(work, index);
    if (!kept) return TKW_ERROR_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        const tkw_status status = tw_section_keep(work->archive, allocator, &kept->sections[i],
                                                  tw_section_of(part, &sections[i]), trusts);
        if (status) return status;
    }
    kept->hash = tw_part_rehash(part);
    return TKW_OK;
}

static bool wants_local_part(const tw_capturing *work, const tw_part *part)
{
    return part->type && !work->portable &&
           (work->saved_too ? part->type->saved : part->type == work->migrating);
}

static tkw_status copy_local_parts(const tw_capturing *work)
{
    tkw_status status = TKW_OK;
    TW_FOR_ROSTER (tw_part, part, work->world->state->local_parts)
        if (!status && wants_local_part(work, part)) status = copy_part(work, part);
    return status;
}

tkw_status tw_capture_parts(tw_capturing *work)
{
    tw_state *state = work->world->state;
    tw_roster_pack(&state->parts.roster);
    if (work->follows && !lists_the_worlds(work->head->parts, state) && !relist_parts(work))
        return TKW_ERROR_MEMORY;
    tkw_status status = TKW_OK;
    for (uint32_t i = 0; i < state->parts.count && !status; i++) {
        tw_part *part = state->parts.at[i];
        if (!work->follows) {
            if (part->portable || !work->portable) status = copy_part(work, part);
            continue;
        }
        tw_section plain;
        const tw_section *sections;
        const uint32_t count = tw_sections_of(part, &plain, &sections);
        status =
            count ? keep_sections(work, part, i, sections, count) : keep_unsectioned(work, part, i);
        part->is_kept = part->desc.touched && !status;
    }
    return status || work->follows ? status : copy_local_parts(work);
}
