#include "state/refill.h"

#include "fields/heap_items.h"
#include "fields/own.h"

/* The list may have moved, and the part's sections may be on the caller's stack. */
static void aim_deltas(tw_part_refill *refill, const tw_section *sections, uint32_t count,
                       const tw_group_list *list)
{
    for (uint32_t i = 0, first = refill->first_group; i < count; i++) {
        refill->deltas[i].kind = &sections[i];
        refill->deltas[i].groups = list->at ? list->at + first : NULL;
        first += refill->deltas[i].group_count;
    }
}

static bool make_room(tw_part_refill *refill, const tw_delta *delta, const tkw_allocator *allocator)
{
    const tw_part *part = refill->part;
    if (!part->type || delta->kind->fixed_count)
        return tw_delta_reserve(delta, part->state, allocator);
    refill->item_size = delta->kind->item_size;
    return delta->count <= tw_room_of(*(const tw_growable *)part->state) ||
           tw_rehouse_items(allocator, &refill->larger, refill->item_size, 0, delta->count);
}

/* It copies no items, as the delta of such an array has them all. */
static void move_to_larger(const tw_part_refill *refill, const tkw_allocator *allocator)
{
    tw_growable *array = refill->part->state;
    tw_free_items(allocator, *array, refill->item_size);
    *array = refill->larger;
}

tkw_status tw_refill_prepare(tw_part_refill *refill, tw_refill_source source, tw_restoring context,
                             tw_group_list *list)
{
    tw_part *part = refill->part;
    tw_section plain;
    const tw_section *sections;
    const uint32_t count = tw_sections_of(part, &plain, &sections);
    *refill = (tw_part_refill){.part = part, .first_group = list->count};
    for (uint32_t i = 0; i < count; i++) {
        tw_delta *delta = &refill->deltas[i];
        *delta = (tw_delta){.kept = source.kept ? &source.kept->sections[i] : NULL,
                            .source = source.state};
        if (!tw_delta_list(delta, tw_section_of(part, &sections[i]),
                           source.head ? &source.head->sections[i] : NULL, context.allocator,
                           list) ||
            !make_room(refill, delta, context.allocator))
            return TKW_ERROR_MEMORY;
    }
    aim_deltas(refill, sections, count, list);
    context.deltas = refill->deltas;
    return part->sharing && part->sharing->prepare ? part->sharing->prepare(part->state, &context)
                                                   : TKW_OK;
}

void tw_refill_apply(tw_part_refill *refill, tw_restoring context, const tw_group_list *list)
{
    tw_part *part = refill->part;
    tw_section plain;
    const tw_section *sections;
    const uint32_t count = tw_sections_of(part, &plain, &sections);
    aim_deltas(refill, sections, count, list);
    if (refill->larger.room) move_to_larger(refill, context.allocator);
    for (uint32_t i = 0; i < count; i++)
        tw_delta_put(&refill->deltas[i], part->state, tw_section_of(part, &sections[i]).tracker);
    context.deltas = refill->deltas;
    if (part->sharing && part->sharing->apply) part->sharing->apply(part->state, &context);
    part->vacant = false;
    if (refill->deltas[0].group_count) part->is_kept = part->is_hashed = false;
}

void tw_refill_abandon(tw_part_refill *refill, tw_restoring context)
{
    const tw_part *part = refill->part;
    tw_free_items(context.allocator, refill->larger, refill->item_size);
    if (part->sharing && part->sharing->abandon) part->sharing->abandon(part->state, &context);
}

tkw_status tw_refill_now(tw_part *part, tw_refill_source source, tw_restoring context)
{
    tw_part_refill refill = {.part = part};
    tw_group_list list = {0};
    const tkw_status status = tw_refill_prepare(&refill, source, context, &list);
    if (status)
        tw_refill_abandon(&refill, context);
    else
        tw_refill_apply(&refill, context, &list);
    TW_RELEASE(context.allocator, list);
    return status;
}
