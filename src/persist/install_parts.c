/* Putting an image's parts in place. One with sections is refilled. Any other has its next state
 * made in its spare, and the two are then swapped. */
#include "fields/own.h"
#include "persist/install.h"

static tw_restoring context_of(const tw_install_plan *plan)
{
    return (tw_restoring){plan->world, plan->image, &plan->world->allocator, NULL};
}

/* NULL if it has none. */
static const tw_kept_part *kept_in(const tw_image *image, const tw_part *part)
{
    const uint32_t index = image ? tw_image_part_like(image, part) : TW_NO_BIT;
    return index == TW_NO_BIT ? NULL : tw_tree_get(&image->states, index);
}

static const void *state_in(tw_refill_source source)
{
    return source.kept ? source.kept->whole->state : source.state;
}

static bool is_in_place(const tw_part *part, tw_refill_source source)
{
    if (!part->type) return part->is_kept && source.kept && source.kept == source.head;
    if (source.kept && source.kept->shares) return tw_kept_part_matches(source.kept, part->state);
    return !tw_has_copy_hook(part->type) &&
           tw_same_value(part->type, part->state, state_in(source));
}

static tkw_status plan_swap(tw_install_plan *plan, tw_part *part, tw_refill_source source)
{
    tkw_world *world = plan->world;
    if (is_in_place(part, source)) return TKW_OK;
    if (!TW_MAKE_ROOM(&world->allocator, plan->swaps) ||
        (!part->spare && !(part->spare = tw_part_clone(part, &world->allocator))))
        return TKW_ERROR_MEMORY;
    TW_PUSH(plan->swaps, part);
    const tkw_allocator *allocator =
        part->type ? &world->state->recycler.allocator : &world->allocator;
    return source.kept && source.kept->shares
               ? tw_kept_part_copy_out(source.kept, part->spare, allocator)
               : tw_part_fill(part->spare, state_in(source), allocator);
}

static tkw_status plan_part(tw_install_plan *plan, tw_part *part, uint32_t index)
{
    const tw_refill_source source = {tw_tree_get(&plan->image->states, index),
                                     plan->image->parts->all.at[index]->state,
                                     kept_in(plan->head, part)};
    tw_section plain;
    const tw_section *sections;
    if (!tw_sections_of(part, &plain, &sections)) return plan_swap(plan, part, source);
    if (!TW_MAKE_ROOM(&plan->world->allocator, plan->refills)) return TKW_ERROR_MEMORY;
    tw_part_refill *refill = &plan->refills.at[plan->refills.count++];
    refill->part = part;
    return tw_refill_prepare(refill, source, context_of(plan), &plan->groups);
}

tkw_status tw_plan_parts(tw_install_plan *plan)
{
    for (uint32_t i = 0; i < tw_part_count(plan->world->state); i++) {
        tw_part *part = tw_part_at(plan->world->state, i);
        const uint32_t index = tw_image_part_like(plan->image, part);
        const tkw_status status = index == TW_NO_BIT ? TKW_OK : plan_part(plan, part, index);
        if (status) return status;
    }
    return TKW_OK;
}

static void vacate_spares(const tw_install_plan *plan)
{
    for (uint32_t i = 0; i < plan->swaps.count; i++)
        tw_part_vacate(plan->swaps.at[i]->spare, &plan->world->state->recycler.allocator);
}

void tw_drop_part_plans(tw_install_plan *plan)
{
    for (uint32_t i = 0; i < plan->refills.count; i++)
        tw_refill_abandon(&plan->refills.at[i], context_of(plan));
    vacate_spares(plan);
}

void tw_place_parts(tw_install_plan *plan)
{
    for (uint32_t i = 0; i < plan->refills.count; i++)
        tw_refill_apply(&plan->refills.at[i], context_of(plan), &plan->groups);
    for (uint32_t i = 0; i < plan->swaps.count; i++) {
        tw_part *part = plan->swaps.at[i];
        tw_swap_bytes(part->state, part->spare->state, part->desc.size);
        tw_part_touch_all(part);
    }
    vacate_spares(plan);
    TW_FOR_ROSTER (tw_part, part, plan->world->state->parts)
        if (!part->lasting && !part->type && !tw_image_has(plan->image, part))
            tw_part_reset(plan->world, part);
}
