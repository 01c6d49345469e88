/* Giving back the spare memory of actions. Free slots stay: their generations and their order
 * decide the handles of later actions, and so are simulation state. */
#include "action/actions.h"
#include "action/wait.h"
#include "time/wheel_trim.h"

static void trim_track(const tw_table *table, tw_track *track, const tkw_allocator *allocator)
{
    tw_pack_tweens(table, track);
    TW_SHRINK(allocator, track->tweens);
    TW_SHRINK(allocator, track->bindings);
    tw_wheel_trim(&track->wheel, allocator, NULL);
}

static void trim_table(tw_table *table, const tkw_allocator *allocator)
{
    for (uint32_t i = 0; i < table->tracks.count; i++)
        trim_track(table, &table->tracks.at[i], allocator);
    for (uint32_t i = 0; table->values.pools[0].size && i < TW_BLOCK_CLASSES; i++)
        tw_pool_trim(&table->values.pools[i], allocator);
    TW_SHRINK(allocator, table->acts);
    TW_SHRINK(allocator, table->tracks);
    TW_RELEASE(allocator, table->incoming);
    TW_RELEASE(allocator, table->ranked);
    tw_map_shrink(&table->labels, allocator);
    tw_map_shrink(&table->keys, allocator);
}

void tw_actions_trim(tkw_world *world, const tkw_allocator *allocator)
{
    tw_actions *actions = world->actions;
    trim_table(actions->table, allocator);
    TW_RELEASE(allocator, actions->plan);
    tw_index_release(&actions->tween_index, allocator);
    tw_map_shrink(&actions->texts, allocator);
}
