/* The handles of timers and actions that values hold. A type is known for one by its name. In a
 * parcel, the index of such a handle is the number of the timer or the action there, from one. Its
 * generation is zero, so that it leads to nothing if a reader does not replace it. */
#include <stdlib.h>

#include "action/actions.h"
#include "fields/describe.h"
#include "time/timer.h"
#include "transfer/unpacking.h"
#include "world/change.h"
#include "world/store.h"

typedef struct handle_mapper {
    tkw_timer (*timer)(tkw_timer timer, void *data);
    tkw_action (*action)(tkw_action action, void *data);
    void *data;
} handle_mapper;

static bool is_handle_named(const tkw_type *type, const char *name)
{
    const char *own = type->name ? type->name : type->c_name;
    return type->size == sizeof(tkw_timer) && own && strcmp(own, name) == 0 && tw_is_plain(type) &&
           !tw_holds_entities(type);
}

bool tw_holds_handles(const tkw_type *type)
{
    for (const tkw_field *field = type->fields; field && field->name; field++)
        if (field->kind == TKW_KIND_STRUCT && tw_holds_handles(field->type)) return true;
    return is_handle_named(type, "tkw_timer") || is_handle_named(type, "tkw_action");
}

static void map_handles(const tkw_type *type, unsigned char *value, const handle_mapper *mapper)
{
    if (is_handle_named(type, "tkw_timer")) {
        tkw_timer timer;
        memcpy(&timer, value, sizeof timer);
        timer = mapper->timer(timer, mapper->data);
        memcpy(value, &timer, sizeof timer);
    } else if (is_handle_named(type, "tkw_action")) {
        tkw_action action;
        memcpy(&action, value, sizeof action);
        action = mapper->action(action, mapper->data);
        memcpy(value, &action, sizeof action);
    }
    for (const tkw_field *field = type->fields; field && field->name; field++) {
        if (field->kind != TKW_KIND_STRUCT || !tw_holds_handles(field->type)) continue;
        tkw_field items = *field;
        unsigned char *first = value + field->offset;
        if (field->growable) first = tkw_items_of(field, first, &items);
        for (size_t at = 0; at < items.size; at += field->type->size)
            map_handles(field->type, first + at, mapper);
    }
}

static tkw_timer packed_timer(tkw_timer timer, void *data)
{
    const tw_packing *packing = data;
    const tw_slot *slot = tw_map_find(&packing->timer_numbers, timer.index);
    return (tkw_timer){slot && slot->pair[1] == timer.generation ? slot->pair[0] : 0, 0};
}

static tkw_action packed_action(tkw_action action, void *data)
{
    const tw_packing *packing = data;
    const tw_slot *slot = tw_map_find(&packing->action_numbers, action.index);
    const bool moves = slot && tw_lives(packing->world->actions->table, action);
    return (tkw_action){moves ? slot->pair[0] : 0, 0};
}

/* Few parcels need the numbers this early. The caller may be using the ranking. */
static void number_timers_and_actions(tw_packing *packing)
{
    const tw_ranking in_use = packing->ranking;
    packing->ranking = (tw_ranking){0};
    tw_number_timers(packing);
    tw_number_actions(packing, &packing->action_numbers);
    TW_RELEASE(&packing->world->allocator, packing->ranking);
    packing->ranking = in_use;
    packing->has_numbers = true;
}

void tw_pack_handles(tw_packing *packing, const tkw_type *type, void *value)
{
    if (!packing->has_numbers) number_timers_and_actions(packing);
    map_handles(type, value, &(handle_mapper){packed_timer, packed_action, packing});
}

static int compare_with_timer(const void *number, const void *timer)
{
    const uint32_t a = *(const uint32_t *)number, b = ((const tw_coming_timer *)timer)->number;
    return (a > b) - (a < b);
}

/* Timers that were skipped leave gaps in the numbers. */
static tkw_timer unpacked_timer(tkw_timer timer, void *data)
{
    const tw_unpacking *unpacking = data;
    if (timer.generation || !unpacking->timers.count) return (tkw_timer){0, 0};
    const tw_coming_timer *found =
        bsearch(&timer.index, unpacking->timers.at, unpacking->timers.count, sizeof *found,
                compare_with_timer);
    return found ? found->handle : (tkw_timer){0, 0};
}

static tkw_action unpacked_action(tkw_action action, void *data)
{
    const tw_unpacking *unpacking = data;
    const uint32_t at = action.index - 1;
    if (action.generation || at >= unpacking->acts.count) return (tkw_action){0, 0};
    return tw_action_at(unpacking->world->actions->table, unpacking->acts.at[at].index);
}

static void renew_in_components(tkw_world *world, tkw_entity entity, const handle_mapper *mapper)
{
    TW_FOR_COLUMNS (column, tw_page_of(world, entity.index)) {
        const tw_store *store = column->store;
        if (tw_has(world, entity, store) && !store->type->relation && tw_holds_handles(store->type))
            map_handles(store->type, tw_value_to_write(world, entity, store), mapper);
    }
}

/* The pairs, timers and actions are new, and so are marked as changed already. */
void tw_renew_handles(tw_unpacking *unpacking)
{
    tkw_world *world = unpacking->world;
    const handle_mapper mapper = {unpacked_timer, unpacked_action, unpacking};
    for (uint32_t i = 0; i < unpacking->entities.count; i++)
        renew_in_components(world, unpacking->entities.at[i], &mapper);
    for (uint32_t i = 0; i < unpacking->pairs.count; i++) {
        const tw_pair_ref *ref = &unpacking->pairs.at[i];
        if (ref->pairs->store->size)
            map_handles(ref->pairs->store->type, tw_value_in_slot(ref->pairs, ref->slot), &mapper);
    }
    for (uint32_t i = 0; i < unpacking->timers.count; i++) {
        const uint32_t index = unpacking->timers.at[i].handle.index;
        tw_timer_slot *slot = &tw_timer_table_of(world)->slots.at[index];
        if (slot->payload_type)
            map_handles(tw_timer_callback(world, slot->callback)->payload, slot->payload, &mapper);
    }
    for (uint32_t i = 0; i < unpacking->acts.count; i++) {
        const tw_spec *spec = &unpacking->acts.at[i].act.spec;
        if (spec->definition) map_handles(spec->definition->type, spec->value, &mapper);
    }
}
