#include "action/names.h"

#include "base/hash.h"

/* A search costs a look at each slot of the table and each name of the glossary. So this many spare
 * names are put up with, and one more for every few of those. */
enum { SPARE_NAMES = 32, LOOKS_PER_SPARE_NAME = 8, NAMES_PER_ACTION = 3 };

bool tw_remember(tw_actions *actions, const char *name, uint64_t *hash)
{
    *hash = name ? tw_hash_name(name) : 0;
    if (!name || tw_recall(actions, *hash)) return true;
    char *copy =
        tw_glossary_add_for_now(&actions->world->state->glossary, actions->allocator, name) &&
                tw_map_reserve(&actions->texts, actions->allocator, 1)
            ? tw_string_copy(actions->allocator, name)
            : NULL;
    if (copy) tw_map_put(&actions->texts, *hash)->pointer = copy;
    return copy != NULL;
}

const char *tw_recall(const tw_actions *actions, uint64_t hash)
{
    return hash ? tw_map_get(&actions->texts, hash) : NULL;
}

static void mark_names(const tw_glossary *glossary, const tw_spec *spec)
{
    tw_glossary_mark(glossary, spec->name);
    tw_glossary_mark(glossary, spec->label);
    tw_glossary_mark(glossary, spec->listener);
}

static void forget_name(uint64_t hash, void *data)
{
    tw_actions *actions = data;
    tw_string_free(actions->allocator, tw_map_get(&actions->texts, hash));
    tw_map_erase(&actions->texts, hash);
    actions->has_dropped_names = true;
}

static uint32_t slots_in_use(const tw_actions *actions)
{
    return actions->table->acts.count - actions->table->free_count;
}

static void drop_names(tw_actions *actions)
{
    tw_glossary *glossary = &actions->world->state->glossary;
    for (uint32_t index = 1; index < actions->table->acts.count; index++)
        mark_names(glossary, &tw_see(actions->table, index)->spec);
    for (uint32_t at = 0; at < actions->plan.count; at++)
        mark_names(glossary, &actions->plan.at[at].spec);
    tw_glossary_prune(glossary, forget_name, actions);
    actions->names_kept = actions->texts.count;
    actions->slots_then = slots_in_use(actions) + actions->plan.count;
}

void tw_tidy_names(tw_actions *actions)
{
    if (actions->texts.count <= SPARE_NAMES) return;
    const uint64_t looks =
        (uint64_t)actions->table->acts.count + actions->world->state->glossary.places.count;
    const uint32_t slots = slots_in_use(actions) + actions->plan.count;
    const uint64_t added = actions->texts.count - actions->names_kept,
                   ended = actions->slots_then - TW_MIN(slots, actions->slots_then);
    if (added + TW_MIN(ended, actions->names_kept) > SPARE_NAMES + looks / LOOKS_PER_SPARE_NAME)
        drop_names(actions);
}

void tw_drop_unused_names(tkw_world *world)
{
    world->actions->plan.count = 0;
    drop_names(world->actions);
}

bool tw_remember_names_of(tw_actions *actions, const tw_spec *spec, const tw_image *image)
{
    uint64_t hashes[NAMES_PER_ACTION] = {spec->name, spec->label, spec->listener};
    for (int i = 0; actions->has_dropped_names && i < NAMES_PER_ACTION; i++)
        if (hashes[i] && !tw_recall(actions, hashes[i]) &&
            !tw_remember(actions, tw_glossary_find(&image->glossary->names, hashes[i]), &hashes[i]))
            return false;
    return true;
}
