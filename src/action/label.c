#include "action/label.h"

#include "base/hash.h"

/* What a slot's pair holds. The XOR of one index is that index. */
enum { LABEL_COUNT, LABEL_XOR };

static uint64_t label_key(tkw_entity owner, uint64_t label)
{
    return tw_hash_word(label, (uint64_t)owner.generation << 32 | owner.index) | 1;
}

void tw_list_label(tw_table *table, uint32_t index)
{
    const tw_act *act = tw_see(table, index);
    uint32_t *pair = tw_map_put(&table->labels, label_key(act->owner, act->spec.label))->pair;
    pair[LABEL_COUNT]++;
    pair[LABEL_XOR] ^= index;
}

void tw_unlist_label(tw_table *table, uint32_t index)
{
    const tw_act *act = tw_see(table, index);
    const uint64_t key = label_key(act->owner, act->spec.label);
    uint32_t *pair = tw_map_find(&table->labels, key)->pair;
    pair[LABEL_XOR] ^= index;
    if (!--pair[LABEL_COUNT]) tw_map_erase(&table->labels, key);
}

static bool answers_to(const tw_act *act, uint64_t label)
{
    return act->spec.label == label && !act->dormant && act->life < TW_ENDING;
}

uint32_t tw_find_label(const tw_table *table, uint32_t top, uint64_t label)
{
    const tw_slot *slot =
        top ? tw_map_find(&table->labels, label_key(tw_see(table, top)->owner, label)) : NULL;
    if (!slot) return 0;
    const uint32_t only = slot->pair[LABEL_XOR];
    if (slot->pair[LABEL_COUNT] == 1) return answers_to(tw_see(table, only), label) ? only : 0;
    for (uint32_t index = top; index; index = tw_walk_on(table, index, top))
        if (answers_to(tw_see(table, index), label)) return index;
    return 0;
}
