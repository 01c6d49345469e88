/* Finding which effects of a replayed step are those of its last run. Each pass is less strict than
 * the one before, and pairs in order the effects that are alike and have no partner yet. */
#include "base/hash.h"
#include "effects/effect.h"
#include "fields/describe.h"
#include "world/hook.h"

typedef enum pass { SAME_VALUE, SAME_BUT_FOR_FLOATS, SAME_KEY, PASSES } pass;

typedef struct hasher {
    const unsigned char *value;
    uint64_t hash;
} hasher;

static void hash_unless_float(const tkw_field *field, size_t offset, void *data)
{
    hasher *state = data;
    if (field->kind != TKW_KIND_F32 && field->kind != TKW_KIND_F64 && field->kind != TKW_KIND_SKIP)
        state->hash = tw_hash_field(state->hash, field, state->value + offset);
}

/* A number that is equal for effects that are alike. Never zero, so that it serves as a map's key.
 */
static uint64_t likeness(const tw_effect *effect, pass how)
{
    const tkw_type *type = effect->store->type;
    hasher state = {effect->value, tw_hash_word(tw_hash_word(0, effect->listener), effect->key)};
    if (effect->value && how == SAME_VALUE)
        state.hash = tw_hash_value(state.hash, type, effect->value);
    if (effect->value && how == SAME_BUT_FOR_FLOATS)
        tw_visit_fields(type, 0, hash_unless_float, &state);
    return state.hash ? state.hash : 1;
}

static void find_keys(tkw_world *world, const tw_effect_list *list)
{
    const uint32_t was_frozen = tw_freeze(world);
    for (tw_effect *effect = list->first; effect; effect = effect->next) {
        const tw_effect_listener *listener = tw_listener_of(world->effects, effect);
        effect->key = listener && listener->desc.key
                          ? listener->desc.key(effect->entity, effect->value)
                          : tkw_bits_of_(&effect->entity);
    }
    tw_thaw(world, was_frozen);
}

/* Has the map lead from each likeness to a chain of the fresh effects that have it, in order. */
static void chain_alike(tw_map *alike, const tw_effect_list *fresh, pass how)
{
    for (tw_effect *effect = fresh->last; effect; effect = effect->previous) {
        effect->likeness = effect->id ? 0 : likeness(effect, how);
        if (!effect->likeness) continue;
        tw_slot *slot = tw_map_put(alike, effect->likeness);
        effect->next_alike = slot->pointer;
        slot->pointer = effect;
    }
}

static void pair_alike(tkw_world *world, tw_effect_list *old, const tw_effect_list *fresh, pass how)
{
    tw_map *alike = &world->effects->alike;
    chain_alike(alike, fresh, how);
    for (tw_effect *effect = old->first, *next; effect; effect = next) {
        next = effect->next;
        tw_slot *slot = tw_map_find(alike, likeness(effect, how));
        tw_effect *again = slot ? slot->pointer : NULL;
        if (!again) continue;
        slot->pointer = again->next_alike;
        again->id = effect->id;
        tw_effect_free(world, tw_effect_take(old, effect));
    }
    for (const tw_effect *effect = fresh->first; effect; effect = effect->next)
        if (effect->likeness) tw_map_erase(alike, effect->likeness);
}

void tw_match_effects(tkw_world *world, tw_effect_list *old, const tw_effect_list *fresh)
{
    if (!old->first || !fresh->first) return;
    find_keys(world, old);
    find_keys(world, fresh);
    for (int how = 0; how < PASSES && old->first; how++)
        pair_alike(world, old, fresh, (pass)how);
}
