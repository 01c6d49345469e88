/* The values of pairs that the program may write unseen. As with a column's, each counts as marked
 * until its pointer expires; see world/marks.h. */
#include "pairs/pairs.h"
#include "world/queue.h"

/* Batches that run side by side may only read. */
static bool may_be_written(const tkw_world *world)
{
    if (!(world->guards & TW_IN_STAGE)) return true;
    const tw_queue *queue = tw_current_queue(world);
    return queue && queue->serial;
}

void tw_note_pair_loan(tw_pairs *pairs, uint32_t slot)
{
    const uint32_t group = slot / TW_SLOTS_PER_GROUP;
    if (!may_be_written(pairs->world)) return;
    const bool room = pairs->world->tracked &&
                      TW_EXTEND(&pairs->world->allocator, pairs->lent, (size_t)group / 64 + 1);
    if (room) tw_set(pairs->lent.at, group);
    pairs->loans = room ? TW_SOME_LENT : TW_ALL_LENT;
}

static void mark_lent(const tw_pairs *pairs)
{
    if (pairs->loans == TW_ALL_LENT || pairs->store->always_lent)
        tw_mark_all_groups(&pairs->table->marks);
    else if (pairs->loans)
        TW_FOR_BITS (group, pairs->lent.at, pairs->lent.count)
            tw_mark_group(&pairs->table->marks, group);
}

static void reading_marks(tkw_world *world)
{
    for (uint32_t i = 0; i < world->pairing->all.count; i++)
        mark_lent(world->pairing->all.at[i]);
}

static void end_loans(tkw_world *world)
{
    for (uint32_t i = 0; i < world->pairing->all.count; i++) {
        tw_pairs *pairs = world->pairing->all.at[i];
        if (!pairs->loans) continue;
        mark_lent(pairs);
        pairs->lent.count = 0;
        pairs->loans = TW_NONE_LENT;
    }
}

const tw_module tw_lent_pairs_module = {
    .reading_marks = reading_marks, .clocks_moved = end_loans, .name = "pairs", .starts_off = true};
