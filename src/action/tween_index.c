#include "action/tween_index.h"

#include "action/wait.h"
#include "base/hash.h"
#include "world/world.h"

/* A target, a track and a field each have a key and a node. The tween's node comes on top, and so
 * does node zero. */
enum { KEYS_PER_TWEEN = 3, NODES_PER_TWEEN = 5 };

static uint64_t target_key(tkw_entity target)
{
    return tw_hash_word(TKW_ACTION_TWEEN, (uint64_t)target.generation << 32 | target.index) | 1;
}

static uint64_t field_key(uint64_t tweens_key, const tw_binding *binding)
{
    return tw_hash_word(tw_hash_word(tweens_key, binding->store->name_hash),
                        (uint64_t)binding->kind << 32 | binding->offset) |
           1;
}

void tw_index_reset(tw_tween_index *index)
{
    tw_map *keys = &index->keys;
    if (keys->count) memset(keys->slots, 0, ((size_t)keys->mask + 1) * sizeof *keys->slots);
    keys->count = index->nodes.count = 0;
    index->looks = index->most_looks = 0;
    index->ready = false;
}

bool tw_index_add_clock(tw_tween_index *index, const tkw_allocator *allocator, uint64_t clock,
                        uint32_t place)
{
    if (!tw_map_reserve(&index->keys, allocator, 1)) return false;
    tw_map_put(&index->keys, clock)->pair[0] = place;
    return true;
}

static uint32_t add_node(tw_tween_index *index, tw_index_node node)
{
    if (!index->nodes.count) TW_PUSH(index->nodes, (tw_index_node){0});
    TW_PUSH(index->nodes, node);
    return index->nodes.count - 1;
}

/* The node of a key, which is added empty if need be. */
static uint32_t node_for(tw_tween_index *index, uint64_t key)
{
    uint32_t *node = &tw_map_put(&index->keys, key)->pair[0];
    if (!*node) *node = add_node(index, (tw_index_node){0});
    return *node;
}

/* A target's node only heads its list. Tracks mostly come from the last clock to the first, and so
 * go at the front. */
static uint32_t node_of_track(tw_tween_index *index, const tw_act *act, uint64_t key,
                              uint32_t place)
{
    const tw_slot *known = tw_map_find(&index->keys, key);
    if (known) return known->pair[0];
    tw_index_node *nodes = index->nodes.at;
    uint32_t *link = &nodes[node_for(index, target_key(tw_target(act)))].first;
    while (*link && nodes[*link].order < place)
        link = &nodes[*link].next;
    const uint32_t node = node_for(index, key);
    nodes[node] = (tw_index_node){.next = *link, .item = act->spec.track, .order = place};
    return *link = node;
}

bool tw_index_add_tween(tw_tween_index *index, const tkw_allocator *allocator,
                        const tw_table *table, uint32_t tween, const tw_binding *binding)
{
    const tw_act *act = tw_see(table, tween);
    const tw_slot *clock = tw_map_find(&index->keys, tw_track_of(table, act)->clock);
    if (!clock || !binding->store) return true; /* it cannot move in this step */
    const uint32_t place = clock->pair[0];
    if (!tw_map_reserve(&index->keys, allocator, KEYS_PER_TWEEN) ||
        !TW_RESERVE(allocator, index->nodes, (size_t)index->nodes.count + NODES_PER_TWEEN))
        return false;

    const uint64_t key = tw_tweens_key(tw_track_of(table, act), tw_target(act));
    tw_index_node *track = &index->nodes.at[node_of_track(index, act, key, place)];
    const uint32_t field = node_for(index, field_key(key, binding));
    tw_index_node *own = &index->nodes.at[field];
    if (!own->first) { /* a field is in its track's list only while it has tweens */
        own->next = track->first;
        track->first = field;
    }
    own->first =
        add_node(index, (tw_index_node){.next = own->first, .item = tween, .order = act->order});
    return true;
}

uint32_t tw_index_first_track(const tw_tween_index *index, tkw_entity target)
{
    const tw_slot *slot = tw_map_find(&index->keys, target_key(target));
    return slot ? index->nodes.at[slot->pair[0]].first : 0;
}

uint32_t tw_index_showing(tw_tween_index *index, const tw_table *table, uint32_t field,
                          tkw_time moment)
{
    for (uint32_t *link = &index->nodes.at[field].first; *link;) {
        tw_index_node *node = &index->nodes.at[*link];
        const tw_act *act = tw_see(table, node->item);
        index->looks++;
        if (!tw_is_running_tween(act) || act->order != node->order)
            *link = node->next;
        else if (act->moment <= moment)
            return node->item;
        else
            link = &node->next;
    }
    return 0;
}

void tw_index_release(tw_tween_index *index, const tkw_allocator *allocator)
{
    TW_RELEASE(allocator, index->nodes);
    tw_map_release(&index->keys, allocator);
}
